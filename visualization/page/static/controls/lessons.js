// The row of lessons, and the words above the network.
import { choice, fill, h } from "../base/dom.js";

// `settings` differ from the lesson's own when they come from a link.
export async function openLesson(lab, number, settings = {}, view = {}) {
  const lesson = lab.catalogue.lessons[number];
  if (!lesson) return false;
  const shown = { ...lesson.view, ...view, lesson: number, tool: "inspect", side: 0 };
  return lab.play({ ...lesson.settings, ...settings }, shown);
}

export function lessonRow(lab) {
  const options = lab.catalogue.lessons.map(({ name, title }, key) => ({
    key,
    title: `${title} (${key})`,
    label: [key > 0 && h("i", {}, String(key)), h("span", {}, name)],
  }));
  return choice(lab, "nav.lessons", "lesson", options, (number) => openLesson(lab, number));
}

export function story(lab) {
  const element = h("section.story");
  const isInForce = (changes) =>
    Object.entries(changes).every(
      ([key, value]) => JSON.stringify(lab.settings[key]) === JSON.stringify(value),
    );
  const variant = ({ label, changes }) => {
    return h(
      "button",
      { onclick: () => lab.play(changes), "aria-pressed": String(isInForce(changes)) },
      label,
    );
  };
  const reseed = () =>
    h("button", { onclick: () => lab.play({ seed: lab.settings.seed + 1 }) }, "Another seed");

  let told = null;
  const tell = () => {
    if (!lab.scene) return;
    const { title, text, question, variants } = lab.catalogue.lessons[(told = lab.lesson)];
    const hadFocus = [...element.querySelectorAll("button")].indexOf(document.activeElement);
    fill(
      element,
      h("h2", {}, title),
      variants.length > 0 && h("div.segments", { role: "group" }, variants.map(variant)),
      question && h("div.segments", {}, reseed()),
      h("p.text", {}, text),
      question && h("p.question", {}, h("b", {}, "Ask the class"), question),
    );
    element.querySelectorAll("button")[hadFocus]?.focus();
  };
  lab.on("settings", tell);
  lab.on("view", () => told !== lab.lesson && tell());
  return element;
}
