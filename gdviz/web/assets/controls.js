// The player's buttons and keys.
import { byId } from "./page.js";

const FOCUS_FOLLOWS_MS = 500;
const THOUSANDS = /[\s,.](?=\d{3}\b)/g;
const ARROWS = /^(Arrow|Home|End)/;

export function connectControls(player) {
  const command =
    (name, ...values) =>
    () =>
      player.perform(() => player[name](...values));
  const speed = byId("speed");
  const changeSpeed = (by) => () => {
    speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + by));
  };
  const toggleText = () => {
    byId("text").ariaPressed = byId("numbers").classList.toggle("shown");
  };
  const toggleFullScreen = () => {
    if (document.fullscreenElement) document.exitFullscreen();
    else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
  };

  byId("play").onclick = command("toggle");
  byId("back").onclick = command("back");
  byId("forward").onclick = command("forward");
  byId("scrubber").oninput = ({ target }) => command("seek", target.valueAsNumber)();
  byId("text").onclick = toggleText;
  byId("full-screen").onclick = toggleFullScreen;
  byId("full-screen").hidden = !document.fullscreenEnabled;
  const goToTyped = ({ target }) => {
    const text = target.value.normalize("NFKC").replace(THOUSANDS, "").trim();
    target.value = "";
    target.blur();
    if (text) command("goTo", Number(text))();
  };
  byId("iteration").onchange = goToTyped;
  byId("iteration").onkeydown = (event) => {
    if (event.key === "Escape") event.target.value = "";
    if (["Enter", "Escape"].includes(event.key)) goToTyped(event);
  };
  listenToKeys({
    " ": command("toggle"),
    ArrowLeft: command("back"),
    PageUp: command("back", true),
    ArrowRight: command("forward"),
    PageDown: command("forward", true),
    Home: command("toStart"),
    End: command("toEnd"),
    "+": changeSpeed(1),
    "=": changeSpeed(1),
    "-": changeSpeed(-1),
    f: toggleFullScreen,
    t: toggleText,
    g: () => byId("iteration").focus(),
  });
}

function listenToKeys(actions) {
  watchHowFocusComes();
  const isNative = ({ target, key }) => {
    if (key.startsWith("Page") || target.id === "scrubber") return false;
    if (target.type === "text") return target.id !== "iteration" || target.value !== "";
    if (wasClicked()) return false;
    if (target.type === "range") return ARROWS.test(key);
    return target.matches("select") || (key === " " && target.matches("button,summary"));
  };
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || isShortcut || event.defaultPrevented || isNative(event)) return;
    event.preventDefault();
    // Firefox opens a menu or presses a button whatever is prevented, as long as it has the focus.
    if (wasClicked() && event.target.matches("select,button,summary")) event.target.blur();
    action();
  });
}

/** A control that was only clicked must not take the presenter's keys. One reached by Tab may. */
export function wasClicked() {
  return document.body.classList.contains("clicked");
}

function watchHowFocusComes() {
  const { classList } = document.body;
  let pointedAt = -Infinity;
  for (const kind of ["pointerdown", "pointerup"]) {
    document.addEventListener(
      kind,
      ({ timeStamp }) => {
        pointedAt = timeStamp;
        classList.add("clicked");
      },
      { capture: true },
    );
  }
  document.addEventListener("keydown", () => {
    pointedAt = -Infinity;
  });
  document.addEventListener("focusin", ({ timeStamp }) => {
    if (timeStamp > pointedAt + FOCUS_FOLLOWS_MS) classList.remove("clicked");
  });
}
