// The line under the network: who can learn, and who is slowest.
import { fill, h } from "../base/dom.js";
import { slope } from "../base/format.js";
import { agentLink } from "../base/names.js";

export function diagnosis(lab) {
  const element = h("p.diagnosis", { role: "status" });
  const write = (word) => {
    if (typeof word === "string") return word;
    return "agent" in word
      ? agentLink(lab, word.agent, lab.scene.names[word.agent])
      : slope(word.slope);
  };
  let shown;
  lab.on("outlook view", () => {
    if (!lab.scene) return;
    const { outlook, runs } = lab.scene;
    const wanted = lab.isAnswerHidden ? null : outlook;
    if (wanted === shown) return;
    shown = wanted;
    element.hidden = !outlook.verdict;
    if (!wanted?.verdict) return fill(element, "The forecast appears with the answer.");
    const { verdict, more, is_sound: isSound, side } = outlook;
    const tag = isSound === null ? "b" : isSound ? "b.sound" : "b.unsound";
    const about = runs.length > 1 && `${runs[side].title} · `;
    fill(element, about, h(tag, {}, verdict.map(write)), " ", more.map(write));
  });
  return element;
}
