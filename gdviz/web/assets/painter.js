// Paints the primitives that `backends/browser.py` encodes. It decides nothing about them.
import { EM } from "./fonts.js";

export class Painter {
  #canvas;
  #context;
  #fonts;
  #lettering;
  #scale = 1;

  constructor(canvas, fonts, lettering) {
    this.#canvas = canvas;
    this.#context = canvas.getContext("2d");
    this.#fonts = fonts;
    this.#lettering = lettering;
  }

  /** As large as fits in so many CSS pixels, with one canvas pixel to each of the screen's. */
  paint({ sheet, primitives }, room) {
    const canvas = this.#canvas;
    const context = this.#context;
    this.#scale = devicePixelRatio * fittingScale(sheet, room);
    for (const side of ["width", "height"]) {
      const pixels = Math.max(1, Math.floor(sheet[side] * this.#scale + 0.01));
      if (canvas[side] !== pixels) canvas[side] = pixels;
      canvas.style[side] = `${pixels / devicePixelRatio}px`;
    }
    context.fillStyle = sheet.background;
    context.fillRect(0, 0, canvas.width, canvas.height);
    for (const [kind, opacity, ...fields] of primitives) {
      context.save();
      context.scale(this.#scale, this.#scale);
      context.globalAlpha = opacity;
      context.lineJoin = "round";
      this[kind](context, ...fields);
      context.restore();
    }
  }

  line(context, colour, width, dash, clip, ...points) {
    this.#clip(clip);
    context.lineCap = dash ? "butt" : "round";
    context.setLineDash(dash ?? []);
    this.#stroke(pathThrough(...points, false), colour, width);
  }

  shape(context, fill, edge, edgeWidth, clip, ...points) {
    const path = pathThrough(...points, true);
    this.#clip(clip);
    context.fillStyle = fill;
    context.fill(path);
    if (edge) this.#stroke(path, edge, edgeWidth);
  }

  dots(context, discs, isDiamond, unit, steps) {
    for (const [colour, radius] of discs) {
      const path = new Path2D();
      for (const [x, y] of pointsOf(unit, steps)) {
        path.moveTo(x + radius, y);
        if (isDiamond) {
          path.lineTo(x, y + radius);
          path.lineTo(x - radius, y);
          path.lineTo(x, y - radius);
        } else {
          path.arc(x, y, radius, 0, 2 * Math.PI);
        }
      }
      context.fillStyle = colour;
      context.fill(path);
    }
  }

  rules(context, colour, ends) {
    const width = Math.max(1, Math.round(this.#scale)) / this.#scale;
    const snapped = (place) => this.#snapped(place - width / 2) + width / 2;
    const path = new Path2D();
    for (const [x0, y0, x1, y1] of ends.map((each) => each.map(snapped))) {
      path.moveTo(x0, y0);
      path.lineTo(x1, y1);
    }
    context.lineCap = "round";
    this.#stroke(path, colour, width);
  }

  text(context, colour, size, isUpright, x, y, isBold, ems, text) {
    this.#moveTo(x, y, isUpright);
    this.#fonts.use(context, isBold);
    // To the width that it was laid out with, whatever this browser makes of the font.
    context.scale((size * ems) / (context.measureText(text).width || EM), size / EM);
    context.fillStyle = colour;
    context.fillText(text, 0, 0);
  }

  formula(context, colour, size, isUpright, x, y, text) {
    const { formulas, outlineUnits } = this.#lettering;
    this.#moveTo(x, y, isUpright);
    context.scale(size / outlineUnits, -size / outlineUnits);
    context.fillStyle = colour;
    context.fill(new Path2D(formulas[text].path));
  }

  #moveTo(x, y, isUpright) {
    this.#context.translate(isUpright ? x : this.#snapped(x), isUpright ? this.#snapped(y) : y);
    if (!isUpright) this.#context.rotate(-Math.PI / 2);
  }

  #snapped(place) {
    return Math.round(place * this.#scale) / this.#scale;
  }

  #clip(box) {
    if (!box) return;
    const [left, top, right, bottom] = box.map((side) => this.#snapped(side));
    const path = new Path2D();
    path.rect(left, top, right - left, bottom - top);
    this.#context.clip(path);
  }

  #stroke(path, colour, width) {
    this.#context.strokeStyle = colour;
    this.#context.lineWidth = width;
    this.#context.stroke(path);
  }
}

function pointsOf(unit, steps) {
  const points = [];
  for (let n = 0, x = 0, y = 0; n < steps.length; n += 2) {
    x += steps[n];
    y += steps[n + 1];
    points.push([x * unit, y * unit]);
  }
  return points;
}

function pathThrough(unit, steps, starts, isClosed) {
  const path = new Path2D();
  const points = pointsOf(unit, steps);
  [0, ...starts].forEach((start, n) => {
    const part = points.slice(start, starts[n]);
    if (part.length < 2) return;
    path.moveTo(...part[0]);
    for (const point of part.slice(1)) path.lineTo(...point);
    if (isClosed) path.closePath();
  });
  return path;
}

export function fittingScale(sheet, room) {
  return Math.min(room.width / sheet.width, room.height / sheet.height);
}
