// The player's buttons and keys.
import { byId } from "./page.js";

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
  byId("iteration").onchange = ({ target }) => {
    const digits = target.value.replace(/\D/g, "");
    if (digits) command("goTo", Number(digits))();
    target.value = "";
    target.blur();
  };
  listenToKeys({
    " ": command("toggle"),
    ArrowLeft: command("back"),
    PageUp: command("back"),
    ArrowRight: command("forward"),
    PageDown: command("forward"),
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
  // A control that was only clicked must not take the presenter's keys. One reached by Tab may.
  const { classList } = document.body;
  const isByTab = () => classList.contains("by-tab");
  document.addEventListener("pointerdown", () => classList.remove("by-tab"));
  const isNative = ({ target, key }) => {
    if (key.startsWith("Page") || target.id === "scrubber") return false;
    if (target.type === "text") return true;
    if (target.type === "range") return ARROWS.test(key);
    return (
      isByTab() && (target.matches("select") || (key === " " && target.matches("button,summary")))
    );
  };
  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") classList.add("by-tab");
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || isShortcut || event.defaultPrevented || isNative(event)) return;
    event.preventDefault();
    // Firefox opens a menu or presses a button whatever is prevented, as long as it has the focus.
    if (!isByTab() && event.target.matches("select,button,summary")) event.target.blur();
    action();
  });
}
