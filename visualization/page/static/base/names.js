// Agents' names, and what each is known for. A name on the page always leads to her.
import { h } from "./dom.js";

export const isNumbered = ({ names }, node) => /^\d+$/.test(names[node]);

export const fullName = (scene, node, word = "agent") =>
  isNumbered(scene, node) ? `${word} ${scene.names[node]}` : scene.names[node];

export const clipped = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

export const agentLink = (lab, node, label = fullName(lab.scene, node)) =>
  h("button.agent", { "data-agent": node, title: lab.scene.names[node] }, clipped(label, 40));

// A lesson's words, with a link wherever they speak of an agent by her number.
export const withLinks = (lab, text) =>
  text.split(/\b([Aa]gent \d+)\b/).map((part, i) => {
    const node = i % 2 ? lab.scene.names.indexOf(part.split(" ")[1]) : -1;
    return node < 0 ? part : agentLink(lab, node, part);
  });

// Readouts are rebuilt while the run plays, so a press counts at once, and is heard at the root.
export function followAgentLinks(lab, root) {
  const follow = ({ target }) => {
    if (target.dataset.agent) lab.find(Number(target.dataset.agent));
  };
  root.addEventListener("mousedown", follow);
  root.addEventListener("click", (event) => event.detail === 0 && follow(event));
}

export function role(scene, node) {
  if (scene.stubborn[node] >= 0)
    return `Stubborn: always says ${scene.states[scene.stubborn[node]]}`;
  if (!scene.expert[node]) return "Her signals tell her nothing";
  const spotted = scene.states.filter(
    (_, state) => scene.outlook.rules_out[node * scene.states.length + state],
  );
  return `Expert: can rule out ${spotted.join(", ")}`;
}
