// From the layout's coordinates to a panel's pixels, and back. Both panels share one.
import { clamp } from "../base/dom.js";
import { Routes } from "./routes.js";

// Above this many agents, an agent's size shows how many listen to her.
const CROWD = 200;
// The largest radius, as a share of the usual gap between agents.
const MOST_OF_GAP = 0.46;

export class Camera {
  zoom = 1;
  pan = [0, 0];

  frame(scene) {
    const bounds = [0, 0];
    scene.layout.forEach((value, i) => (bounds[i % 2] = Math.max(bounds[i % 2], Math.abs(value))));
    Object.assign(this, { bounds, zoom: 1, pan: [0, 0] });
  }

  // Work out every node's pixel position, and her size.
  project(scene, width, height, unit) {
    const fit = (margin) =>
      Math.min(
        (width / 2 - margin - (scene.short_names ? 0 : 16 * unit)) / Math.max(this.bounds[0], 0.01),
        (height / 2 - margin) / Math.max(this.bounds[1], 0.01),
      );
    // Where room is short, agents take more of it, so that their names still fit.
    const radius = (scale) => {
      const gap = scene.spacing * scale;
      const roomy = (scene.short_names ? 0.33 : 0.27) * gap;
      return clamp(Math.max(roomy, Math.min(MOST_OF_GAP * gap, 11 * unit)), 1.1 * unit, 27 * unit);
    };
    this.scale = Math.max(1, fit(radius(fit(0)) + Math.min(16 * unit, width / 36))) * this.zoom;
    this.radius = radius(this.scale);
    this.gap = scene.spacing * this.scale;
    this.size = [width, height];
    this.origin = [width / 2 + this.pan[0], height / 2 + this.pan[1]];
    this.points = scene.positions.map((value, i) => this.origin[i % 2] + this.scale * value);
    this.routes = new Routes(scene, this);
    this.#weigh(scene, unit);
  }

  #weigh({ names, ties }, unit) {
    this.audience = new Float32Array(names.length);
    for (const speaker of ties.speakers) this.audience[speaker] += 1;
    const usual = names.length > CROWD ? (2 * ties.speakers.length) / names.length : Infinity;
    const largest = Math.max(this.radius, 11 * unit);
    const size = (heard) => Math.min(largest, this.radius * Math.max(1, heard / usual) ** 0.7);
    this.radii = this.audience.map((heard) => size(heard || 1));
  }

  at(node) {
    return [this.points[2 * node], this.points[2 * node + 1]];
  }

  isInView(node, margin = 0) {
    return this.at(node).every((at, axis) => at >= -margin && at <= this.size[axis] + margin);
  }

  // Bring an agent into view, with at least this radius.
  show(node, radius = 0) {
    const isLarge = this.radius >= 0.99 * radius;
    if (isLarge && this.isInView(node)) return;
    const [point, middle] = [this.at(node), this.size.map((side) => side / 2)];
    this.move(middle.map((value, axis) => value - point[axis]));
    if (!isLarge) this.zoomAbout(middle, radius / (MOST_OF_GAP * this.gap));
  }

  unproject(point) {
    return point.map((value, axis) => (value - this.origin[axis]) / this.scale);
  }

  zoomAbout(point, factor) {
    const zoom = clamp(this.zoom * factor, 0.4, 60);
    this.move(point.map((value, axis) => (value - this.origin[axis]) * (1 - zoom / this.zoom)));
    this.zoom = zoom;
  }

  move(by) {
    this.pan = this.pan.map((value, axis) => value + by[axis]);
    this.origin = this.origin.map((value, axis) => value + by[axis]);
  }

  nodeNear([x, y], slack) {
    let [nearest, least] = [null, Math.max(slack, 10 - this.radius)];
    this.radii.forEach((radius, node) => {
      const gap = Math.hypot(this.points[2 * node] - x, this.points[2 * node + 1] - y) - radius;
      if (gap < least) [nearest, least] = [node, gap];
    });
    return nearest;
  }
}
