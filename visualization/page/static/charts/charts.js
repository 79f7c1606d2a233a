// The two charts: belief in the truth, and error with the forecast slopes.
import { Chart, MOST_LINES } from "./chart.js";
import { clamp, h } from "../base/dom.js";
import { count, decimal, powerOfTen } from "../base/format.js";
import { decade } from "../run/timeline.js";

export function charts(lab) {
  return h(
    "div.charts",
    {},
    [belief(lab), error(lab)].map((each) => new Chart(lab, each).element),
  );
}

function belief(lab) {
  return {
    title: "Belief in the truth",
    note() {
      const agents = lab.scene.names.length;
      return `${agents > MOST_LINES ? `${MOST_LINES} of ${count(agents)} agents` : "each agent"}, mean in bold`;
    },
    value: (run, node) => run.belief[node * lab.scene.states.length + run.truth],
    mean: (run) => run.mean,
    range: () => ({
      low: 0,
      high: 1,
      ticks: [
        [0, "0%"],
        [0.5, "50%"],
        [1, "100%"],
      ],
    }),
  };
}

function error(lab) {
  return {
    title: "Error",
    note: () =>
      lab.scene.outlook.slopes.length
        ? "dashed: forecast slope, a conjecture"
        : "1 − belief in the truth",
    value: (run, node) => run.log_error[node],
    range({ decades }) {
      const steepest = Math.max(0, ...lab.scene.outlook.slopes.map(({ exponent }) => exponent));
      const half = steepest ? clamp(Math.ceil((steepest * decades) / 2), 1, 5) : 3;
      const ticks = [0, -half, -2 * half].map((value) => [value, powerOfTen(value + 0)]);
      return { low: -2 * half, high: 0, ticks };
    },
    annotate: (pen, chart) => drawForecast(pen, chart, lab),
  };
}

// The forecast gives a slope and no height, so each line passes through its agent's error now.
function drawForecast(pen, chart, { scene, timeline, palette }) {
  const { side } = scene.outlook;
  const { frame, previous, blend } = timeline;
  if (frame.round < 10) return;
  const now = Math.min(timeline.position, decade(frame.runs[side].round));
  Object.assign(pen, {
    font: palette.font(13, 500),
    fillStyle: palette.ink,
    textBaseline: "middle",
  });
  const names = [];
  let labelled = [-Infinity, -Infinity];
  for (const { node, exponent } of scene.outlook.slopes) {
    const [from, to] = [previous, frame].map(({ runs }) => runs[side].log_error[node]);
    const height = from + (to - from) * blend;
    const at = (position) => [chart.x(position), chart.y(height - exponent * (position - now))];
    const end = Math.min(chart.decades, now + (height - chart.range.low) / exponent);
    if (end <= 0) continue;
    pen.save();
    chart.clip(pen);
    Object.assign(pen, { strokeStyle: palette.ink, lineWidth: 1.3 * palette.unit });
    pen.setLineDash([5, 4]);
    pen.beginPath();
    pen.moveTo(...at(0));
    pen.lineTo(...at(end));
    pen.stroke();
    pen.restore();
    const [x, y] = [at(end)[0] + 4, Math.min(at(end)[1], chart.bottom - 7 * palette.unit)];
    if (
      Math.abs(x - labelled[0]) < 40 * palette.unit &&
      Math.abs(y - labelled[1]) < 13 * palette.unit
    )
      continue;
    labelled = [x, y];
    pen.fillText(decimal(-exponent), x, y);
    if (chart.bottom - chart.top < 150 * palette.unit) continue;
    const name = scene.short_names ? `agent ${scene.names[node]}` : scene.names[node].slice(0, 14);
    const below = Math.min(y + 7 * palette.unit, chart.bottom - 7 * palette.unit);
    names.push([name, x - 8, below]);
  }
  for (const name of names) chart.caption(pen, ...name, "right");
}
