// The command, the link and the files, which lead from the playground back to the main job.
import { bytesOf } from "./fonts.js";
import { byId } from "./page.js";

const COPIED_MS = 1500;

export function connectCopying(words, tell) {
  const texts = { copy: () => byId("command").textContent, "copy-address": () => location.href };
  for (const [id, text] of Object.entries(texts)) {
    const button = byId(id);
    const usual = button.textContent;
    // A page that is not on HTTPS has no clipboard. The command can still be selected.
    button.hidden = !navigator.clipboard;
    button.onclick = async () => {
      try {
        await navigator.clipboard.writeText(text());
      } catch (error) {
        return tell(error.message);
      }
      button.textContent = words["playground.copied"];
      setTimeout(() => button.replaceChildren(usual), COPIED_MS);
    };
  }
}

export function showTakeAway({ command, needsData, downloads }, words, download) {
  // A word each, so that no line breaks at the hyphens of a flag.
  const asWord = (textContent) => Object.assign(document.createElement("span"), { textContent });
  const parts = command.split(/(\s)/).map((part, n) => (n % 2 ? part : asWord(part)));
  byId("command").replaceChildren(...parts);
  byId("about-command").textContent = words[`playground.command${needsData ? ".data" : ""}`];
  const list = byId("downloads");
  if (list.children.length) return;
  for (const [name, label] of downloads) {
    const button = list.appendChild(document.createElement("button"));
    button.textContent = label;
    button.title = name;
    button.onclick = async () => {
      button.disabled = true;
      const content = await download(name);
      button.disabled = false;
      if (content) save(name, content);
    };
  }
}

function save(name, base64) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytesOf(base64)]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
