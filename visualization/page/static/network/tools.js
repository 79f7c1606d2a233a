// The tools beside the network, and what choosing an agent or a tie does with each.
import { choice, h, icon } from "../base/dom.js";
import { fullName } from "../base/names.js";

export const TOOLS = [
  ["inspect", "i", "Inspect", "Choose an agent to see how she forms her belief"],
  ["tie", "t", "Tie", "Choose two agents, who will listen to each other"],
  ["listen", "o", "One-way", "Choose the listener, then the agent she listens to"],
  ["cut", "x", "Cut", "Choose an edge, or the agents at its two ends"],
  ["expert", "e", "Expert", "Choose an agent to make or unmake an expert"],
  ["stubborn", "b", "Stubborn", "Choose an agent to fix her on a state; again for the next state"],
].map(([key, letter, name, hint]) => ({ key, letter, name, hint }));

export const chooseTool = (lab, tool) => lab.set({ tool, tieFrom: null });

export function toolbar(lab) {
  const options = TOOLS.map(({ key, letter, name, hint }) => ({
    key,
    title: `${hint} (${letter.toUpperCase()})`,
    label: [icon(key), h("span", {}, name)],
  }));
  return choice(lab, "div.tools", "Tools", "tool", options, (tool) => chooseTool(lab, tool));
}

export function toolHint({ tool, tieFrom, scene }) {
  if (tieFrom !== null) return `From ${fullName(scene, tieFrom)}: now choose the other agent`;
  return tool === "inspect" ? "" : TOOLS.find(({ key }) => key === tool).hint;
}

export function useTool(lab, node) {
  const { tool, tieFrom } = lab;
  if (tool === "inspect")
    lab.set(node === null ? { selected: null } : { selected: node, tab: "agent" });
  else if (node === null || node === tieFrom) lab.set({ tieFrom: null });
  else if (tool === "expert") edit(lab, "expert", node, (isExpert) => !isExpert);
  else if (tool === "stubborn") edit(lab, "stubborn", node, (held) => nextStance(lab.scene, held));
  else if (tieFrom === null) lab.set({ tieFrom: node });
  else useOnPair(lab, tieFrom, node);
}

export async function useOnPair(lab, one, other) {
  const { tool, scene } = lab;
  const pairs = [[one, other], ...(tool === "listen" ? [] : [[other, one]])];
  const exists = ([from, to]) =>
    scene.ties.listeners.some(
      (listener, tie) => listener === from && scene.ties.speakers[tie] === to,
    );
  const both = `${fullName(scene, one, "Agent")} and ${fullName(scene, other)}`;
  const isWanted = tool !== "cut";
  lab.set({ tieFrom: null });
  if (pairs.every((pair) => exists(pair) === isWanted))
    return lab.notify(`${both} ${isWanted ? "already have that tie" : "have no tie"}.`, "passing");
  const edits = pairs.map((pair) => [...pair, isWanted]);
  if (await lab.change(({ ties }) => ({ ties: [...ties, ...edits] })))
    lab.emit("say", `${both} are ${isWanted ? "tied" : "no longer tied"}.`);
}

// An agent who is put back as she was has no edit, and so gets her own likelihood again.
function edit(lab, trait, node, next) {
  lab.change((settings) => {
    const made = { ...settings[`made_${trait}`], [node]: next(lab.scene[trait][node]) };
    if (Number(made[node]) === lab.scene.unedited[trait][node]) delete made[node];
    return { [`made_${trait}`]: made };
  });
}

// Each wrong state in turn, then the truth, then an open mind again (-1).
function nextStance({ settings: { true_state: truth }, states }, held) {
  return held === truth ? -1 : ((held < 0 ? truth : held) + 1) % states.length;
}
