// Keyboard shortcuts.
import { openLesson } from "./lessons.js";
import { setSpeed, SPEEDS } from "./transport.js";

export function followKeys(lab, target, signal) {
  const { timeline } = lab;
  const nextSpeed = () =>
    SPEEDS[(SPEEDS.findIndex(({ key }) => key === lab.speed) + 1) % SPEEDS.length];
  const actions = {
    " ": () => timeline.toggle(),
    arrowright: () => timeline.step(),
    arrowleft: () => timeline.back(),
    r: () => lab.reset(),
    f: () => lab.flipTruth(),
    s: () => setSpeed(lab, nextSpeed().key),
    c: () => lab.set({ colouring: lab.colouring === "truth" ? "favourite" : "truth" }),
    escape: () => lab.set({ selected: null, tieFrom: null, tool: "inspect" }),
  };
  lab.catalogue.lessons.forEach((_, number) => (actions[number] = () => openLesson(lab, number)));

  // Space presses a button only for someone who reached it with Tab.
  let isTabbing = false;
  lab.on("press", () => (isTabbing = false));
  const onKey = (event) => {
    const key = event.key.toLowerCase();
    isTabbing ||= key === "tab";
    // A typed number is done with, so the keys are shortcuts again.
    if (key === "enter" && event.target.matches("input[type=number]"))
      event.target.closest(".bs-page").focus({ preventScroll: true });
    if (!lab.scene || !actions[key] || event.ctrlKey || event.metaKey || event.altKey) return;
    const owns = {
      "input[type=number]": key !== " ",
      select: isTabbing,
      ".bs-sandbox input[type=range]": key.startsWith("arrow"),
      "button, summary, input[type=file]": key === " " && isTabbing,
    };
    if (Object.entries(owns).some(([control, keeps]) => keeps && event.target.matches(control)))
      return;
    event.preventDefault();
    event.stopPropagation();
    actions[key]();
  };
  target.addEventListener("keydown", onKey, { signal });
}
