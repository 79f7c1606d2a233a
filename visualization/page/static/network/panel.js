// One rule's picture of the network, under its headline figures.
import { blank, fill, h } from "../base/dom.js";
import { count, percent, raised } from "../base/format.js";
import { followGestures } from "./gestures.js";
import { role } from "./inspector.js";
import { drawMarks, drawNodes } from "./nodes.js";
import { runColour } from "../base/palette.js";
import { drawSamples, drawTies } from "./ties.js";
import { useTool } from "./tools.js";

export class Panel {
  // Only the middle layer is drawn on every frame.
  layers = [h("canvas.ties"), h("canvas.nodes"), h("canvas.marks")];
  tooltip = h("div.tooltip", { hidden: true });
  surface = h(
    "div.surface",
    { role: "img", "aria-label": "The network" },
    this.layers,
    this.tooltip,
  );
  heading = h("div.heading");
  element = h("div.panel", {}, this.heading, this.surface);
  hovered = null;

  constructor(lab, camera, side, moved) {
    Object.assign(this, { lab, camera, side });
    followGestures(this.surface, camera, {
      moved,
      dragNode: (node, position) => lab.scene.positions.set(position, 2 * node),
      hover: (node, point) => this.hover(node, point),
      tap: (node, point) => {
        lab.side = side;
        useTool(lab, node, lab.tool === "cut" && camera.routes.tieNear(point));
      },
    });
  }

  drawStill(size) {
    drawTies(blank(this.layers[0], ...size), this.lab, this.camera, this.side);
    drawMarks(blank(this.layers[2], ...size), this.lab, this.camera);
  }

  draw(size) {
    const pen = blank(this.layers[1], ...size);
    drawSamples(pen, this.lab, this.camera, this.side);
    drawNodes(pen, this.lab, this.camera, this.side);
  }

  describe() {
    const { scene, timeline, catalogue, lesson } = this.lab;
    const [rule, run] = [scene.runs[this.side], timeline.frame.runs[this.side]];
    const stopped = !rule.can_leap && run.round >= rule.last;
    const note = stopped ? raised(`Cannot leap: stays at round ${count(run.round)}`) : rule.sends;
    fill(
      this.heading,
      h(
        "div.rule",
        {},
        h("h3", { style: `color: ${runColour(this.lab, this.side)}` }, rule.title),
        h(stopped ? "p.stopped" : "p", {}, note),
      ),
      h(
        "div.score",
        {},
        h("b", {}, percent(run.mean)),
        run.truth === timeline.frame.truth
          ? h("p", {}, "mean belief", h("span", {}, " in the truth"))
          : h("p", {}, `in ${scene.states[run.truth]}, true then`),
      ),
      catalogue.lessons[lesson].shows_cost && h("p.cost", {}, this.#cost(rule, run)),
    );
    this.hover(this.hovered);
  }

  #cost(rule, run) {
    const runs = this.lab.timeline.frames.map((frame) => frame.runs[this.side]);
    const sure = runs.find(({ mean, round }) => mean >= 0.9 && round <= run.round);
    const bits = [h("b", {}, raised(count((sure ?? run).bits, true))), " bits"];
    const perRound = [
      h("b", {}, String(Number(rule.bits.toFixed(1)))),
      ` bit${rule.bits === 1 ? "" : "s"} a round · `,
    ];
    // Only recorded frames are searched, so the crossing lies at or before this one.
    return ["Each tie: ", perRound, sure ? ["90% within ", bits] : [bits, " so far"]];
  }

  hover(node, point) {
    const { scene, timeline } = this.lab;
    this.hovered = node;
    this.tooltip.hidden = node === null;
    this.surface.style.cursor = node === null ? "" : "pointer";
    if (node === null) return;
    const run = timeline.frame.runs[this.side];
    const belief = run.belief[node * scene.states.length + run.truth];
    const lines = [role(scene, node), `Belief in the truth: ${percent(belief)}`];
    fill(
      this.tooltip,
      h("b", {}, scene.names[node]),
      lines.map((line) => h("div", {}, line)),
    );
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
}
