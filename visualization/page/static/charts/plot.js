// A line for each agent against logarithmic time, drawn with any pen at any size.
import { clamp } from "../base/dom.js";
import { powerOfTen, splitPower } from "../base/format.js";
import { clipped } from "../base/names.js";
import { runColour } from "../base/palette.js";
import { decade } from "../run/timeline.js";

export const MOST_LINES = 500;

// As many as fit an axis that is `ems` long.
export function decadeTicks(decades, ems) {
  const step = [1, 3, 5].find((each) => (each * ems) / decades > 2.6) ?? decades;
  return [...Array(decades + 1).keys()].filter(
    (tick) => tick % (decades > 7 ? Math.max(3, step) : step) === 0,
  );
}

// Round by round the axis grows with the run, or a lesson's rounds would huddle in its corner.
export function decadesShown({ speed, head, frame, end, isLive }) {
  const whole = Math.max(1, Math.ceil(decade(end)));
  const reached = decade((isLive ? head : frame).round);
  const enough = [2, 3, 6, 9, 12].find((decades) => reached < decades) ?? whole;
  return speed === "glide" ? whole : Math.min(whole, enough);
}

export class Plot {
  links = []; // the names that were written last: { node, x, y }, each at its left end

  // `quantity` gives an agent's value, the mean, the vertical axis and any extra drawing.
  constructor(lab, quantity, size) {
    Object.assign(this, { lab, quantity, size, em: lab.palette.pixels(14) });
    [this.left, this.right] = [3 * this.em, size[0] - quantity.margin(lab) * this.em];
    [this.top, this.bottom] = [0.7 * this.em, size[1] - 1.7 * this.em];
    this.decades = decadesShown(lab.timeline);
    this.range = quantity.range(lab, this.decades);
  }

  x(position) {
    return this.left + ((this.right - this.left) * position) / this.decades;
  }

  y(value) {
    const { low, high } = this.range;
    return this.top + (this.bottom - this.top) * Math.min(3, (high - value) / (high - low));
  }

  clip(pen, right = this.right) {
    pen.beginPath();
    pen.rect(this.left, this.top - 2, right - this.left, this.bottom - this.top + 4);
    pen.clip();
  }

  drawAxes(pen) {
    const rule = (label, line, at, anchor) => {
      pen.fillStyle = this.lab.palette.grid;
      pen.fillRect(...line);
      this.#writeTick(pen, label, at, anchor);
    };
    for (const [value, label] of this.range.ticks) {
      const y = Math.round(this.y(value));
      rule(label, [this.left, y, this.right - this.left, 1], [this.left - 0.4 * this.em, y], 1);
    }
    for (const tick of decadeTicks(this.decades, (this.right - this.left) / this.em)) {
      const x = Math.round(this.x(tick));
      const at = [x, this.bottom + 1.15 * this.em];
      rule(
        tick ? powerOfTen(tick) : "round 1",
        [x, this.top, 1, this.bottom - this.top],
        at,
        tick ? 0.5 : 0.85,
      );
    }
  }

  // The agents' lines through these frames.
  drawLines(pen, frames) {
    const { scene, palette } = this.lab;
    const agents = scene.names.length;
    const stride = Math.max(1, agents / MOST_LINES);
    pen.globalAlpha = clamp(2.2 / Math.sqrt(agents / stride), 0.1, 0.85);
    scene.runs.forEach((_, side) => {
      pen.strokeStyle = runColour(this.lab, side);
      pen.lineWidth = agents > 100 ? 1 : 1.4 * palette.unit;
      for (let at = 0; at < agents; at += stride) {
        this.#trace(pen, frames, side, (run) => this.quantity.value(this.lab, run, Math.floor(at)));
      }
    });
    pen.globalAlpha = 1;
  }

  // All that depends on the playhead. `drawAgents` puts the agents' lines underneath.
  drawPresent(pen, drawAgents) {
    const { lab, quantity } = this;
    const { timeline, selected, palette, scene } = lab;
    const now = this.x(Math.max(0, timeline.position));
    const stress = (side, value, strokeStyle, width) => {
      Object.assign(pen, { strokeStyle, lineWidth: width * palette.unit, lineJoin: "round" });
      this.#trace(pen, timeline.frames, side, value);
    };
    pen.save();
    this.clip(pen, now);
    drawAgents();
    if (quantity.mean)
      scene.runs.forEach((_, side) => stress(side, quantity.mean, runColour(lab, side), 3));
    if (selected !== null)
      stress(lab.side, (run) => quantity.value(lab, run, selected), palette.ink, 2);
    pen.restore();
    pen.fillStyle = palette.muted;
    pen.fillRect(now - 0.5, this.top, 1, this.bottom - this.top);
    this.#markFlips(pen);
    quantity.annotate?.(pen, this);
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
      const [shift, textAlign] = x > (this.left + this.right) / 2 ? [-5, "right"] : [5, "left"];
      const label = [
        `truth → ${clipped(scene.states[truth], 12)}`,
        x + shift,
        this.bottom - 0.7 * this.em,
      ];
      pen.save();
      Object.assign(pen, { font: palette.font(12, 500), textAlign, textBaseline: "middle" });
      Object.assign(pen, { fillStyle: palette.ink, strokeStyle: palette.card });
      Object.assign(pen, { lineWidth: 6, lineJoin: "round" });
      pen.strokeText(...label);
      pen.fillText(...label);
      pen.restore();
    });
  }

  // `anchor` is the share of the label that lies left of the point.
  #writeTick(pen, label, [x, y], anchor) {
    const { palette } = this.lab;
    const [before, power, after] = splitPower(label);
    const parts = [
      [before + after, 14, 0],
      [power, 11, 0.36 * this.em],
    ].map(([text, size, rise]) => {
      const font = (pen.font = palette.font(size));
      return { text, font, rise, width: pen.measureText(text).width };
    });
    let left = Math.max(0, x - anchor * (parts[0].width + parts[1].width));
    for (const { text, font, rise, width } of parts) {
      Object.assign(pen, { font, fillStyle: palette.muted, textBaseline: "middle" });
      pen.fillText(text, left, y - rise);
      left += width;
    }
  }

  #trace(pen, frames, side, value) {
    pen.beginPath();
    for (const { round, runs } of frames) {
      if (runs[side].round === round) pen.lineTo(this.x(decade(round)), this.y(value(runs[side])));
    }
    pen.stroke();
  }
}
