// Drawing the agents: a disc for each, a square if she is stubborn, a star if she is an expert.
import { clamp } from "../base/dom.js";
import { clipped } from "../base/names.js";
import { approach } from "./routes.js";

// Where a star may sit, in order of preference: clockwise from the right, in radians.
const PERCHES = [-2, -6, -4, -3, -5, -1, -7, 0, 8, 2, 6].map((step) => (step * Math.PI) / 8);
const HUBS_NAMED = 8;
const MOST_NAMED = 300;

const hasNameInside = ({ scene, palette }, radius) =>
  scene.short_names && radius >= Math.max(7.5, 0.6 * palette.least);

export function drawNodes(pen, lab, camera, side) {
  const { scene, palette } = lab;
  const { points, radius, radii } = camera;
  const groups = byShade(lab, side);
  const hubs = [];
  const draw = (node) => {
    const [x, y, size] = [points[2 * node], points[2 * node + 1], radii[node]];
    if (scene.stubborn[node] >= 0) square(pen, x, y, Math.max(size, 5), palette);
    else if (size < 2) pen.fillRect(x - size, y - size, 2 * size, 2 * size);
    else if (camera.zoom <= 1 || camera.isInView(node, size)) disc(pen, x, y, size);
  };
  pen.strokeStyle = palette.muted;
  pen.lineWidth = 1;
  groups.forEach((nodes, shade) => {
    pen.fillStyle = palette.shades[shade].fill;
    for (const node of nodes) {
      if (radii[node] > 2 * radius) hubs.push([node, shade]);
      else draw(node);
    }
  });
  for (const [node, shade] of hubs) {
    pen.fillStyle = palette.shades[shade].fill;
    draw(node);
  }
  if (hasNameInside(lab, radius))
    groups.forEach((nodes, shade) => drawNamesInside(pen, lab, camera, nodes, shade));
}

// Whatever does not change from round to round: stars, names beside agents, and rings.
export function drawMarks(pen, lab, camera) {
  const { scene, palette, selected, cursor, tieFrom } = lab;
  const { radius, radii } = camera;
  const experts = scene.expert.reduce((sum, flag) => sum + flag, 0);
  const size = Math.max(radius * 0.62, experts > 40 ? Math.min(radius, 6) : 7 * palette.unit);
  // In a game in which every seat gets clues, a star would single nobody out.
  const isEveryone = lab.catalogue.measure && experts === scene.expert.length;
  // Among thousands, stars would hide the beliefs. They come back on zooming in.
  scene.expert.forEach((isExpert, node) => {
    if (!isExpert || isEveryone || size < 2) return;
    const reach = radii[node] * 0.85 + size * 0.57;
    const [[x, y], angle] = [camera.at(node), perch(scene, camera, node, reach + size)];
    star(pen, x + reach * Math.cos(angle), y + reach * Math.sin(angle), size, palette);
  });
  if (!hasNameInside(lab, radius)) drawNamesBeside(pen, lab, camera);
  for (const [node, dashes, gap] of [
    [selected, [], 4],
    [tieFrom, [5, 4], 4],
    [cursor, [2, 3], 8],
  ]) {
    if (node === null) continue;
    Object.assign(pen, { strokeStyle: palette.ink, lineWidth: 2.5 });
    pen.setLineDash(dashes);
    pen.beginPath();
    pen.arc(...camera.at(node), radii[node] * (scene.stubborn[node] >= 0 ? 1.35 : 1) + gap, 0, 7);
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

function drawNamesInside(pen, { scene, palette }, camera, nodes, shade) {
  const { radius } = camera;
  const size = Math.min(19, Math.max(radius * 0.9, Math.min(11, radius * 1.2)) / palette.unit);
  Object.assign(pen, {
    textAlign: "center",
    textBaseline: "middle",
    font: palette.font(size, 500),
  });
  pen.fillStyle = palette.shades[shade].text;
  for (const node of nodes) {
    const [x, y] = camera.at(node);
    if (camera.isInView(node, radius)) pen.fillText(scene.names[node], x, y + 1, 1.8 * radius);
  }
}

// The chosen agents first and then the most heard, each only where her name covers nobody.
function drawNamesBeside(pen, { scene, palette, selected, cursor }, camera) {
  const { radius, radii, audience } = camera;
  const isWorthNaming = (node) =>
    camera.isInView(node) && (radius >= 5 || radii[node] > 2 * radius);
  const heard = [...radii.keys()].filter(isWorthNaming).sort((a, b) => audience[b] - audience[a]);
  const named = heard.slice(0, radius >= 5 ? MOST_NAMED : HUBS_NAMED);
  const chosen = [cursor, selected].filter((node) => node !== null);
  const height = palette.pixels(13);
  const spot = ([x, y]) => ({ x, y, half: radius / 2, height: 0.8 * radius + height / 2 });
  const taken = named.map((it) => spot(camera.at(it)));
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", font: palette.font(13, 500) });
  Object.assign(pen, { strokeStyle: palette.card, fillStyle: palette.ink });
  Object.assign(pen, { lineJoin: "round", lineWidth: 4 });
  for (const node of new Set([...chosen, ...named])) {
    const [name, [across, down]] = [clipped(scene.names[node], 14), camera.at(node)];
    const half = pen.measureText(name).width / 2 + 2;
    const x = clamp(across, half, camera.size[0] - half);
    const isFree = (y) =>
      Math.abs(y - camera.size[1] / 2) < (camera.size[1] - height) / 2 &&
      taken.every((it) => Math.abs(it.x - x) > it.half + half || Math.abs(it.y - y) > it.height);
    const y = [1, -1].map((way) => down + way * (radii[node] + 0.75 * height)).find(isFree);
    if (y === undefined) continue;
    taken.push({ x, y, half, height });
    pen.strokeText(name, x, y);
    pen.fillText(name, x, y);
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
  Object.assign(pen, { strokeStyle: palette.ink, lineJoin: "round" });
  pen.lineWidth = Math.max(1.5, radius / 7);
  pen.beginPath();
  pen.rect(x - radius * 0.92, y - radius * 0.92, radius * 1.84, radius * 1.84);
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
