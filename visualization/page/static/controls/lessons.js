// The row of lessons, the words above the network, and the walk from question to answer.
import { choice, fill, h } from "../base/dom.js";
import { withLinks } from "../base/names.js";
import { holds, same } from "../base/values.js";

export function openLesson(lab, lesson, phase) {
  const { settings, view, question, round } = lab.catalogue.lessons[lesson];
  const play = phase === "answer" || (!question && !round);
  const options = { view: { ...view, tool: "inspect", side: 0 }, play };
  return lab.open({ lesson, phase, settings, round }, options);
}

// A clicker's Page Down: question, run, answer, next lesson.
export function walkOn(lab) {
  const { timeline, phase, lesson, taught } = lab;
  if (!taught.question || phase === "answer") {
    if (lab.catalogue.lessons[lesson + 1]) openLesson(lab, lesson + 1);
  } else if (phase === "run") {
    lab.set({ phase: "answer" });
  } else if (timeline.inParts && timeline.destination < 1) {
    timeline.step();
  } else {
    if (!timeline.playing) timeline.toggle();
    lab.set({ phase: "run" });
  }
}

export function walkBack(lab) {
  const { timeline, phase, lesson, taught } = lab;
  if (phase === "answer" && taught.question) lab.set({ phase: "run" });
  else if (phase === "run" && taught.question) lab.reset();
  else if (timeline.inParts && timeline.index > 0) timeline.back();
  else if (lesson > 0) openLesson(lab, lesson - 1, "answer");
}

export function lessonRow(lab) {
  const options = lab.catalogue.lessons.map(({ name, title }, key) => ({
    key,
    title: `${title} (${key})`,
    label: [key > 0 && h("i", {}, String(key)), h("span", {}, name)],
  }));
  const open = (number) => openLesson(lab, number);
  return choice(lab, "nav.lessons", "Lessons", "lesson", options, open);
}

export function story(lab) {
  const element = h("section.story", { "aria-live": "polite" });
  const variant = ({ label, changes }) => {
    const isInForce = String(holds(lab.scene.settings, changes));
    const onclick = () => lab.change(changes, { play: lab.phase !== "question" });
    return h("button", { onclick, "aria-pressed": isInForce }, label);
  };
  const reseed = () => lab.change(({ seed }) => ({ seed: seed + 1 }), { play: true });
  const reveal = () => lab.set({ phase: lab.phase === "answer" ? "run" : "answer" });

  let told = [];
  lab.on("view", () => {
    if (!lab.scene) return;
    const { title, text, question, answer, variants } = lab.taught;
    const isAnswered = Boolean(answer) && lab.phase === "answer";
    // A screen reader reads all of it again whenever it is rebuilt.
    const inForce = variants.map(({ changes }) => holds(lab.scene.settings, changes));
    const telling = [lab.lesson, lab.scene.arrangement, isAnswered, inForce];
    if (same(told, telling)) return;
    told = telling;
    const hadFocus = [...element.querySelectorAll("button")].indexOf(document.activeElement);
    fill(
      element,
      h("h2", {}, title),
      h(
        "div.offers",
        {},
        variants.length > 0 && h("div.segments", { role: "group" }, variants.map(variant)),
        question && lab.isLive && h("button.plain", { onclick: reseed }, "Another seed"),
        answer &&
          h("button.plain", { onclick: reveal }, isAnswered ? "Hide answer" : "Show answer"),
      ),
      question && h("p.question", {}, withLinks(lab, question)),
      isAnswered ? h("p.text.answer", {}, h("b", {}, "Answer"), answer) : h("p.text", {}, text),
    );
    element.querySelectorAll("button")[hadFocus]?.focus();
  });
  return element;
}
