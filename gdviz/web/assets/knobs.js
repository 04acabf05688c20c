// The sliders and menus that `web/playground/knobs.py` describes.
import { byId } from "./page.js";

const LEAST_SLIDE = 8;
const AFTER_A_KEY_MS = 700;

export class Knobs {
  #requests;
  #elements = new Map();
  /** The slider that is being moved, which an answer must not move back. */
  #active;

  constructor(requests) {
    this.#requests = requests;
  }

  show(knobs) {
    for (const [name, element] of this.#elements) {
      if (knobs.some((knob) => knob.name === name)) continue;
      element.remove();
      this.#elements.delete(name);
    }
    for (const [n, knob] of knobs.entries()) {
      if (!this.#elements.has(knob.name)) this.#add(knob, knobs[n - 1]);
      const element = this.#elements.get(knob.name);
      if (knob.choices) showMenu(element.querySelector("select"), knob);
      else this.#showSlider(element, knob);
    }
  }

  #add({ name, label, choices, isMain }, before) {
    const element = byId(choices ? "menu" : "slider").content.firstElementChild.cloneNode(true);
    element.dataset.knob = name;
    element.querySelector(".name").textContent = label;
    for (const control of element.querySelectorAll("input,select")) control.ariaLabel = label;
    if (choices) {
      element.querySelector("select").onchange = ({ target }) =>
        this.#requests.act({ kind: "choose", knob: name, value: target.value });
    } else {
      this.#connectSlider(element, name);
    }
    const group = byId(name === "rate" ? "rate-knob" : isMain ? "main-knobs" : "further-knobs");
    const previous = this.#elements.get(before?.name);
    if (previous?.parentElement === group) previous.after(element);
    else group[isMain ? "append" : "prepend"](element);
    this.#elements.set(name, element);
  }

  #connectSlider(element, knob) {
    const [box, slider] = element.querySelectorAll("input");
    let isPressed = false;
    let timer;
    /** A finger that has not yet moved along the slider, and may only mean to scroll the panel. */
    let touch;
    const slide = () => {
      this.#active = slider;
      this.#requests.act({ kind: "slide", knob, value: slider.valueAsNumber }, true);
      clearTimeout(timer);
      if (!isPressed) timer = setTimeout(release, AFTER_A_KEY_MS);
    };
    const confirmTouch = () => {
      if (touch && slider.value !== touch.value) slide();
      touch = undefined;
    };
    const release = () => {
      isPressed = false;
      if (this.#active === slider) this.#active = undefined;
      this.#requests.release();
    };
    slider.onpointerdown = ({ pointerType, clientX }) => {
      isPressed = true;
      touch = pointerType === "touch" ? { x: clientX, value: slider.value } : undefined;
    };
    slider.onpointermove = ({ clientX }) => {
      if (touch && Math.abs(clientX - touch.x) > LEAST_SLIDE) confirmTouch();
    };
    slider.onpointerup = () => {
      confirmTouch();
      release();
    };
    slider.onpointercancel = () => {
      if (touch) slider.value = touch.value;
      touch = undefined;
      release();
    };
    slider.onblur = release;
    slider.oninput = () => touch || slide();
    box.onchange = () => {
      this.#requests.act({ kind: "type", knob, value: box.value });
      box.blur();
    };
  }

  #showSlider(element, { min, max, step, value, text, mark, note }) {
    const [box, slider] = element.querySelectorAll("input");
    if (slider !== this.#active) Object.assign(slider, { min, max, step, value });
    if (box !== document.activeElement) box.value = text;
    slider.ariaValueText = [text, mark?.text].filter(Boolean).join(", ");
    element.classList.toggle("has-mark", Boolean(mark));
    if (mark) element.style.setProperty("--mark", (mark.value - min) / (max - min));
    element.querySelector(".mark").textContent = mark?.text ?? "";
    element.querySelector(".note").textContent = note ?? "";
  }
}

function showMenu(menu, { choices, value }) {
  // Replacing the options would close the menu, if it is open.
  const described = JSON.stringify(choices);
  if (menu.dataset.choices !== described) {
    menu.replaceChildren(...choices.map(([key, text]) => new Option(text, key)));
    menu.dataset.choices = described;
  }
  menu.value = value;
}
