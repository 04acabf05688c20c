// Runs gdviz under Pyodide, off the page's thread. It is asked one thing at a time.
import { loadFonts } from "./fonts.js";

const LISTEN_EVERY_MS = 20;

let answer;
let current = 0;
let cancelled = 0;
let listenedAt = 0;

/** Busy Python hears nothing until the event loop has turned once. */
function turnOfTheLoop() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      listenedAt = performance.now();
      resolve(current <= cancelled);
    };
  });
}

async function start({ folder, fonts, start, sources }) {
  // Without this file, loadPyodide would wait for ever.
  const { ok, status } = await fetch(`${folder}pyodide.asm.wasm`, { method: "HEAD" });
  if (!ok) throw new Error(`HTTP ${status}`);
  const { loadPyodide } = await import(`${folder}pyodide.mjs`);
  const pyodide = await loadPyodide({ packageBaseUrl: folder, packages: ["numpy", "contourpy"] });
  for (const [path, source] of Object.entries(sources)) {
    pyodide.FS.mkdirTree(`${pyodide.FS.cwd()}/${path.slice(0, path.lastIndexOf("/"))}`);
    pyodide.FS.writeFile(path, source);
  }
  const { measure } = await loadFonts(fonts, self.fonts);
  const canPause = "Suspending" in WebAssembly;
  const listen = () =>
    canPause && performance.now() > listenedAt + LISTEN_EVERY_MS && turnOfTheLoop();
  const { run_sync } = pyodide.pyimport("pyodide.ffi");
  const { answerer } = pyodide.pyimport("gdviz.web.playground.worker");
  const respond = answerer(start, measure, listen, run_sync);
  answer = (request) => (canPause ? respond.callPromising(request) : respond(request));
  return "{}";
}

self.onmessage = async ({ data: request }) => {
  if (request.kind === "cancel") {
    cancelled = request.id;
    return;
  }
  current = request.id;
  listenedAt = performance.now();
  try {
    self.postMessage(await (answer ? answer(JSON.stringify(request)) : start(request)));
  } catch (error) {
    // The last line of a traceback says what went wrong.
    const lines = String(error.message || "Pyodide")
      .trim()
      .split("\n");
    self.postMessage(JSON.stringify({ error: lines.findLast((e) => /Error/.test(e)) ?? lines[0] }));
  }
};
