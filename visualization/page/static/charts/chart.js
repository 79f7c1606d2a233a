// A line for each agent against logarithmic time.
//
// Lines are added to a hidden layer as frames arrive. A draw only uncovers it up to the playhead.
import { blank, clamp, h } from "../base/dom.js";
import { powerOfTen, splitPower } from "../base/format.js";
import { runColour } from "../base/palette.js";
import { decade } from "../run/timeline.js";

export const MOST_LINES = 500;

export const decadeTicks = (decades) =>
  Array.from({ length: decades + 1 }, (_, i) => i).filter((i) => decades <= 7 || i % 3 === 0);

// Round by round the axis grows with the run, or a lesson's rounds would huddle in its corner.
export function decadesShown({ speed, head, end }) {
  const whole = Math.ceil(decade(end));
  const enough = [2, 3, 6, 9, 12].find((decades) => decade(head.round) < decades) ?? whole;
  return speed === "glide" ? whole : Math.min(whole, enough);
}

// `anchor` is the share of the label that lies left of the point.
function writeTick(pen, palette, label, [x, y], anchor) {
  const [before, power, after] = splitPower(label);
  const parts = [
    [before + after, 14, 0],
    [power, 11, 5 * palette.unit],
  ].map(([text, size, rise]) => {
    const font = (pen.font = palette.font(size));
    return { text, font, rise, width: pen.measureText(text).width };
  });
  let left = x - anchor * (parts[0].width + parts[1].width);
  for (const { text, font, rise, width } of parts) {
    Object.assign(pen, { font, fillStyle: palette.muted, textBaseline: "middle" });
    pen.fillText(text, left, y - rise);
    left += width;
  }
}

export class Chart {
  axes = h("canvas");
  canvas = h("canvas.lines");
  #lines = h("canvas");
  #drawn = null; // the last frame on the hidden layer; null when all must be drawn afresh

  // `quantity` gives an agent's value, the mean, the vertical axis and any extra drawing.
  constructor(lab, quantity) {
    Object.assign(this, { lab, quantity });
    this.note = h("span");
    this.surface = h(
      "div.surface",
      { role: "img", "aria-label": quantity.title },
      this.axes,
      this.canvas,
    );
    this.element = h(
      "figure.chart",
      {},
      h("figcaption", {}, h("b", {}, quantity.title), this.note),
      this.surface,
    );
    const forget = () => {
      this.#drawn = null;
      lab.redraw();
    };
    lab.on("outlook theme", forget);
    lab.on("draw", () => this.draw());
    new ResizeObserver(forget).observe(this.surface);
  }

  x(position) {
    return this.left + ((this.right - this.left) * position) / this.decades;
  }

  y(value) {
    const { low, high } = this.range;
    return this.top + (this.bottom - this.top) * Math.min(3, (high - value) / (high - low));
  }

  draw() {
    const { timeline, selected, palette, scene } = this.lab;
    if (!this.#drawn || this.decades !== decadesShown(timeline)) this.#begin();
    if (!this.size[1]) return;
    this.#extend();
    const pen = blank(this.canvas, ...this.size);
    const now = this.x(Math.max(0, timeline.position));
    pen.save();
    this.clip(pen, now);
    pen.drawImage(this.#lines, 0, 0, ...this.size);
    scene.runs.forEach((_, side) => {
      if (this.quantity.mean)
        this.#trace(pen, side, this.quantity.mean, runColour(this.lab, side), 3);
    });
    if (selected !== null) {
      const side = Math.min(this.lab.side ?? 0, scene.runs.length - 1);
      this.#trace(pen, side, (run) => this.quantity.value(run, selected), palette.ink, 2);
    }
    pen.restore();
    pen.fillStyle = palette.muted;
    pen.fillRect(now - 0.5, this.top, 1, this.bottom - this.top);
    this.#markFlips(pen);
    this.quantity.annotate?.(pen, this);
  }

  // Writing that stays legible over the lines.
  caption(pen, text, x, y, textAlign) {
    const { palette } = this.lab;
    pen.save();
    Object.assign(pen, { font: palette.font(12, 500), textAlign, textBaseline: "middle" });
    Object.assign(pen, { fillStyle: palette.ink, strokeStyle: palette.card });
    Object.assign(pen, { lineWidth: 6, lineJoin: "round" });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
    pen.restore();
  }

  #markFlips(pen) {
    const { timeline, palette, scene } = this.lab;
    const { frames, index } = timeline;
    const flips = frames.filter(({ truth }, i) => i && i <= index && truth !== frames[i - 1].truth);
    flips.forEach(({ round, truth }, i) => {
      const x = this.x(Math.max(0, decade(round)));
      pen.fillStyle = palette.wrong;
      pen.fillRect(x - 1, this.top, 2, this.bottom - this.top);
      if (i < flips.length - 1) return;
      const text = `truth → ${scene.states[truth].slice(0, 12)}`;
      const [shift, align] = x > (this.left + this.right) / 2 ? [-5, "right"] : [5, "left"];
      this.caption(pen, text, x + shift, this.bottom - 9 * palette.unit, align);
    });
  }

  clip(pen, right = this.right) {
    pen.beginPath();
    pen.rect(this.left, this.top - 2, right - this.left, this.bottom - this.top + 4);
    pen.clip();
  }

  #begin() {
    const { palette, timeline } = this.lab;
    const { unit } = palette;
    this.size = [this.surface.clientWidth, this.surface.clientHeight];
    [this.left, this.right] = [42 * unit, this.size[0] - 38 * unit];
    [this.top, this.bottom] = [9 * unit, this.size[1] - 23 * unit];
    this.decades = decadesShown(timeline);
    this.range = this.quantity.range(this);
    this.note.textContent = this.quantity.note();
    this.#drawn = timeline.frames[0];
    blank(this.#lines, ...this.size);

    const pen = blank(this.axes, ...this.size);
    const rule = (label, line, at, anchor) => {
      pen.fillStyle = palette.grid;
      pen.fillRect(...line);
      writeTick(pen, palette, label, at, anchor);
    };
    for (const [value, label] of this.range.ticks) {
      const y = Math.round(this.y(value));
      rule(label, [this.left, y, this.right - this.left, 1], [this.left - 6 * unit, y], 1);
    }
    for (const tick of decadeTicks(this.decades)) {
      const x = Math.round(this.x(tick));
      const label = tick ? powerOfTen(tick) : "round 1";
      rule(label, [x, this.top, 1, this.bottom - this.top], [x, this.bottom + 15 * unit], 0.5);
    }
  }

  #extend() {
    const { timeline, scene, palette } = this.lab;
    const pen = this.#lines.getContext("2d");
    const agents = scene.names.length;
    const stride = Math.max(1, agents / MOST_LINES);
    pen.globalAlpha = clamp(2.2 / Math.sqrt(agents / stride), 0.1, 0.85);
    const fresh = timeline.frames.slice(timeline.frames.lastIndexOf(this.#drawn));
    fresh.slice(1).forEach((to, i) => {
      const from = fresh[i];
      const [left, right] = [this.x(decade(from.round)), this.x(decade(to.round))];
      to.runs.forEach((run, side) => {
        if (run.round !== to.round) return;
        pen.strokeStyle = runColour(this.lab, side);
        pen.lineWidth = agents > 100 ? 1 : 1.4 * palette.unit;
        for (let at = 0; at < agents; at += stride) {
          pen.beginPath();
          pen.moveTo(left, this.y(this.quantity.value(from.runs[side], Math.floor(at))));
          pen.lineTo(right, this.y(this.quantity.value(run, Math.floor(at))));
          pen.stroke();
        }
      });
    });
    this.#drawn = timeline.head;
  }

  #trace(pen, side, value, colour, width) {
    pen.beginPath();
    for (const frame of this.lab.timeline.frames) {
      const run = frame.runs[side];
      if (run.round === frame.round)
        pen.lineTo(this.x(decade(run.round)), this.y(value(run)));
    }
    Object.assign(pen, {
      strokeStyle: colour,
      lineWidth: width * this.lab.palette.unit,
      lineJoin: "round",
    });
    pen.stroke();
  }
}
