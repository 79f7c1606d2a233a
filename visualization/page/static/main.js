// Puts the page together and keeps it moving.
import { charts } from "./charts/charts.js";
import { Connection } from "./run/connection.js";
import { choice, fill, h } from "./base/dom.js";
import { inspector } from "./network/inspector.js";
import { followKeys } from "./controls/keys.js";
import { Lab } from "./run/lab.js";
import { lessonRow, openLesson, story } from "./controls/lessons.js";
import { followLink, keepAddress } from "./controls/link.js";
import { notices } from "./controls/notices.js";
import { sandbox } from "./controls/sandbox.js";
import { shareMenu } from "./downloads/share.js";
import { stage } from "./network/stage.js";
import { themeButton } from "./base/theme.js";
import { transport } from "./controls/transport.js";

const TABS = [
  { key: "charts", label: "Charts" },
  { key: "sandbox", label: "Sandbox" },
  { key: "agent", label: "Agent" },
];

function build(lab, root, isWholePage, signal) {
  const network = stage(lab);
  const aside = h(
    "aside.card",
    {},
    choice(lab, "div.tabs", "tab", TABS),
    sandbox(lab),
    inspector(lab),
    charts(lab),
  );
  lab.on("view", () => (aside.dataset.tab = lab.tab));
  lab.on("scene", () => (root.dataset.ready = true));
  network.element.append(notices(lab, signal));
  fill(
    root,
    h(
      "header",
      {},
      h("h1", {}, "Belief samples"),
      lessonRow(lab),
      shareMenu(lab, network, isWholePage),
      themeButton(lab, root, signal),
    ),
    story(lab),
    network.element,
    transport(lab),
    aside,
  );
  root.addEventListener("pointerdown", (event) => lab.emit("press", event.target));
  followKeys(lab, isWholePage ? document : root, signal);
  return network;
}

function animate(lab, signal) {
  let before = performance.now();
  const onFrame = (now) => {
    if (signal.aborted) return;
    requestAnimationFrame(onFrame);
    if (lab.scene && lab.palette) lab.tick(Math.max(0, Math.min(0.25, (now - before) / 1000)));
    before = now;
  };
  requestAnimationFrame(onFrame);
}

function render({ model, el }) {
  const life = new AbortController();
  const isWholePage = model.get("whole_page");
  const connection = new Connection(model);
  const lab = new Lab(connection, model.get("catalogue"));
  // JupyterLab leaves keys alone inside an element with this attribute.
  const root = h("div.page", { tabindex: -1, "data-lm-suppress-shortcuts": true });
  el.append(h(isWholePage ? "div.frame.whole" : "div.frame", {}, root));
  // For the browser's console, and for tests that must find a node on the canvas.
  Object.assign(root, { lab, camera: build(lab, root, isWholePage, life.signal).camera });

  // Nothing can be drawn before the view is on the screen and its colours are known.
  let isOpen = false;
  lab.on("theme", () => {
    if (isOpen) return;
    isOpen = true;
    if (isWholePage) followLink(lab);
    else openLesson(lab, 0);
  });
  if (isWholePage) keepAddress(lab, life.signal);
  animate(lab, life.signal);
  return () => {
    life.abort();
    connection.close();
  };
}

export default { render };
