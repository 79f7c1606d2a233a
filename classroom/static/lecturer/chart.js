// The share of right answers, round by round.

import { percent } from "../shared.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [760, 330, 58, 200, 14, 50];
const LABEL_GAP = 24;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

// `curves` are { label, colour, values }, with null for a round in which nobody answered.
export function chart(curves) {
  const rounds = curves[0].values.length;
  const x = (i) => LEFT + (WIDTH - LEFT - RIGHT) * (rounds > 1 ? i / (rounds - 1) : 0.5);
  const y = (share) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - share);
  const text = (x, y, anchor, words, fill = "var(--muted)") =>
    svg("text", { x, y, fill, "text-anchor": anchor, "dominant-baseline": "middle" }, words);
  const parts = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    svg("path", { d: `M${LEFT} ${y(share)}H${WIDTH - RIGHT}`, stroke: "var(--grid)" }),
    text(LEFT - 10, y(share), "end", percent(share)),
  ]);
  const step = [1, 2, 5, 10].find((it) => rounds / it <= 12);
  for (let round = step; round <= rounds; round += step) {
    parts.push(text(x(round - 1), HEIGHT - BOTTOM + 18, "middle", round));
  }
  parts.push(text((LEFT + WIDTH - RIGHT) / 2, HEIGHT - 10, "middle", "Round"));

  const ends = [];
  for (const { label, colour, values } of [...curves].reverse()) {
    const points = values.flatMap((share, i) => (share === null ? [] : [[x(i), y(share)]]));
    const line = { fill: "none", stroke: colour, "stroke-width": 3.5, "stroke-linejoin": "round" };
    const r = rounds > 25 ? 2 : 4.5;
    parts.push(
      svg("polyline", { points: points.join(" "), ...line }),
      ...points.map(([cx, cy]) => svg("circle", { cx, cy, r, fill: colour })),
    );
    const last = values.filter((it) => it !== null).pop();
    if (points.length) ends.push({ words: `${label} ${percent(last)}`, colour, at: y(last) });
  }
  let free = 0;
  for (const { words, colour, at } of ends.sort((a, b) => a.at - b.at)) {
    const label = text(WIDTH - RIGHT + 14, Math.max(at, free), "start", words, colour);
    label.setAttribute("font-weight", 700);
    parts.push(label);
    free = Math.max(at, free) + LABEL_GAP;
  }
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "font-size": 18, role: "img" }, ...parts);
}
