// The frames that `web/stored.py` has packed into the page.
import { bytesOf } from "./fonts.js";
import { fittingScale } from "./painter.js";

const NEWLINE = 10;

/** Gives a function from a line's number to its JSON. Only the lines asked for are parsed. */
export async function unpacked(base64) {
  const stream = new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const lines = [];
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(NEWLINE, start);
    lines.push(bytes.subarray(start, end));
  }
  return (number) => JSON.parse(new TextDecoder().decode(lines.at(number)));
}

export class StoredFrames {
  #stored;
  #packed;
  #opened = [];

  constructor(stored, packed) {
    this.timeline = stored.timeline;
    this.#stored = stored;
    this.#packed = packed;
  }

  /** In the layout that comes out largest, and in that theme if the page has it. */
  async frame(number, room, isDark) {
    const { sheets, captions } = this.#stored;
    const themed = sheets.filter((sheet) => sheet.isDark === isDark);
    const area = (sheet) => sheet.width * sheet.height * fittingScale(sheet, room) ** 2;
    const offered = themed.length ? themed : sheets;
    const sheet = offered.reduce((best, each) => (area(each) > area(best) ? each : best));
    const place = sheets.indexOf(sheet);
    this.#opened[place] ??= unpacked(this.#packed[place]).then((line) => [line, line(-1)]);
    const [line, shared] = await this.#opened[place];
    const primitives = line(number).map((each) => (Array.isArray(each) ? each : shared[each]));
    return { sheet, primitives, caption: captions[number] };
  }
}
