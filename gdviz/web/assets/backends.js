// The two places where the playground's Python may run. Each has `ask`, `cancel` and `onlost`.
import { unpacked } from "./stored.js";

const PING_SECONDS = 1.5;
const LOADING_SECONDS = 120;

export class ServerBackend {
  onlost;
  #tab = crypto.randomUUID();
  #pinging;

  async start(words) {
    this.lostMessage = words["playground.stopped"];
    this.#pinging = setInterval(() => this.ask({ kind: "ping", id: 0 }), 1000 * PING_SECONDS);
  }

  async ask(request) {
    const body = JSON.stringify({ ...request, tab: this.#tab });
    try {
      const response = await fetch(location.pathname, { method: "POST", body });
      if (response.ok) return await response.json();
      // Another run of gdviz may have the port by now, with another secret.
      if (response.status !== 403) return { error: `${response.status} ${response.statusText}` };
    } catch {
      // Told below.
    }
    clearInterval(this.#pinging);
    this.onlost(this.lostMessage);
    return { isStale: true };
  }

  cancel(id) {
    this.ask({ kind: "cancel", id });
  }
}

export class WorkerBackend {
  onlost;
  #data;
  #python;
  #worker;
  #onanswer;

  constructor(data, python) {
    this.#data = data;
    this.#python = python;
  }

  /** Rejects with the reason, if Python cannot be had. */
  async start(words) {
    const { worker, runtime, lettering } = this.#data;
    // Chromium starts no module from a blob on a page that is a file. A data address has no origin,
    // so it is no good elsewhere: a runtime on the same site would need CORS headers.
    const address =
      location.protocol === "file:"
        ? `data:text/javascript,${encodeURIComponent(worker)}`
        : URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
    const python = (await unpacked(this.#python))(0);
    const folder = new URL(runtime, document.baseURI).href;
    this.#worker = new Worker(address, { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#onanswer(JSON.parse(data));
    this.#worker.onerror = ({ message }) => this.#onanswer({ error: message ?? "Worker" });
    const timer = setTimeout(
      () => this.#onanswer({ error: words["playground.too-slow"] }),
      1000 * LOADING_SECONDS,
    );
    const { error } = await this.ask({ kind: "start", folder, fonts: lettering.fonts, ...python });
    clearTimeout(timer);
    if (!error) return;
    this.#worker.terminate();
    throw new Error(`${error} (${folder})`);
  }

  ask(request) {
    this.#worker.postMessage(request);
    return new Promise((resolve) => {
      this.#onanswer = resolve;
    });
  }

  cancel(id) {
    this.#worker.postMessage({ kind: "cancel", id });
  }
}
