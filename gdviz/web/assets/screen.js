// Keeps the canvas showing the frame that is wanted, however slowly frames come.
import { byId } from "./page.js";

export class Screen {
  /** Whether a dark picture is wanted, where there is a choice. */
  isDark;
  #painter;
  #wanted;
  #isFetching = false;
  #isStale = false;

  constructor(painter) {
    this.#painter = painter;
    new ResizeObserver(() => this.refresh()).observe(byId("stage"));
    // As when the window is dragged to a projector, which changes only the pixel ratio.
    const watchRatio = () =>
      matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
        "change",
        () => {
          this.refresh();
          watchRatio();
        },
        { once: true },
      );
    watchRatio();
  }

  get room() {
    const { width, height } = byId("stage").getBoundingClientRect();
    return { width, height };
  }

  /** `source.frame` gives a promise of it, or of nothing if it can no longer be had. */
  show(source, number) {
    if (source === this.#wanted?.source && number === this.#wanted.number) return;
    this.#wanted = { source, number };
    return this.refresh();
  }

  /** Paints a frame that is already in hand, in place of any that is on its way. */
  hold(frame) {
    this.#wanted = { source: { frame: () => frame } };
    this.#paint(frame);
  }

  async refresh() {
    this.#isStale = Boolean(this.#wanted);
    if (this.#isFetching) return;
    this.#isFetching = true;
    while (this.#isStale) {
      this.#isStale = false;
      const { source, number } = this.#wanted;
      const frame = await source.frame(number, this.room, this.isDark);
      if (frame && source === this.#wanted.source) this.#paint(frame);
    }
    this.#isFetching = false;
  }

  #paint(frame) {
    const { background, isDark } = frame.sheet;
    const { style } = document.documentElement;
    this.#painter.paint(frame, this.room);
    style.setProperty("--background", background);
    style.colorScheme = isDark ? "dark" : "light";
    byId("numbers").textContent = frame.caption;
    byId("scrubber").ariaValueText = frame.caption.split("\n")[0];
    document.body.dataset.ready = "true";
  }
}
