// Plays, steps and scrubs through a timeline that `web/playback.py` has made.
import { byId, readAddress, writeAddress } from "./page.js";

// In seconds.
const LONGEST_TICK = 0.25;
const NOTICEABLE = 0.5;

const prefersStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Player {
  #screen;
  #source;
  #entry = 0;
  #seconds = 0;
  #isPlaying = false;
  /** The stop that a step is playing towards. */
  #goal;
  #lastTick;
  /** What was asked while there was no timeline to do it on. */
  #deferred = [];

  constructor(screen) {
    this.#screen = screen;
  }

  get #timeline() {
    return this.#source.timeline;
  }

  /** Opens paused at a position from an address, or else plays from the start. */
  open(source, position) {
    this.#use(source);
    this.#setPlaying(false);
    if (this.goToPosition(position)) return;
    this.#showEntry(prefersStill() ? this.#timeline.stops[0].entry : 0);
    this.#setPlaying(!prefersStill());
  }

  /** Carries on from the same place in another version of the same run. */
  switchTo(source) {
    const position = this.#position;
    const fraction = this.#seconds / this.#timeline.seconds;
    this.#use(source);
    if (position.startsWith("iteration") && !this.#isPlaying) this.goToPosition(position);
    else this.#showTime(fraction * this.#timeline.seconds);
  }

  /** Shows the end of a new run. */
  openAtEnd(source) {
    this.#use(source);
    this.#showTime(this.#timeline.seconds);
    for (const command of this.#deferred.splice(0)) command();
  }

  get hasRun() {
    return Boolean(this.#source);
  }

  /** Lets go of a run that is about to be replaced. */
  close() {
    this.#setPlaying(false);
    this.#source = undefined;
    this.#deferred = [];
    byId("scrubber").value = byId("scrubber").max;
    byId("iteration").placeholder = "";
    writeAddress({ position: "" });
  }

  /** Does it now, or as soon as there is a run. */
  perform(command) {
    if (this.#source) command();
    else this.#deferred.push(command);
  }

  toggle() {
    const { entries } = this.#timeline;
    const wasMoving = this.#isPlaying || this.#goal;
    if (!wasMoving && entries[this.#entry][1] === entries.at(-1)[1]) this.#showEntry(0);
    this.#setPlaying(!wasMoving);
    this.#keepPosition();
  }

  /** Plays to the next finished state, and holds it. */
  forward(isByRemote = false) {
    const { stops, chapters } = this.#timeline;
    // As in any slide show, a press during a slide finishes that slide.
    if (this.#goal && chapters.length && !this.#goal.isMinor) return this.#holdAt(this.#goal);
    const from = this.#goal ?? this.#stop;
    const isAhead = (stop) => stop.entry > (from?.entry ?? this.#entry - 1);
    const goal = stops.find((stop) => isAhead(stop) && !(isByRemote && stop.isMinor));
    if (!goal || prefersStill()) return this.#holdAt(goal ?? stops.at(-1));
    this.#setPlaying(false);
    if (from) this.#showEntry(from.entry);
    this.#playTo(goal);
  }

  back(isByRemote = false) {
    const before = this.#goal?.entry ?? Math.min(this.#stop?.entry ?? Infinity, this.#entry);
    const stops = this.#timeline.stops.filter((stop) => !(isByRemote && stop.isMinor));
    this.#holdAt(stops.findLast((stop) => stop.entry < before) ?? stops[0]);
  }

  toStart() {
    this.#setPlaying(false);
    this.#showEntry(0);
    this.#keepPosition();
  }

  toEnd() {
    this.#holdAt(this.#timeline.stops.at(-1));
  }

  seek(seconds) {
    this.#setPlaying(false);
    this.#showTime(seconds);
    this.#keepPosition();
  }

  /** Or to the nearest that the page has, saying which those are. */
  goTo(iteration) {
    if (Number.isNaN(iteration)) return byId("has").classList.add("missed");
    const miss = (stop) => Math.abs(stop.iteration - Math.min(iteration, 1e15));
    const stops = this.#timeline.stops.filter((stop) => stop.iteration !== null);
    const nearest = stops.reduce((best, stop) => (miss(stop) < miss(best) ? stop : best));
    this.#holdAt(nearest);
    byId("has").classList.toggle("missed", miss(nearest) > 0);
  }

  /** Returns whether it names one, such as "iteration=57" or "time=4.2". */
  goToPosition(position) {
    const [name, value] = position.split("=");
    const number = Number.parseFloat(value);
    if (Number.isNaN(number)) return false;
    const { entries, stops } = this.#timeline;
    // A slide's stop may take no time, and so share its time with the next slide's first frame.
    const slide = stops.find(
      (each) => each.iteration === null && entries[each.entry][0] === number,
    );
    if (name === "iteration") this.goTo(number);
    else if (slide) this.#holdAt(slide);
    else this.seek(number);
    return true;
  }

  #openChapter({ entry }) {
    this.#goal = undefined;
    this.#showEntry(entry);
    if (this.#isPlaying) return;
    const goal = this.#timeline.stops.find((stop) => stop.entry >= entry);
    if (prefersStill()) this.#holdAt(goal);
    else this.#playTo(goal);
  }

  /** The one whose picture is on show. The poster is the same as the first. */
  get #stop() {
    const { entries, stops } = this.#timeline;
    return stops.find((stop) => entries[stop.entry][1] === entries[this.#entry][1]);
  }

  get #position() {
    const stop = this.#goal ?? this.#stop;
    if (stop && stop.iteration !== null) return `iteration=${stop.iteration}`;
    const seconds = stop ? this.#timeline.entries[stop.entry][0] : this.#seconds;
    return `time=${Number(seconds.toFixed(3))}`;
  }

  #keepPosition() {
    writeAddress({ position: this.#isPlaying ? "" : this.#position });
  }

  #use(source) {
    this.#source = source;
    this.#goal = undefined;
    const { seconds, chapters, has, hasAll } = source.timeline;
    byId("scrubber").max = seconds;
    byId("has").textContent = has;
    byId("has").classList.toggle("partial", !hasAll);
    byId("chapters").replaceChildren(
      ...chapters.map((chapter) => {
        const button = document.createElement("button");
        button.textContent = chapter.name;
        button.onclick = () => this.#openChapter(chapter);
        return button;
      }),
    );
  }

  #holdAt(stop) {
    this.#setPlaying(false);
    if (stop === this.#timeline.stops.at(-1)) this.#showTime(this.#timeline.seconds);
    else this.#showEntry(stop.entry);
    this.#keepPosition();
  }

  #playTo(goal) {
    this.#goal = goal;
    this.#keepPosition();
    // The pause that follows a finished state is over as soon as a step is asked for.
    const next = Math.min(this.#entry + 1, goal.entry);
    this.#seconds = this.#timeline.entries[next][0];
    const length = this.#timeline.entries[goal.entry][0] - this.#seconds;
    byId("play").dataset.isPlaying = length > NOTICEABLE;
    this.#advance(0);
    this.#startClock();
  }

  #setPlaying(isPlaying) {
    this.#isPlaying = isPlaying;
    this.#goal = undefined;
    byId("play").dataset.isPlaying = isPlaying;
    byId("numbers").ariaLive = isPlaying ? "off" : "polite";
    byId("has").classList.remove("missed");
    if (isPlaying) this.#startClock();
  }

  #startClock() {
    if (this.#lastTick !== undefined) return;
    this.#lastTick = performance.now();
    const tick = () => {
      const now = performance.now();
      const passed = Math.min((now - this.#lastTick) / 1000, LONGEST_TICK);
      const isMoving = this.#isPlaying || this.#goal;
      this.#lastTick = isMoving ? now : undefined;
      if (!isMoving) return;
      this.#advance(passed * byId("speed").value);
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  #advance(passed) {
    const { entries, seconds, loops } = this.#timeline;
    const next = this.#seconds + passed;
    if (this.#goal && next >= entries[this.#goal.entry][0]) return this.#holdAt(this.#goal);
    if (next >= seconds && !loops) this.#setPlaying(false);
    this.#showTime(next >= seconds && loops ? 0 : next);
  }

  #showTime(wanted) {
    const { entries, seconds } = this.#timeline;
    const time = Math.max(0, Math.min(wanted, seconds));
    const entry = entries.findLastIndex(([start]) => start <= time);
    this.#showEntry(entry, time);
  }

  #showEntry(entry, time = this.#timeline.entries[entry][0]) {
    const { entries, stops, chapters, seconds } = this.#timeline;
    this.#entry = entry;
    this.#seconds = time;
    this.#screen.show(this.#source, entries[entry][1]);
    byId("scrubber").value = time;
    byId("time").textContent = `${asClock(time)} / ${asClock(seconds)}`;
    const reached = this.#stop ?? stops.findLast((stop) => stop.entry <= entry) ?? stops[0];
    byId("iteration").placeholder = reached.iteration ?? "#";
    const chapter = chapters.findLastIndex((each) => each.entry <= entry);
    [...byId("chapters").children].forEach((button, n) => {
      if (n === chapter && button.ariaCurrent !== "true") centre(button);
      button.ariaCurrent = n === chapter;
    });
  }
}

/** In its own row. `scrollIntoView` would also scroll a page that holds the player in a frame. */
function centre(button) {
  const row = button.parentElement;
  row.scrollTop = button.offsetTop - (row.clientHeight - button.offsetHeight) / 2;
  row.scrollLeft = button.offsetLeft - (row.clientWidth - button.offsetWidth) / 2;
}

function asClock(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function followAddress(player) {
  const { position } = readAddress();
  player.perform(() => player.goToPosition(position));
}
