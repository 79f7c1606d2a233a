// The way that a tie takes across a panel: straight, or bowed round the agents that would hide it.
import { clamp } from "../base/dom.js";

// Agents times ties. A larger network is too crowded for a bow to help.
const MOST_CHECKS = 60000;
// How far the middle of a tie may stand aside, as a share of its length, the gentlest first.
const BOWS = [0.06, 0.1, 0.14, 0.19, 0.25, 0.32].flatMap((bow) => [-bow, bow]);
const PIECES = 16;

export class Routes {
  #bows = new Map();

  constructor({ names, ties }, camera) {
    Object.assign(this, { ties, camera, agents: names.length });
    this.mayBow = names.length * ties.listeners.length <= MOST_CHECKS;
  }

  // The ends and the control point of a quadratic curve, the same in both directions.
  between(from, to) {
    const [[ax, ay], [bx, by]] = [this.camera.at(from), this.camera.at(to)];
    const aside = 2 * (from < to ? this.#bow(from, to) : -this.#bow(to, from));
    const control = [(ax + bx) / 2 - aside * (by - ay), (ay + by) / 2 + aside * (bx - ax)];
    return [[ax, ay], control, [bx, by]];
  }

  tieNear(point) {
    const { listeners, speakers } = this.ties;
    const pieces = this.mayBow ? PIECES : 1;
    let [nearest, least] = [null, 12];
    listeners.forEach((listener, tie) => {
      const route = this.between(listener, speakers[tie]);
      for (let i = 0; i < pieces; i++) {
        const gap = distance(point, along(route, i / pieces), along(route, (i + 1) / pieces));
        if (gap < least) [nearest, least] = [[listener, speakers[tie]], gap];
      }
    });
    return nearest;
  }

  #bow(from, to) {
    if (!this.mayBow) return 0;
    const key = from * this.agents + to;
    if (!this.#bows.has(key)) {
      const { radius } = this.camera;
      const room = this.#roomWith(from, to);
      const roomiest = (best, bow) => (room(bow) > room(best) ? bow : best);
      const bowed = () => BOWS.find((bow) => room(bow) > 1.4 * radius) ?? BOWS.reduce(roomiest, 0);
      this.#bows.set(key, room(0) > 0.8 * radius ? 0 : bowed());
    }
    return this.#bows.get(key);
  }

  // For a given bow, the pixels from the tie to the nearest agent that it passes.
  #roomWith(from, to) {
    const [[ax, ay], [bx, by]] = [this.camera.at(from), this.camera.at(to)];
    const [dx, dy] = [bx - ax, by - ay];
    const length = Math.hypot(dx, dy);
    const passed = [];
    for (let node = 0; node < this.agents; node++) {
      const [x, y] = this.camera.at(node);
      const share = ((x - ax) * dx + (y - ay) * dy) / length ** 2;
      const aside = ((y - ay) * dx - (x - ax) * dy) / length;
      if (node !== from && node !== to && share > 0 && share < 1) passed.push([share, aside]);
    }
    const gap = (bow, [share, aside]) =>
      Math.abs(aside - 4 * bow * length * share * (1 - share)) /
      Math.hypot(1, 4 * bow * (1 - 2 * share));
    return (bow) => Math.min(...passed.map((agent) => gap(bow, agent)));
  }
}

export const along = ([from, control, to], t) =>
  [0, 1].map((i) => (1 - t) ** 2 * from[i] + 2 * t * (1 - t) * control[i] + t ** 2 * to[i]);

// The direction in which a route lies from its end, at `reach` pixels away.
export function approach(route, reach) {
  const [, [cx, cy], [bx, by]] = route;
  const [x, y] = along(route, 1 - Math.min(1, reach / (2 * Math.hypot(bx - cx, by - cy))));
  return Math.atan2(y - by, x - bx);
}

function distance([x, y], [ax, ay], [bx, by]) {
  const [dx, dy] = [bx - ax, by - ay];
  const share = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy), 0, 1);
  return Math.hypot(ax + share * dx - x, ay + share * dy - y);
}
