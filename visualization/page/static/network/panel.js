// One rule's picture of the network, under its heading. The mouse and the keys both work on it.
import { blank, fill, h } from "../base/dom.js";
import { measured, percent } from "../base/format.js";
import { fullName, role } from "../base/names.js";
import { followGestures } from "./gestures.js";
import { heading } from "./heading.js";
import { drawMarks, drawNodes } from "./nodes.js";
import { drawSamples, drawTies, lookOfTies } from "./ties.js";
import { useOnPair, useTool } from "./tools.js";

const LABEL = "The network. Up and down go through the agents, and Enter uses the tool on one.";

const isUnchanged = (now, before) =>
  ArrayBuffer.isView(now)
    ? now.length === before?.length && now.every((value, i) => value === before[i])
    : now === before;

export class Panel {
  // Only the middle layer is drawn on every frame.
  layers = [h("canvas.ties"), h("canvas.nodes"), h("canvas.marks")];
  tooltip = h("div.tooltip", { hidden: true });
  surface = h(
    "div.surface",
    { role: "application", tabindex: 0, "aria-label": LABEL },
    this.layers,
    this.tooltip,
  );
  heading = h("div.heading");
  element = h("div.panel", {}, this.heading, this.surface);
  hovered = null;
  #look = [];

  constructor(lab, camera, side, moved) {
    Object.assign(this, { lab, camera, side });
    followGestures(this.surface, camera, {
      moved,
      dragNode: (node, position) => lab.scene.positions.set(position, 2 * node),
      dropNode: (node) => lab.drop(node),
      hover: (node, point) => this.hover(node, point),
      tap: (node, point) => {
        const tie = lab.tool === "cut" && node === null && camera.routes.tieNear(point);
        if (tie) useOnPair(lab, ...tie);
        else this.#choose(node);
      },
    });
    this.surface.addEventListener("keydown", (event) => this.#onKey(event));
    this.surface.addEventListener("blur", () => lab.cursor !== null && lab.set({ cursor: null }));
  }

  drawStill(size) {
    // Ties are slow to draw, and most changes of setting leave them as they are.
    const look = lookOfTies(this.lab, this.camera, this.side);
    if (!look.every((each, i) => isUnchanged(each, this.#look[i])))
      drawTies(blank(this.layers[0], ...size), this.lab, this.camera, this.side);
    this.#look = look;
    drawMarks(blank(this.layers[2], ...size), this.lab, this.camera);
  }

  draw(size) {
    const pen = blank(this.layers[1], ...size);
    drawSamples(pen, this.lab, this.camera, this.side);
    drawNodes(pen, this.lab, this.camera, this.side);
  }

  describe() {
    fill(this.heading, heading(this.lab, this.side));
    this.hover(this.hovered);
  }

  hover(node, point) {
    this.hovered = node;
    this.tooltip.hidden = node === null;
    this.surface.style.cursor = node === null ? "" : "pointer";
    if (node === null) return;
    const lines = this.#facts(node).map((line) => h("div", {}, line));
    fill(this.tooltip, h("b", {}, this.lab.scene.names[node]), lines);
    if (!point) return;
    const flips = [
      point[0] > this.surface.clientWidth / 2,
      point[1] > this.surface.clientHeight / 2,
    ];
    const shift = flips.map(
      (flip, axis) => `calc(${point[axis]}px ${flip ? "- 100% -" : "+"} 14px)`,
    );
    this.tooltip.style.transform = `translate(${shift})`;
  }

  #facts(node) {
    const { scene, timeline } = this.lab;
    const run = timeline.believed.runs[this.side];
    const belief = run.belief[node * scene.states.length + run.truth];
    return [role(scene, node), `${measured(this.lab)}: ${percent(belief)}`];
  }

  #choose(node) {
    this.lab.side = this.side;
    useTool(this.lab, node);
  }

  #onKey(event) {
    const { lab } = this;
    const agents = lab.scene.names.length;
    const from = lab.cursor ?? lab.selected;
    const moves = {
      ArrowDown: (from ?? -1) + 1,
      ArrowUp: (from ?? 0) - 1 + agents,
      Home: 0,
      End: agents - 1,
    };
    if (event.key === "Enter" && from !== null) return this.#choose(from);
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    const cursor = moves[event.key] % agents;
    lab.set({ cursor });
    lab.emit("point", cursor);
    lab.emit("say", [fullName(lab.scene, cursor, "Agent"), ...this.#facts(cursor)].join(". "));
  }
}
