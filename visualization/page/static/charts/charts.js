// The two charts: belief in the truth, and error with the forecast slopes.
import { clamp, h } from "../base/dom.js";
import { count, measured, powerOfTen, slope } from "../base/format.js";
import { clipped } from "../base/names.js";
import { decade } from "../run/timeline.js";
import { Chart } from "./chart.js";
import { MOST_LINES } from "./plot.js";

const slopesShown = (lab) => (lab.isAnswerHidden ? [] : lab.scene.outlook.slopes);
const label = ({ names }, { node, exponent }) => `${clipped(names[node], 8)}: ${slope(exponent)}`;

// In ems. It is kept while the answer is hidden, and shared, so that the charts stay in line.
const margin = ({ scene }) =>
  Math.max(1.5, ...scene.outlook.slopes.map((each) => 0.5 + 0.52 * label(scene, each).length));

export const BELIEF = {
  title: measured,
  note({ scene: { names } }) {
    const some = `${MOST_LINES} of ${count(names.length)} agents`;
    return `${names.length > MOST_LINES ? some : "each agent"}, mean in bold`;
  },
  value: ({ scene }, run, node) => run.belief[node * scene.states.length + run.truth],
  mean: (run) => run.mean,
  margin,
  range: () => ({ low: 0, high: 1, ticks: [0, 0.5, 1].map((it) => [it, `${100 * it}%`]) }),
};

export const ERROR = {
  title: () => "Error",
  note: (lab) =>
    slopesShown(lab).length
      ? "dashed: agent’s forecast slope, a conjecture"
      : "1 − belief in the truth",
  value: (_, run, node) => run.log_error[node],
  margin,
  range({ scene }, decades) {
    const steepest = Math.max(0, ...scene.outlook.slopes.map(({ exponent }) => exponent));
    const half = steepest ? clamp(Math.ceil((steepest * decades) / 2), 1, 5) : 3;
    const ticks = [0, -half, -2 * half].map((value) => [value, powerOfTen(value + 0)]);
    return { low: -2 * half, high: 0, ticks };
  },
  annotate: drawForecast,
};

export function charts(lab) {
  const [belief, error] = [BELIEF, ERROR].map((quantity) => new Chart(lab, quantity).element);
  // A record of people's rounds has no theory to set its errors against.
  lab.on("outlook", () => (error.hidden = !lab.scene.outlook.verdict));
  return h("div.charts", {}, belief, error);
}

// The forecast gives a slope and no height, so each line passes through its agent's error now.
function drawForecast(pen, plot) {
  const { scene, timeline, palette } = plot.lab;
  const { side } = scene.outlook;
  const { frame, previous, blend } = timeline;
  const now = Math.min(timeline.position, decade(frame.runs[side].round));
  plot.links = (frame.round < 10 ? [] : slopesShown(plot.lab)).map((forecast) => {
    const { node, exponent } = forecast;
    const [from, to] = [previous, frame].map(({ runs }) => runs[side].log_error[node]);
    const height = from + (to - from) * blend;
    const at = (position) => [plot.x(position), plot.y(height - exponent * (position - now))];
    const end = clamp(now + (height - plot.range.low) / exponent, 0, plot.decades);
    pen.save();
    plot.clip(pen);
    Object.assign(pen, { strokeStyle: palette.ink, lineWidth: 1.3 * palette.unit });
    pen.setLineDash([5, 4]);
    pen.beginPath();
    pen.moveTo(...at(0));
    pen.lineTo(...at(end));
    pen.stroke();
    pen.restore();
    return { node, text: label(scene, forecast), x: plot.right + 5, y: at(end)[1] };
  });
  spread(plot.links, plot.top, plot.bottom - 0.3 * plot.em, 1.1 * plot.em);
  Object.assign(pen, {
    font: palette.font(13, 500),
    fillStyle: palette.ink,
    textBaseline: "middle",
  });
  for (const { text, x, y } of plot.links) pen.fillText(text, x, y, plot.size[0] - x);
}

// Move labels apart, keeping their order, until each has `room`.
function spread(labels, top, bottom, room) {
  labels.sort((one, other) => one.y - other.y);
  labels.reduce((least, it) => (it.y = Math.max(it.y, least)) + room, top);
  labels.reduceRight((most, it) => (it.y = Math.min(it.y, most)) - room, bottom);
}
