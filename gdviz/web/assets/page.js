// What both pages start from: their elements, their data and their address.
import { loadFonts } from "./fonts.js";
import { Painter } from "./painter.js";
import { StoredFrames, unpacked } from "./stored.js";

const POSITION = /^(iteration|time)=/;

export const byId = (id) => document.getElementById(id);

export async function openPage() {
  const [head, ...packed] = JSON.parse(byId("data").textContent);
  const data = (await unpacked(head))(0);
  const fonts = await loadFonts(data.lettering.fonts, document.fonts);
  const painter = new Painter(byId("screen"), fonts, data.lettering);
  const stored = data.stored && new StoredFrames(data.stored, packed);
  return { data, painter, stored, packed };
}

/** After the # come the playground's settings, then the player's position. */
export function readAddress() {
  const parts = location.hash.slice(1).split("&").filter(Boolean);
  return {
    settings: parts.filter((part) => !POSITION.test(part)).join("&"),
    position: parts.findLast((part) => POSITION.test(part)) ?? "",
  };
}

export function writeAddress(changes) {
  const { settings, position } = { ...readAddress(), ...changes };
  const hash = [settings, position].filter(Boolean).join("&");
  if (hash === location.hash.slice(1)) return;
  try {
    history.replaceState(null, "", location.href.split("#")[0] + (hash && `#${hash}`));
  } catch {
    // A sandboxed frame has no address of its own to keep.
  }
}
