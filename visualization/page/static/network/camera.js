// From the layout's coordinates to a panel's pixels, and back. Both panels share one.
import { clamp } from "../base/dom.js";
import { Routes } from "./routes.js";

export class Camera {
  zoom = 1;
  pan = [0, 0];

  frame(scene) {
    const bounds = [0, 0];
    scene.positions.forEach(
      (value, i) => (bounds[i % 2] = Math.max(bounds[i % 2], Math.abs(value))),
    );
    Object.assign(this, { bounds, zoom: 1, pan: [0, 0] });
  }

  // Work out every node's pixel position, and the size of a node.
  project(scene, width, height, unit) {
    const fit = (margin) =>
      Math.min(
        (width / 2 - margin - (scene.short_names ? 0 : 16 * unit)) / Math.max(this.bounds[0], 0.01),
        (height / 2 - margin) / Math.max(this.bounds[1], 0.01),
      );
    const radius = (scale) =>
      clamp((scene.short_names ? 0.33 : 0.27) * scene.spacing * scale, 1.3 * unit, 27 * unit);
    this.scale = Math.max(1, fit(radius(fit(0)) + 16 * unit)) * this.zoom;
    this.radius = radius(this.scale);
    this.size = [width, height];
    this.origin = [width / 2 + this.pan[0], height / 2 + this.pan[1]];
    this.points = scene.positions.map((value, i) => this.origin[i % 2] + this.scale * value);
    this.routes = new Routes(scene, this);
  }

  at(node) {
    return [this.points[2 * node], this.points[2 * node + 1]];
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

  nodeNear([x, y]) {
    let [nearest, least] = [null, Math.max(this.radius + 3, 10) ** 2];
    for (let node = 0; 2 * node < this.points.length; node++) {
      const gap = (this.points[2 * node] - x) ** 2 + (this.points[2 * node + 1] - y) ** 2;
      if (gap < least) [nearest, least] = [node, gap];
    }
    return nearest;
  }
}
