// The network card: tools, a panel for each rule, the legend and the diagnosis.
import { Camera } from "./camera.js";
import { diagnosis } from "./diagnosis.js";
import { h, iconButton } from "../base/dom.js";
import { legend } from "./legend.js";
import { Panel } from "./panel.js";
import { toolbar, toolHint } from "./tools.js";

// An agent who is looked for is shown at least this large.
const FOUND_RADIUS = 6;

export function stage(lab) {
  const camera = new Camera();
  let isStale = true;
  let drawnFor = [];
  let size = [0, 0];
  const moved = () => {
    isStale = true;
    lab.redraw();
  };
  const fit = () => {
    camera.frame(lab.scene);
    moved();
  };
  const panels = [0, 1].map((side) => new Panel(lab, camera, side, moved));
  const shown = () => panels.slice(0, lab.scene.runs.length);
  const hint = h("div.hint", { role: "status" });

  lab.on("scene", () => {
    panels[1].element.hidden = lab.scene.runs.length < 2;
    panels.forEach((panel) => (panel.hovered = null));
    if (lab.scene.isRearranged) fit();
  });
  const show = (radius) => (node) => {
    camera.show(node, radius * lab.palette.unit);
    moved();
  };
  lab.on("point", show(0));
  lab.on("find", show(FOUND_RADIUS));
  lab.on("view", () => {
    hint.textContent = toolHint(lab);
    const now = [lab.scene, lab.scene?.ties, lab.palette, lab.selected, lab.cursor, lab.tieFrom];
    if (now.some((each, i) => each !== drawnFor[i])) moved();
    drawnFor = now;
  });
  lab.on("frame view", () => lab.scene && shown().forEach((panel) => panel.describe()));
  lab.on("draw", () => {
    if (isStale) {
      size = [panels[0].surface.clientWidth, panels[0].surface.clientHeight];
      camera.project(lab.scene, ...size, lab.palette.unit);
      shown().forEach((panel) => panel.drawStill(size));
      isStale = false;
    }
    shown().forEach((panel) => panel.draw(size));
  });
  new ResizeObserver(moved).observe(panels[0].surface);

  const fitButton = iconButton("fit", "Fit the network", fit);
  const element = h(
    "section.stage.card",
    {},
    lab.isLive && toolbar(lab),
    h(
      "div.panels",
      {},
      panels.map((panel) => panel.element),
      fitButton,
    ),
    h("div.key", {}, hint, legend(lab), diagnosis(lab)),
  );
  return { element, camera };
}
