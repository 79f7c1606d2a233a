// The line under the network: who can learn, and who is slowest.
import { fill, h } from "../base/dom.js";
import { UNEDITED } from "../run/lab.js";

// It would answer the lesson's question before the class has voted. An edit asks for it at once.
function isHeldBack({ catalogue, lesson, scene, timeline }) {
  const { holds_forecast: holds, settings } = catalogue.lessons[lesson];
  const isAsSet = (key) => JSON.stringify(scene.settings[key]) === JSON.stringify(settings[key]);
  return holds && timeline.frame.round === 0 && Object.keys(UNEDITED).every(isAsSet);
}

export function diagnosis(lab) {
  const element = h("p.diagnosis");
  let shown;
  lab.on("outlook frame", () => {
    const { outlook, runs } = lab.scene;
    const wanted = isHeldBack(lab) ? null : outlook;
    if (wanted === shown) return;
    shown = wanted;
    if (!wanted) return fill(element, "Vote first: the forecast appears when the run starts.");
    const { verdict, sentences, is_sound: isSound, side } = outlook;
    const tag = isSound === null ? "b" : isSound ? "b.sound" : "b.unsound";
    const about = runs.length > 1 && `${runs[side].title} · `;
    fill(element, about, h(tag, {}, verdict), ` ${sentences.join(" ")}`);
  });
  return element;
}
