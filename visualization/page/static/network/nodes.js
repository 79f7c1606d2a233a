// Drawing the agents: a disc for each, a square if she is stubborn, a star if she is an expert.
import { approach } from "./routes.js";

// Where a star may sit, in order of preference: clockwise from the right, in radians.
const PERCHES = [-2, -6, -4, -3, -5, -1, -7, 0, 8, 2, 6].map((step) => (step * Math.PI) / 8);

export function drawNodes(pen, lab, camera, side) {
  const { scene, palette } = lab;
  const { points, radius } = camera;
  const groups = byShade(lab, side);
  pen.strokeStyle = palette.muted;
  pen.lineWidth = 1;
  groups.forEach((nodes, shade) => {
    pen.fillStyle = palette.shades[shade].fill;
    for (const node of nodes) {
      const [x, y] = [points[2 * node], points[2 * node + 1]];
      if (scene.stubborn[node] >= 0) square(pen, x, y, Math.max(radius, 5), palette);
      else if (radius < 2.5) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      else disc(pen, x, y, radius);
    }
  });
  if (radius >= 9) groups.forEach((nodes, shade) => drawNames(pen, lab, camera, nodes, shade));
}

// Whatever does not change from round to round: stars and the rings of chosen agents.
export function drawMarks(pen, { scene, palette, selected, tieFrom }, camera) {
  const { radius } = camera;
  const experts = scene.expert.reduce((sum, flag) => sum + flag, 0);
  const size = Math.max(radius * 0.62, experts > 40 ? Math.min(radius, 6) : 7 * palette.unit);
  const reach = radius * 0.85 + size * 0.57;
  scene.expert.forEach((isExpert, node) => {
    if (!isExpert) return;
    const [[x, y], angle] = [camera.at(node), perch(scene, camera, node, reach + size)];
    star(pen, x + reach * Math.cos(angle), y + reach * Math.sin(angle), size, palette);
  });
  for (const node of [selected, tieFrom]) {
    if (node === null) continue;
    pen.strokeStyle = palette.ink;
    pen.lineWidth = 2.5;
    pen.setLineDash(node === tieFrom ? [5, 4] : []);
    pen.beginPath();
    pen.arc(...camera.at(node), radius * (scene.stubborn[node] >= 0 ? 1.35 : 1) + 4, 0, 7);
    pen.stroke();
  }
  pen.setLineDash([]);
}

// The side of an agent on which her star hides the fewest arrowheads.
function perch({ ties, short_names: isNameInside }, camera, node, extent) {
  const { routes, radius } = camera;
  if (!routes.mayBow) return PERCHES[0];
  const arrows = [...ties.listeners]
    .filter((_, tie) => ties.speakers[tie] === node)
    .map((listener) => approach(routes.between(listener, node), 1.3 * radius));
  if (!isNameInside) arrows.push(Math.PI / 2);
  // Past about 55 degrees an arrowhead is clear, and more room is no better.
  const crowding = (angle) => Math.max(0.57, ...arrows.map((arrow) => Math.cos(arrow - angle)));
  const isInView = (angle) =>
    [Math.cos(angle), Math.sin(angle)].every((step, axis) => {
      const tip = camera.at(node)[axis] + extent * step;
      return tip >= 0 && tip <= camera.size[axis];
    });
  const cost = (angle) => (isInView(angle) ? crowding(angle) : 2);
  return PERCHES.reduce((best, angle) => (cost(angle) < cost(best) ? angle : best));
}

// Changing the fill is the slow part of a large picture, so nodes of one shade are drawn together.
function byShade({ scene, palette, timeline, colouring }, side) {
  const { frame, previous, blend } = timeline;
  const [from, to] = [previous.runs[side].belief, frame.runs[side].belief];
  const belief = new Float32Array(scene.states.length);
  const { truth } = frame.runs[side];
  const groups = [];
  for (let node = 0, at = 0; at < to.length; node++) {
    for (let state = 0; state < belief.length; state++, at++) {
      belief[state] = from[at] + (to[at] - from[at]) * blend;
    }
    (groups[palette.shade(scene, belief, truth, colouring)] ??= []).push(node);
  }
  return groups;
}

function drawNames(pen, { scene, palette }, camera, nodes, shade) {
  const { radius } = camera;
  Object.assign(pen, {
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
    lineWidth: 4,
  });
  pen.strokeStyle = palette.card;
  pen.font = palette.font(scene.short_names ? Math.min(19, radius * 0.9) / palette.unit : 13, 500);
  pen.fillStyle = scene.short_names ? palette.shades[shade].text : palette.ink;
  for (const node of nodes) {
    const [x, y] = camera.at(node);
    if (x < -50 || y < -50 || x > pen.canvas.width || y > pen.canvas.height) continue;
    const name = scene.names[node];
    if (scene.short_names) {
      pen.fillText(name, x, y + 1, 1.7 * radius);
    } else {
      const label = [
        name.length > 14 ? `${name.slice(0, 13)}…` : name,
        x,
        y + radius + 12 * palette.unit,
      ];
      pen.strokeText(...label);
      pen.fillText(...label);
    }
  }
}

function disc(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 7);
  pen.fill();
  if (radius > 6) pen.stroke();
}

export function square(pen, x, y, radius, palette) {
  pen.save();
  pen.strokeStyle = palette.ink;
  pen.lineWidth = Math.max(1.5, radius / 7);
  pen.beginPath();
  pen.roundRect(x - radius * 0.92, y - radius * 0.92, radius * 1.84, radius * 1.84, radius / 6);
  pen.fill();
  pen.stroke();
  pen.restore();
}

export function star(pen, x, y, size, palette) {
  pen.beginPath();
  for (let corner = 0; corner < 10; corner++) {
    const [reach, angle] = [corner % 2 ? size * 0.48 : size, (corner * Math.PI) / 5];
    pen.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  pen.closePath();
  Object.assign(pen, { fillStyle: palette.gold, strokeStyle: "#14202b", lineJoin: "round" });
  pen.lineWidth = Math.min(1.4, size / 6);
  pen.fill();
  if (size > 2) pen.stroke();
}
