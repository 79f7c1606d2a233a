// Drawing the ties, and the samples that travel along them. An arrow points at who is heard.
import { clamp } from "../base/dom.js";
import { along, approach } from "./routes.js";

const MOST_TIES = 40000;
const MOST_SAMPLES = 3000;

// All that `drawTies` depends on.
export const lookOfTies = ({ scene, palette, selected }, camera, side) => [
  ...[camera.points, camera.radius, camera.zoom, ...camera.size, devicePixelRatio],
  ...[scene.ties.listeners, scene.ties.speakers, scene.runs[side].bits === 0, palette, selected],
  JSON.stringify([scene.bridges, scene.settings.ties]),
];

export function drawTies(pen, { scene, palette, selected }, camera, side) {
  const { listeners, speakers, is_echo: isEcho } = scene.ties;
  const width = clamp(camera.radius / 9, 1, 2.4);
  pen.strokeStyle = pen.fillStyle = palette.tie;
  pen.lineWidth = width;
  pen.globalAlpha = clamp((400 * camera.zoom) / listeners.length, 0.04, 1);
  if (scene.runs[side].bits === 0) pen.globalAlpha *= 0.25;
  const stride = Math.ceil(listeners.length / MOST_TIES);
  for (let tie = 0; tie < listeners.length; tie += stride) {
    arrow(pen, camera, listeners[tie], speakers[tie], stride > 1 || !isEcho[tie]);
  }
  pen.globalAlpha = 1;
  drawNotable(pen, scene, palette, camera);
  if (selected === null) return;
  pen.strokeStyle = pen.fillStyle = palette.ink;
  pen.lineWidth = width + 0.8;
  listeners.forEach((node, tie) => node === selected && arrow(pen, camera, node, speakers[tie]));
}

// In a crowd, bridges and added ties stand out. A dotted line is where a cut has left no tie.
function drawNotable(pen, { settings, bridges, ties, names }, palette, camera) {
  const pair = (one, other) => Math.min(one, other) * names.length + Math.max(one, other);
  const notable = new Map([...bridges, ...settings.ties].map(([a, b]) => [pair(a, b), [a, b]]));
  const tied = new Set();
  for (let tie = 0; notable.size && tie < ties.listeners.length; tie++) {
    const key = pair(ties.listeners[tie], ties.speakers[tie]);
    if (notable.has(key)) tied.add(key);
  }
  for (const [key, ends] of notable) {
    if (tied.has(key) && camera.routes.mayBow) continue;
    pen.save();
    Object.assign(
      pen,
      tied.has(key) ? { strokeStyle: palette.ink, lineWidth: 2 } : { strokeStyle: palette.wrong },
    );
    pen.setLineDash(tied.has(key) ? [] : [2, 7]);
    shaft(pen, camera.routes.between(...ends));
    pen.restore();
  }
}

function shaft(pen, [from, control, to], mayBow = true) {
  pen.beginPath();
  pen.moveTo(...from);
  if (mayBow) pen.quadraticCurveTo(...control, ...to);
  else pen.lineTo(...to);
  pen.stroke();
}

function arrow(pen, { routes, radius }, listener, speaker, hasShaft = true) {
  const route = routes.between(listener, speaker);
  if (hasShaft) shaft(pen, route, routes.mayBow);
  if (radius < 4) return;
  const size = clamp(radius * 0.55, 4.5, 14);
  const angle = approach(route, radius + size / 2);
  const [[bx, by], ux, uy] = [route[2], -Math.cos(angle), -Math.sin(angle)];
  const [x, y] = [bx - ux * (radius + 1), by - uy * (radius + 1)];
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(x - size * (ux - 0.42 * uy), y - size * (uy + 0.42 * ux));
  pen.lineTo(x - size * (ux + 0.42 * uy), y - size * (uy - 0.42 * ux));
  pen.fill();
}

export function drawSamples(pen, { scene, palette, timeline, colouring }, camera, side) {
  const { travel, frame } = timeline;
  const run = frame.runs[side];
  if (!travel || !scene.runs[side].samples || run.round !== frame.round) return;
  const { listeners, speakers } = scene.ties;
  const share = travel * travel * (3 - 2 * travel);
  const size = Math.max(2, camera.radius * (camera.radius > 20 ? 0.45 : 0.34));
  Object.assign(pen, {
    strokeStyle: palette.card,
    lineWidth: 1.5,
    textAlign: "center",
    textBaseline: "middle",
  });
  pen.font = palette.font((1.2 * size) / palette.unit, 700);
  const stride = Math.ceil(listeners.length / MOST_SAMPLES);
  for (let tie = 0; tie < listeners.length; tie += stride) {
    const state = run.action[speakers[tie]];
    if (state < 0) continue;
    const route = camera.routes.between(speakers[tie], listeners[tie]);
    const [[ax, ay], , [bx, by]] = route;
    // Each keeps to its right, so that two on one tie pass each other.
    const aside = (size * Math.sin(Math.PI * share)) / Math.hypot(bx - ax, by - ay);
    const [onX, onY] = along(route, share);
    const [x, y] = [onX - (by - ay) * aside, onY + (bx - ax) * aside];
    pen.fillStyle = palette.sample(scene, state, run.truth, colouring);
    pen.beginPath();
    pen.arc(x, y, size, 0, 7);
    if (size > 2) pen.stroke();
    pen.fill();
    pen.fillStyle = palette.card;
    if (size > Math.max(8, 0.55 * palette.least))
      pen.fillText([...scene.states[state]][0], x, y + 1);
  }
}
