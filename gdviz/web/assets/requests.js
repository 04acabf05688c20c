// Asks Python one thing at a time. Of the moves made meanwhile only the latest is sent.

const REST_MS = 150;

export class Requests {
  /** The settings, as the last answer gave them. */
  address;
  #backend;
  #view;
  #onact;
  #onanswer;
  #actions = [];
  #isHeld = false;
  #isFinished = false;
  #isWorking = false;
  #finishing;
  #resting;
  #lastId = 0;
  #queue = Promise.resolve();

  /** `view` gives the picture's size and theme. */
  constructor(backend, address, view, onact, onanswer) {
    this.#onact = onact;
    this.#backend = backend;
    this.address = address;
    this.#view = view;
    this.#onanswer = onanswer;
  }

  /** `isHeld` is whether more of the same is to come, as in a drag, until `release`. */
  act(action, isHeld = false) {
    const last = this.#actions.at(-1);
    const isSame = (key) => last.action[key] === action[key];
    if (isHeld && last?.isHeld && ["kind", "knob", "index"].every(isSame)) this.#actions.pop();
    this.#actions.push({ action, isHeld });
    this.#isHeld = isHeld;
    this.#onact(action);
    this.redo();
  }

  release() {
    if (!this.#isHeld) return;
    this.#isHeld = false;
    this.#isFinished = false;
    this.#work();
  }

  /** Calls off any run that is being finished. */
  redo() {
    this.#isFinished = false;
    if (this.#finishing) this.#backend.cancel(this.#finishing);
    this.#work();
  }

  /** For a frame or a file, which join the queue. */
  ask(request, id = ++this.#lastId) {
    const answer = this.#queue.then(() => this.#backend.ask({ ...request, id }));
    this.#queue = answer;
    return answer;
  }

  async #work(hasRested = false) {
    clearTimeout(this.#resting);
    if (this.#isWorking) return;
    this.#isWorking = true;
    while (this.#actions.length || (!this.#isFinished && (hasRested || !this.#isHeld))) {
      const { action, isHeld = this.#isHeld } = this.#actions.shift() ?? {};
      const id = ++this.#lastId;
      const { address } = this;
      hasRested = false;
      this.#finishing = action ? undefined : id;
      this.#isFinished = !action;
      const kind = action ? "change" : "finish";
      const answer = await this.ask({ kind, action, isHeld, address, ...this.#view(isHeld) }, id);
      this.#finishing = undefined;
      // Another address may have been opened meanwhile.
      if (answer.isStale || address !== this.address) continue;
      this.address = answer.address ?? address;
      this.#onanswer(answer, action, this.#isFinished && !this.#isHeld);
    }
    this.#isWorking = false;
    if (!this.#isFinished) this.#resting = setTimeout(() => this.#work(true), REST_MS);
  }
}
