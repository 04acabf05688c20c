// The fonts that the page holds.

/** The size, in pixels, at which text is set before it is scaled. */
export const EM = 100;

/** Adds the page's fonts to a document's or a worker's, and gives a way to use them. */
export async function loadFonts(fonts, fontSet) {
  const faces = fonts.map(({ data }, n) => new FontFace(`gdviz${n}`, bytesOf(data)));
  for (const face of await Promise.all(faces.map((each) => each.load()))) fontSet.add(face);
  const [regular, bold] = [false, true].map((isBold) => {
    const own = faces.filter((_, n) => fonts[n].bold === isBold).map((face) => face.family);
    return `${EM}px ${[...own, "sans-serif"].join()}`;
  });
  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  const use = (context, isBold) => {
    context.font = isBold ? bold : regular;
    context.textRendering = "geometricPrecision";
  };
  const measure = (text, isBold) => {
    use(ruler, isBold);
    return ruler.measureText(text).width / EM;
  };
  return { use, measure };
}

export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return bytes;
}
