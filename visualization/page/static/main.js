// Puts the page together and keeps it moving: as a widget, or as a saved page with a recording.
import { choice, fill, h } from "./base/dom.js";
import { followAgentLinks } from "./base/names.js";
import { looks } from "./base/theme.js";
import { charts } from "./charts/charts.js";
import { finder } from "./controls/finder.js";
import { followKeys } from "./controls/keys.js";
import { lessonRow, openLesson, story } from "./controls/lessons.js";
import { notices } from "./controls/notices.js";
import { sandbox } from "./controls/sandbox.js";
import { transport } from "./controls/transport.js";
import { AddressHistory, historyButtons, ListHistory } from "./document/history.js";
import { shareMenu } from "./downloads/share.js";
import { inspector } from "./network/inspector.js";
import { stage } from "./network/stage.js";
import { Connection } from "./run/connection.js";
import { Lab } from "./run/lab.js";
import { Recording } from "./run/recording.js";
import { previewDialog } from "./uploads/preview.js";

const TABS = [
  { key: "charts", label: "Charts" },
  { key: "sandbox", label: "Sandbox" },
  { key: "agent", label: "Agent" },
];

function aside(lab) {
  const tabs = TABS.filter(({ key }) => lab.isLive || key !== "sandbox");
  return h(
    "aside.card",
    {},
    h("div.top", {}, choice(lab, "div.tabs", "Panels", "tab", tabs), finder(lab)),
    lab.isLive && sandbox(lab),
    inspector(lab),
    charts(lab),
  );
}

// `open` shows the first document. Nothing can be drawn before the view is on the screen.
function mount(lab, parent, { history, isWholePage, signal, open }) {
  // JupyterLab leaves keys alone inside an element with this attribute.
  const root = h("div.page", { tabindex: -1, "data-lm-suppress-shortcuts": true });
  parent.append(h(isWholePage ? "div.frame.whole" : "div.frame", {}, root));
  const { element: network, camera } = stage(lab);
  const header = h(
    "header",
    {},
    h("h1", {}, "Belief samples"),
    lab.isLive && lessonRow(lab),
    h(
      "div.actions",
      {},
      lab.isLive && historyButtons(lab, history),
      shareMenu(lab, camera, history instanceof AddressHistory),
      looks(lab, root, signal),
    ),
  );
  fill(root, header, story(lab), network, aside(lab), notices(lab, signal), transport(lab));
  if (lab.isLive) root.append(previewDialog(lab));
  lab.on("view", () => {
    if (!lab.scene) return;
    const { tab, taught, selected } = lab;
    const isInspecting = tab === "agent" && selected !== null;
    Object.assign(root.dataset, { ready: true, tab, isInspecting, spotlight: taught.spotlight });
  });
  root.addEventListener("pointerdown", (event) => lab.emit("press", event.target));
  followAgentLinks(lab, root);
  followKeys(lab, root, history, isWholePage ? document : root, signal);
  // For the browser's console, and for tests that must find a node on the canvas.
  Object.assign(root, { lab, camera });

  let isOpen = false;
  lab.on("theme", () => {
    if (!isOpen) open();
    isOpen = true;
  });
  animate(lab, signal);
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
  const [isWholePage, { signal }] = [model.get("whole_page"), life];
  const lab = new Lab(new Connection(model), model.get("catalogue"));
  const history = isWholePage ? new AddressHistory(lab, signal) : new ListHistory(lab);
  const open = () => (isWholePage ? history.follow() : openLesson(lab, 0));
  mount(lab, el, { history, isWholePage, signal, open });
  return () => {
    life.abort();
    lab.connection.close();
  };
}

function replay({ catalogue, opening, ...recorded }, parent) {
  const lab = new Lab(new Recording(recorded), catalogue);
  const [{ settings, view }] = catalogue.lessons;
  const tab = view.tab === "sandbox" ? "charts" : view.tab;
  const open = () => lab.open({ lesson: 0, settings, ...opening }, { view: { ...view, tab } });
  mount(lab, parent, { isWholePage: true, signal: new AbortController().signal, open });
}

export default { render, replay };
