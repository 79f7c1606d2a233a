// Her own clues, and what her neighbours have said, in words and pictures.

import { h } from "../dom.js";
import { colour, counted, percent, stateTag } from "../shared.js";

const joined = (parts, word) => parts.flatMap((part, i) => (i ? [word, part] : [part]));
const card = (title, ...parts) => h("section.card", {}, h("h2", {}, title), parts);

// The states with the highest score.
const best = (scores) =>
  scores.flatMap((score, state) => (score > Math.max(...scores) - 1e-9 ? [state] : []));

function bar(counts, total) {
  const part = (count, state) =>
    count > 0 &&
    h("i", { style: `flex: ${count / total} 1 0; background: ${colour(state)}` }, String(count));
  return h("div.bar", {}, counts.map(part));
}

function pointer(states, favoured) {
  if (favoured.length === states.length) return "favours no answer";
  const tags = (chosen) => chosen.map((state) => stateTag(states, state));
  if (favoured.length <= 2) return ["points to ", ...joined(tags(favoured), " or ")];
  const others = [...states.keys()].filter((state) => !favoured.includes(state));
  return ["is evidence against ", ...joined(tags(others), " and ")];
}

export function clueCard({ clues, states, round }) {
  const odds = clues.prior?.map((chance, state) => `${states[state]} ${percent(chance)}`);
  const prior = odds && h("p.muted", {}, `Before any clue, you thought: ${odds.join(", ")}.`);
  const parts = clues.means ? reading(clues, states) : draws(clues, states, round);
  const none = [h("p.clue", {}, "You get no clues"), h("p.muted", {}, "Other players may get some.")];
  return card("Only you see this", parts ?? none, prior);
}

function draws({ chances, signal, tally }, states, round) {
  const favoured = tally.map((_, kind) => best(chances.map((row) => row[kind])));
  if (favoured.every((it) => it.length === states.length)) return null;
  const accuracy = chances[0][favoured.findIndex((it) => it[0] === 0)];
  const isSimple =
    tally.length === states.length &&
    new Set(favoured.map(String)).size === states.length &&
    favoured.every(([state, other], kind) => !other && chances[state][kind] === accuracy);
  if (isSimple) {
    const byState = states.map((_, state) => tally[favoured.findIndex(([it]) => it === state)]);
    const inWords = byState.map((count, state) => `${states[state]} ${count}`).join(", ");
    return [
      h("p.clue", {}, "New clue ", pointer(states, favoured[signal])),
      h("p.muted", {}, `Your clues are right ${percent(accuracy)} of the time.`),
      h("p", {}, `Clues so far: ${inWords}`),
      bar(byState, round),
    ];
  }
  const letter = (kind) => String.fromCharCode(65 + kind);
  const row = (head, cells, tag = "td") =>
    h("tr", {}, h("th", {}, head), ...cells.map((cell) => h(tag, {}, cell)));
  return [
    h("p.clue", {}, `Clue ${letter(signal)} `, pointer(states, favoured[signal])),
    h(
      "table",
      {},
      row("", tally.map((_, kind) => `Clue ${letter(kind)}`), "th"),
      row("Times seen", tally.map((count) => h("b", {}, String(count)))),
      chances.map((each, state) => row(["Probability if ", stateTag(states, state)], each.map(percent))),
    ),
  ];
}

function reading({ means, spread, signal, average }, states) {
  const nearest = best(means.map((mean) => -Math.abs(mean - signal) / spread));
  if (means.every((mean) => mean === means[0])) return null;
  const decimals = Math.max(0, Math.min(20, 1 - Math.floor(Math.log10(spread))));
  const shown = (value) => value.toFixed(decimals);
  const typical = means.map((mean, state) => `${shown(mean)} if ${states[state]}`).join(", ");
  return [
    h("p.clue", {}, `Reading ${shown(signal)} `, pointer(states, nearest)),
    h("p", {}, "Your average so far is ", h("b", {}, shown(average)), "."),
    h("p.muted", {}, `Expect about ${typical}; a typical error is ${shown(spread)}.`),
  ];
}

export function neighbourCard({ neighbours, rest, states, round }) {
  const number = neighbours.length + (rest?.number ?? 0);
  if (!number) return card("Neighbours", h("p.muted", {}, "You hear nobody in this game."));
  const title = `You hear ${counted(number, "neighbour")}`;
  if (round === 1) return card(title, h("p.muted", {}, "You will see their answers in round 2."));
  const row = ([seat, said, counts]) => [
    h("span.muted", {}, `No. ${seat}`),
    said === null ? h("span.muted", {}, "silent") : h("span", {}, stateTag(states, said)),
    bar(counts, round - 1),
  ];
  return card(
    title,
    h(
      "div.neighbours",
      {},
      ["", "Last round", "All rounds"].map((head) => h("small.muted", {}, head)),
      neighbours.map(row),
      rest && [
        h("span.muted.rest", {}, `${rest.number} more`),
        bar(rest.counts, rest.number * (round - 1)),
      ],
    ),
  );
}
