// The network as it stands, with its headings and legend, as a PNG.
import { h } from "../base/dom.js";
import { count, percent } from "../base/format.js";
import { scales } from "../network/legend.js";
import { drawMarks, drawNodes, square, star } from "../network/nodes.js";
import { drawTies } from "../network/ties.js";

const SHARPNESS = 2;

export function picture(lab, { camera, shown }) {
  const { palette, scene, timeline } = lab;
  const panels = shown();
  const { clientWidth: width, clientHeight: height } = panels[0].surface;
  const [top, line, margin] = [60, 28, 16].map((pixels) => pixels * palette.unit);
  const key = scales(lab);
  const canvas = h("canvas", {
    width: SHARPNESS * width * panels.length,
    height: SHARPNESS * (top + height + line * (key.length + 1.5)),
  });
  const pen = canvas.getContext("2d");
  pen.fillStyle = palette.card;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(SHARPNESS, SHARPNESS);
  const write = (text, x, y, size = 14, weight = 400) => {
    Object.assign(pen, {
      font: palette.font(size, weight),
      fillStyle: palette.ink,
      textAlign: "left",
      textBaseline: "middle",
    });
    pen.fillText(text, x, y, width - x - margin);
    return x + pen.measureText(text).width + margin / 2;
  };

  panels.forEach((_, side) => {
    const run = timeline.frame.runs[side];
    pen.save();
    pen.translate(side * width, 0);
    write(scene.runs[side].title, margin, top * 0.35, 18, 700);
    const round = `Round ${count(run.round)}${run.leaped ? " (leaped)" : ""}`;
    const isPast = run.truth !== timeline.frame.truth;
    const truth = isPast ? `${scene.states[run.truth]}, true then,` : "the truth";
    write(`${round}: mean belief in ${truth} ${percent(run.mean)}`, margin, top * 0.75);
    pen.translate(0, top);
    pen.beginPath();
    pen.rect(0, 0, width, height);
    pen.clip();
    drawTies(pen, lab, camera, side);
    drawNodes(pen, lab, camera, side);
    drawMarks(pen, lab, camera);
    pen.restore();
  });

  let y = top + height + line / 2;
  for (const [low, stops, high, middle] of key) {
    const x = write(low ? `Belief in the truth  ${low}` : "Favours", margin, y);
    pen.fillStyle = pen.createLinearGradient(x, 0, x + 4 * line, 0);
    stops.forEach((colour, i) => pen.fillStyle.addColorStop(i / (stops.length - 1), colour));
    pen.fillRect(x, y - line / 3, 4 * line, line / 1.5);
    if (middle) write(middle, x + 2 * line - pen.measureText(middle).width / 2, y);
    write(high, x + 4.3 * line, y);
    y += line;
  }
  star(pen, margin * 1.5, y, margin / 2, palette);
  const x = write("expert", margin * 2.3, y) + margin;
  pen.fillStyle = palette.neutral;
  square(pen, x, y, margin / 2.2, palette);
  write("stubborn     → listens to", x + margin * 0.8, y);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
