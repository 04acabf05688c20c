// Dragging the start and the samples, by pointer or by keys. Points are in design pixels.
import { wasClicked } from "./controls.js";
import { byId } from "./page.js";

const REACH = { mouse: 14, pen: 18, touch: 26 };
const LEAST_DRAG = 3;
const KEY_STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 4;
const LONG_KEY_STEP = 20;
const RELEASE_MS = 700;
const GOLDEN_ANGLE = 2.4;
const RING = 18;
const ALWAYS_RINGED = 12;

export class Handles {
  #requests;
  #layer = byId("handles");
  #sheet;
  #areas = {};
  #handles = [];
  /** The index of the sample that was touched last. */
  #selected;
  #drag;
  /** Where the keys have taken a handle, which the picture may not show yet. */
  #keyed;

  constructor(requests) {
    this.#requests = requests;
    const layer = byId("picture").appendChild(this.#layer);
    layer.onpointerdown = (event) => this.#press(event);
    layer.onpointermove = (event) => this.#move(event);
    layer.onpointerup = () => this.#letGo(true);
    layer.onpointercancel = () => this.#letGo(false);
    layer.onkeydown = (event) => this.#key(event);
    layer.addEventListener("focusin", ({ target }) => this.#select(this.#handleOf(target).index));
    byId("add").onclick = () => {
      const [left, top, right, bottom] = this.#areas.sample;
      // Each in a place of its own, round the middle.
      const angle = GOLDEN_ANGLE * this.#handles.length;
      const [across, down] = [(right - left) / 5, (bottom - top) / 5];
      const middle = [(left + right) / 2, (top + bottom) / 2];
      this.#add(shifted(middle, [Math.cos(angle) * across, Math.sin(angle) * down]));
    };
    byId("remove").onclick = () => this.#remove(this.#selected);
  }

  show({ frame, areas, handles }, action) {
    const layer = this.#layer;
    const isLonger = handles.length > this.#handles.length;
    this.#sheet = frame.sheet;
    this.#areas = areas;
    this.#handles = handles;
    while (layer.children.length > handles.length) layer.lastChild.remove();
    while (layer.children.length < handles.length) layer.append(document.createElement("button"));
    handles.forEach(({ kind, point: [x, y], label }, n) => {
      const button = layer.children[n];
      button.dataset.kind = kind;
      button.ariaLabel = label;
      button.style.left = `${(100 * x) / frame.sheet.width}%`;
      button.style.top = `${(100 * y) / frame.sheet.height}%`;
    });
    layer.style.setProperty("--ring", `${(100 * RING) / frame.sheet.width}%`);
    layer.classList.toggle("few", handles.length <= ALWAYS_RINGED);
    byId("start-hint").hidden = !areas.start;
    byId("samples").hidden = !areas.sample;
    byId("sample-hint").hidden = !areas.sample;
    if (isLonger && action?.kind === "sample") layer.lastChild.focus({ preventScroll: true });
    this.#select(action?.kind === "reset" ? undefined : this.#selected);
  }

  #handleOf(button) {
    return this.#handles[[...this.#layer.children].indexOf(button)];
  }

  #select(index) {
    const place = this.#handles.findIndex((each) => index !== undefined && each.index === index);
    this.#selected = place < 0 ? undefined : index;
    byId("remove").disabled = place < 0;
    [...this.#layer.children].forEach((button, n) => {
      button.classList.toggle("selected", n === place);
    });
  }

  /** The point under the pointer, the nearest handle within reach, and the plot that it is in. */
  #find({ clientX, clientY, pointerType }) {
    const { left, top, width } = this.#layer.getBoundingClientRect();
    const scale = width / this.#sheet.width;
    const [x, y] = [(clientX - left) / scale, (clientY - top) / scale];
    const distance = ({ point }) => Math.hypot(point[0] - x, point[1] - y);
    const reach = (REACH[pointerType] ?? REACH.mouse) / Math.min(scale, 1);
    const near = this.#handles.filter((each) => distance(each) <= reach);
    const holds = ([, box]) => x >= box[0] && y >= box[1] && x <= box[2] && y <= box[3];
    const [handle] = near.sort((a, b) => distance(a) - distance(b));
    return { point: [x, y], handle, area: Object.entries(this.#areas).find(holds)?.[0] };
  }

  #press(event) {
    if (!this.#sheet || event.button || !event.isPrimary) return;
    const { point, handle, area } = this.#find(event);
    if (!handle && !area) return;
    event.preventDefault();
    this.#layer.setPointerCapture(event.pointerId);
    this.#drag = { from: point, handle, area, hasMoved: false };
    if (handle) {
      this.#layer.children[this.#handles.indexOf(handle)].focus({ preventScroll: true });
    } else if (area === "start") {
      this.#drag = { from: point, handle: { kind: "start", point }, hasMoved: true };
      this.#moveTo(this.#drag.handle, point);
    }
  }

  #move(event) {
    if (!this.#sheet || !event.isPrimary) return;
    const { point, handle, area } = this.#find(event);
    const drag = this.#drag;
    if (!drag) {
      this.#layer.style.cursor = handle
        ? "grab"
        : ({ start: "crosshair", sample: "copy" }[area] ?? "");
      return;
    }
    const moved = point.map((each, n) => each - drag.from[n]);
    drag.hasMoved ||= Math.hypot(...moved) >= LEAST_DRAG;
    if (drag.hasMoved && drag.handle) this.#moveTo(drag.handle, shifted(drag.handle.point, moved));
  }

  #letGo(isMeant) {
    const drag = this.#drag;
    this.#drag = undefined;
    if (isMeant && drag && !drag.handle && !drag.hasMoved) this.#add(drag.from);
    this.#requests.release();
  }

  #key(event) {
    const handle = this.#handleOf(event.target);
    const step = KEY_STEPS[event.key];
    if (["Delete", "Backspace"].includes(event.key) && handle.kind === "sample") {
      this.#remove(handle.index);
    }
    // After a drag the arrows step through the run, as they do anywhere else.
    if (!step || wasClicked()) return;
    event.preventDefault();
    const from = this.#keyed?.target === event.target ? this.#keyed.point : handle.point;
    const length = event.shiftKey ? LONG_KEY_STEP : KEY_STEP;
    const point = shifted(from, [length * step[0], length * step[1]]);
    clearTimeout(this.#keyed?.timer);
    const timer = setTimeout(() => {
      this.#keyed = undefined;
      this.#requests.release();
    }, RELEASE_MS);
    this.#keyed = { target: event.target, point, timer };
    this.#moveTo(handle, point);
  }

  #moveTo({ kind, index }, point) {
    this.#requests.act({ kind, index, point }, true);
  }

  #add(point) {
    this.#requests.act({ kind: "sample", point });
  }

  #remove(index) {
    this.#select(undefined);
    this.#requests.act({ kind: "remove", index });
  }
}

function shifted([x, y], [right, down]) {
  return [x + right, y + down];
}
