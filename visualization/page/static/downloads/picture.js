// The network and the charts as they stand, as pictures with their own headings and legend.
import { h } from "../base/dom.js";
import { count, measured, percent } from "../base/format.js";
import { ramp, runColour } from "../base/palette.js";
import { Plot } from "../charts/plot.js";
import { scales } from "../network/legend.js";
import { drawMarks, drawNodes, square, star } from "../network/nodes.js";
import { drawTies } from "../network/ties.js";
import { SvgPen } from "./svg.js";

const SHARPNESS = 2;
const CHART_SIZE = [640, 360];

// A picture is { size, paint(pen) }.
export function asPng({ size: [width, height], paint }) {
  const canvas = h("canvas", { width: SHARPNESS * width, height: SHARPNESS * height });
  const pen = canvas.getContext("2d");
  pen.scale(SHARPNESS, SHARPNESS);
  paint(pen);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

export function asSvg({ size, paint }) {
  const pen = new SvgPen(...size);
  paint(pen);
  return pen.toBlob();
}

// Clears the paper, and gives a function that writes on it and says where the next word may start.
function begin(pen, palette, size) {
  pen.fillStyle = palette.card;
  pen.fillRect(0, 0, ...size);
  return (
    text,
    x,
    y,
    { pixels = 14, weight = 400, fillStyle = palette.ink, most = size[0] - x } = {},
  ) => {
    const font = palette.font(pixels, weight);
    Object.assign(pen, { font, fillStyle, textAlign: "left", textBaseline: "middle" });
    pen.fillText(text, x, y, most);
    return x + pen.measureText(text).width + 8 * palette.unit;
  };
}

export function chartPicture(lab, quantity) {
  const { palette, scene, timeline } = lab;
  const [top, margin] = [56, 12].map((pixels) => pixels * palette.unit);
  const [width, height] = CHART_SIZE.map((pixels) => pixels * palette.unit);
  const size = [width + 2 * margin, top + height + margin];
  const paint = (pen) => {
    const write = begin(pen, palette, size);
    const x = write(quantity.title(lab), margin, top * 0.35, { pixels: 18, weight: 700 });
    write(quantity.note(lab), x + margin, top * 0.35, { fillStyle: palette.muted });
    scene.runs.reduce(
      (left, { title }, side) =>
        write(title, left, top * 0.78, { weight: 700, fillStyle: runColour(lab, side) }),
      margin,
    );
    pen.translate(margin, top);
    const plot = new Plot(lab, quantity, [width, height]);
    plot.drawAxes(pen);
    plot.drawPresent(pen, () => plot.drawLines(pen, timeline.frames));
  };
  return { size, paint };
}

export function networkPicture(lab, camera) {
  const { palette, scene, timeline } = lab;
  const [width, height] = camera.size;
  const [top, line, margin] = [60, 28, 16].map((pixels) => pixels * palette.unit);
  const key = scales(lab);
  const size = [width * scene.runs.length, top + height + line * (key.length + 1.5)];

  const paintRun = (pen, write, rule, side) => {
    const run = timeline.frame.runs[side];
    const most = width - 2 * margin;
    pen.save();
    pen.translate(side * width, 0);
    write(rule.title, margin, top * 0.35, { pixels: 18, weight: 700, most });
    const round = `Round ${count(run.round)}${run.leaped ? " (leaped)" : ""}`;
    const isPast = run.truth !== timeline.frame.truth;
    const truth = isPast ? `${scene.states[run.truth]}, true then,` : "the truth";
    write(`${round}: ${rule.score} in ${truth} ${percent(run.mean)}`, margin, top * 0.75, { most });
    pen.translate(0, top);
    pen.beginPath();
    pen.rect(0, 0, width, height);
    pen.clip();
    drawTies(pen, lab, camera, side);
    drawNodes(pen, lab, camera, side);
    drawMarks(pen, lab, camera);
    pen.restore();
  };

  const paintKey = (pen, write) => {
    let y = top + height + line / 2;
    for (const [low, stops, high, middle] of key) {
      const x = write(low ? `${measured(lab)}: ${low}` : "Favours", margin, y);
      const shades = stops.slice(1).flatMap((stop, i) => ramp(stops[i], stop));
      const step = (4 * line) / shades.length;
      shades.forEach(({ fill }, i) => {
        pen.fillStyle = fill;
        pen.fillRect(x + i * step, y - line / 3, step + 1, line / 1.5);
      });
      if (middle) write(middle, x + 2 * line - pen.measureText(middle).width / 2, y);
      write(high, x + 4.3 * line, y);
      y += line;
    }
    star(pen, margin * 1.5, y, margin / 2, palette);
    const x = write("expert", margin * 2.3, y) + margin;
    pen.fillStyle = palette.neutral;
    square(pen, x, y, margin / 2.2, palette);
    write("→ listens to", write("stubborn", x + margin * 0.8, y) + margin / 2, y);
  };

  const paint = (pen) => {
    const write = begin(pen, palette, size);
    scene.runs.forEach((rule, side) => paintRun(pen, write, rule, side));
    paintKey(pen, write);
  };
  return { size, paint };
}
