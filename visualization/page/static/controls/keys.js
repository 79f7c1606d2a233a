// Keyboard shortcuts.
import { chooseTool, TOOLS } from "../network/tools.js";
import { openLesson, walkBack, walkOn } from "./lessons.js";
import { SPEEDS } from "./transport.js";

function shortcuts(lab, root, history) {
  const { timeline } = lab;
  const nextSpeed = () =>
    SPEEDS[(SPEEDS.findIndex(({ key }) => key === lab.speed) + 1) % SPEEDS.length];
  const playing = {
    " ": () => timeline.toggle(),
    arrowright: () => timeline.step(),
    arrowleft: () => timeline.back(),
    pagedown: () => walkOn(lab),
    pageup: () => walkBack(lab),
    r: () => lab.reset(),
    s: () => lab.set({ speed: nextSpeed().key }),
    c: () => lab.set({ colouring: lab.colouring === "truth" ? "favourite" : "truth" }),
    p: () => lab.set({ isPresenting: !lab.isPresenting }),
    n: () => root.querySelector(".bs-panel .bs-surface").focus(),
    "/": () => lab.emit("search"),
    escape() {
      lab.set({ selected: null, tieFrom: null, tool: "inspect" });
      lab.emit("press", root);
      root.focus({ preventScroll: true });
    },
  };
  if (!lab.isLive) return playing;
  return {
    ...playing,
    ...lab.catalogue.lessons.map((_, number) => () => openLesson(lab, number)),
    ...Object.fromEntries(TOOLS.map(({ key, letter }) => [letter, () => chooseTool(lab, key)])),
    f: () => lab.flipTruth(),
    "ctrl+z": () => history.go(-1),
    "ctrl+shift+z": () => history.go(1),
    "ctrl+y": () => history.go(1),
  };
}

export function followKeys(lab, root, history, target, signal) {
  const actions = shortcuts(lab, root, history);
  // A menu that was reached with the mouse leaves the keys to the page.
  let isTabbing = false;
  lab.on("press", () => (isTabbing = false));
  const isKeptBy = (control, key) => {
    if (control.closest("dialog")) return true;
    if ([" ", "escape", "pagedown", "pageup"].includes(key))
      return key === " " && control.matches("input[type=search]");
    if (control.matches("input:is([type=number], [type=search])")) return true;
    if (control.matches("select")) return isTabbing && !key.startsWith("ctrl");
    return control.matches(".bs-sandbox input[type=range]") && key.startsWith("arrow");
  };

  const onKey = (event) => {
    const held = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "";
    const key = held + event.key?.toLowerCase();
    isTabbing ||= key === "tab";
    // A typed number is done with, so the keys are shortcuts again.
    if (key === "enter" && event.target.matches(".bs-sandbox input[type=number]"))
      root.focus({ preventScroll: true });
    if (!lab.scene || !Object.hasOwn(actions, key) || event.altKey) return;
    if (isKeptBy(event.target, key)) return;
    event.preventDefault();
    event.stopPropagation();
    // Space must not also press the button that has the focus, which happens on its way up.
    if (event.type === "keydown") lab.soon(() => void actions[key]());
  };
  target.addEventListener("keydown", onKey, { signal });
  target.addEventListener("keyup", (event) => event.key === " " && onKey(event), { signal });
}
