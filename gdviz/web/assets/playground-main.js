import { ServerBackend, WorkerBackend } from "./backends.js";
import { connectControls } from "./controls.js";
import { Handles } from "./handles.js";
import { Knobs } from "./knobs.js";
import { byId, openPage, readAddress, writeAddress } from "./page.js";
import { followAddress, Player } from "./player.js";
import { Requests } from "./requests.js";
import { Screen } from "./screen.js";
import { connectCopying, showTakeAway } from "./take-away.js";

const LEAST_SIDE = 200;
const MOST_SIDE = 2400;
const RESIZE_MS = 150;

const { data, painter, stored, packed } = await openPage();
const { words } = data;
const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const screen = new Screen(painter);
const player = new Player(screen);
const backend = stored ? new WorkerBackend(data, packed.at(-1)) : new ServerBackend();
const requests = new Requests(backend, readAddress().settings, view, expectChange, show);
const knobs = new Knobs(requests);
const handles = new Handles(requests);

/** The settings at each rest, for Ctrl-Z. */
const earlier = [];
let size;
/** The run whose frames Python can give. */
let live;
/** Where the next run opens. After a move there is none, and it opens at its end. */
let opening = readAddress().position || (requests.address ? undefined : data.position);

function view(isHeld) {
  const { width, height } = screen.room;
  const shrink = Math.min(1, MOST_SIDE / Math.max(width, height));
  const sides = [width, height].map((side) => Math.max(LEAST_SIDE, Math.round(shrink * side)));
  size = isHeld && size ? size : sides;
  return { size, isDark: darkSystem.matches };
}

function tell(text, kind = "warning") {
  byId("notice").textContent = text;
  byId("notice").className = kind;
}

/** From now on, what is asked of the player waits for the new run. */
function expectChange(action) {
  document.body.dataset.state = "working";
  if (action.kind === "theme") return;
  opening = undefined;
  live = undefined;
  player.close();
}

function show(answer, action, isSettled) {
  if (answer.error) return recover(answer.error);
  if (action || answer.refusal) tell(answer.refusal ?? "");
  // Not at every move: browsers limit how often the address may change.
  if (!action) writeAddress({ settings: answer.address });
  showPicture(answer, isSettled);
  handles.show(answer, action);
  knobs.show(answer.knobs);
  showVerdict(answer.verdict, action);
  showTakeAway(answer, words, download);
  byId("pin").ariaPressed = answer.isPinned;
  byId("pin").textContent = words[`playground.${answer.isPinned ? "unpin" : "pin"}`];
  byId("theme").dataset.isDark = answer.frame.sheet.isDark;
  byId("settings").disabled = false;
  if (isSettled && answer.address !== earlier.at(-1)) earlier.push(answer.address);
  document.body.dataset.state = isSettled ? "settled" : "working";
}

function recover(error) {
  if (!requests.address || document.body.dataset.state !== "loading") return tell(error);
  tell(`${words["playground.bad-address"]} ${error}`);
  requests.address = "";
  requests.redo();
}

function showPicture({ frame, timeline }, isSettled) {
  if (!timeline || !isSettled) {
    if (!player.hasRun) screen.hold(frame);
    return;
  }
  const last = timeline.entries.at(-1)[1];
  const source = {
    timeline,
    async frame(number) {
      if (number === last) return frame;
      if (source === live) return (await requests.ask({ kind: "frame", number })).frame;
    },
  };
  live = source;
  if (player.hasRun) player.switchTo(source);
  else if (opening === undefined) player.openAtEnd(source);
  else player.open(source, opening);
}

function showVerdict({ headline, detail, status }, action) {
  const verdict = byId("verdict");
  // A slider below it must stay under the hand.
  if (action?.kind === "slide" && action.knob !== "rate") {
    verdict.style.height ||= `${verdict.offsetHeight}px`;
  } else if (action) {
    verdict.style.height = "";
  }
  verdict.dataset.status = status;
  verdict.ariaBusy = Boolean(action);
  byId("headline").textContent = headline;
  byId("detail").textContent = detail;
}

async function download(name) {
  tell(words["playground.preparing"], "progress");
  const { content, error } = await requests.ask({ kind: "download", name });
  if (document.body.dataset.state !== "lost") tell(error ?? "");
  return content;
}

function giveUp(reason) {
  tell(reason);
  byId("settings").disabled = true;
  byId("handles").hidden = true;
  document.body.dataset.state = "lost";
  if (!stored) {
    player.close();
    byId("controls").inert = true;
  }
}

function followSettings() {
  const { settings, position } = readAddress();
  if (settings === requests.address) return followAddress(player);
  player.close();
  opening = position || undefined;
  document.body.dataset.state = "loading";
  requests.address = settings;
  tell("");
  requests.redo();
}

function undo(event) {
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
  if (!isUndo || event.target.type === "text" || earlier.length < 2) return;
  event.preventDefault();
  earlier.pop();
  writeAddress({ settings: earlier.at(-1), position: "" });
  followSettings();
}

function connectPlayground() {
  const onClick = (id, action) => {
    byId(id).onclick = () => requests.act(action(byId(id)));
  };
  onClick("pin", (button) => ({ kind: "pin", isPinned: button.ariaPressed !== "true" }));
  onClick("reset", () => ({ kind: "reset" }));
  onClick("choose-rate", () => ({ kind: "choose", knob: "chosen-rate", value: "" }));
  onClick("theme", (button) => ({ kind: "theme", isDark: button.dataset.isDark !== "true" }));
  connectCopying(words, tell);
  // A served page's address is of no use to anybody else.
  byId("copy-address").hidden ||= !stored;
  window.onhashchange = followSettings;
  addEventListener("keydown", undo);
  darkSystem.onchange = () => requests.redo();
  let timer;
  new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(() => String(size) === String(view().size) || requests.redo(), RESIZE_MS);
  }).observe(byId("stage"));
}

document.body.dataset.state = "loading";
connectControls(player);
window.onhashchange = () => followAddress(player);
backend.onlost = giveUp;
if (stored) {
  screen.isDark = data.hasOwnTheme ? undefined : darkSystem.matches;
  player.open(stored, requests.address ? "" : opening);
  tell(words[`playground.loading${requests.address ? ".link" : ""}`], "progress");
}
try {
  await backend.start(words);
  tell("");
  if (requests.address && player.hasRun) {
    player.close();
    writeAddress({ position: opening ?? "" });
  }
  connectPlayground();
  requests.redo();
} catch (error) {
  giveUp(`${words["playground.no-runtime"]} ${error.message}`);
}
