// Drawing the ties, and the samples that travel along them. An arrow points at who is heard.
import { clamp } from "./dom.js";

const MOST_TIES = 40000;
const MOST_SAMPLES = 3000;

export function drawTies(pen, { scene, palette, selected }, camera) {
  const { listeners, speakers } = scene.ties;
  const width = clamp(camera.radius / 9, 1, 2.4);
  pen.strokeStyle = pen.fillStyle = palette.tie;
  pen.lineWidth = width;
  pen.globalAlpha = clamp((25 * camera.zoom) / Math.sqrt(listeners.length), 0.12, 1);
  const stride = Math.ceil(listeners.length / MOST_TIES);
  for (let tie = 0; tie < listeners.length; tie += stride) {
    arrow(pen, camera, listeners[tie], speakers[tie]);
  }
  pen.globalAlpha = 1;
  if (selected === null) return;
  pen.strokeStyle = pen.fillStyle = palette.ink;
  pen.lineWidth = width + 0.8;
  listeners.forEach((node, tie) => node === selected && arrow(pen, camera, node, speakers[tie]));
}

function arrow(pen, { points, radius }, listener, speaker) {
  const [ax, ay] = [points[2 * listener], points[2 * listener + 1]];
  const [bx, by] = [points[2 * speaker], points[2 * speaker + 1]];
  pen.beginPath();
  pen.moveTo(ax, ay);
  pen.lineTo(bx, by);
  pen.stroke();
  if (radius < 4) return;
  const length = Math.hypot(bx - ax, by - ay);
  const [ux, uy] = [(bx - ax) / length, (by - ay) / length];
  const size = clamp(radius * 0.55, 4.5, 14);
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
  const along = travel * travel * (3 - 2 * travel);
  pen.strokeStyle = palette.card;
  pen.lineWidth = 1.5;
  const stride = Math.ceil(listeners.length / MOST_SAMPLES);
  for (let tie = 0; tie < listeners.length; tie += stride) {
    const [[ax, ay], [bx, by]] = [camera.at(speakers[tie]), camera.at(listeners[tie])];
    pen.fillStyle = palette.sample(run.action[speakers[tie]], frame.truth, colouring);
    pen.beginPath();
    pen.arc(ax + (bx - ax) * along, ay + (by - ay) * along, Math.max(2, camera.radius * 0.34), 0, 7);
    if (camera.radius > 4) pen.stroke();
    pen.fill();
  }
}
