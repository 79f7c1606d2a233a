// The tools beside the network, and what a tap does with each.
import { choice, h, icon } from "../base/dom.js";

const TOOLS = [
  ["inspect", "Inspect", "Click an agent to see how she forms her belief"],
  ["tie", "Tie", "Click two agents to make them listen to each other"],
  ["listen", "One-way", "Click the listener, then the agent she listens to"],
  ["cut", "Cut", "Click a tie to cut it"],
  ["expert", "Expert", "Click an agent to make or unmake an expert"],
  ["stubborn", "Stubborn", "Click an agent to fix her on a state; again for the next state"],
];

export function toolbar(lab) {
  const options = TOOLS.map(([key, name, title]) => ({
    key,
    title,
    label: [icon(key), h("span", {}, name)],
  }));
  return choice(lab, "div.tools", "tool", options, (tool) => lab.set({ tool, tieFrom: null }));
}

export const toolHint = ({ tool }) =>
  tool === "inspect" ? "" : TOOLS.find(([key]) => key === tool)[2];

export function useTool(lab, node, tie) {
  const { tool, tieFrom, scene, settings } = lab;
  if (tool === "inspect") {
    lab.set(node === null ? { selected: null } : { selected: node, tab: "agent" });
  } else if (tool === "cut" && tie) {
    setTies(lab, [tie, [tie[1], tie[0]]], false);
  } else if (node === null || node === tieFrom || tool === "cut") {
    lab.set({ tieFrom: null });
  } else if (tool === "expert") {
    const isExpert = settings.made_expert[node] ?? scene.expert[node];
    lab.change({ made_expert: { ...settings.made_expert, [node]: !isExpert } });
  } else if (tool === "stubborn") {
    lab.change({ made_stubborn: { ...settings.made_stubborn, [node]: nextStance(lab, node) } });
  } else if (tieFrom === null) {
    lab.set({ tieFrom: node });
  } else {
    setTies(
      lab,
      [
        [tieFrom, node],
        [node, tieFrom],
      ].slice(0, tool === "tie" ? 2 : 1),
      true,
    );
  }
}

function setTies(lab, pairs, present) {
  const kept = lab.settings.ties.filter(([a, b]) => !pairs.some(([c, d]) => a === c && b === d));
  lab.set({ tieFrom: null });
  lab.change({ ties: [...kept, ...pairs.map((pair) => [...pair, present])] });
}

// Each wrong state in turn, then the truth, then an open mind again (-1).
function nextStance({ scene, settings }, node) {
  const truth = settings.true_state;
  const held = settings.made_stubborn[node] ?? scene.stubborn[node];
  return held === truth ? -1 : ((held < 0 ? truth : held) + 1) % scene.states.length;
}
