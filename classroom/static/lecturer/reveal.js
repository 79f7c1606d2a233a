// After a game: the truth, the class beside the paper's rule, the scores and the data.

import { fill, h } from "../dom.js";
import { stateTag } from "../shared.js";
import { chart } from "./chart.js";
import { dialog } from "./dialog.js";
import { playersButton } from "./players.js";

// The first two are the replay's colours for its two sides.
const [BLUE, PINK, GREY] = ["#0072b2", "#b8538c", "#6b7783"];
const PARAMETERS =
  "self-confidence: the weight on own clues · sharpness: 1 is sampling, more favours the best guess";

export function reveal(desk) {
  const { question, states, round } = desk.view;
  const [truth, curves, scores] = ["h1", "div.chart", "ol.scores"].map((it) => h(it));
  const conclusion = h("p.conclusion", {}, "Fitting the rules to the class's answers…");
  const replay = h("iframe.replay", {
    title: "Replay",
    sandbox: "allow-scripts allow-downloads",
    onload: () => replay.contentWindow.focus(),
  });
  const load = (name, form, use) =>
    desk
      .fetch(name)
      .then((reply) => reply[form]())
      .then(use, (error) => desk.complain(error.message));

  const summarise = ({ shares, hasPeople, ...summary }) => {
    fill(truth, question, " ", stateTag(states, summary.truth));
    fill(
      curves,
      chart([
        { label: hasPeople ? "The class" : "The bots", colour: BLUE, values: shares.class },
        { label: "Paper's rule", colour: PINK, values: shares.rule },
        { label: "Clues alone", colour: GREY, values: shares.alone },
      ]),
    );
    const line = ({ place, name, seat, points }) =>
      h(
        "li",
        {},
        h("span.muted", {}, String(place)),
        h("span", {}, h("bdi", {}, name), h("small.muted", {}, ` no. ${seat}`)),
        h("b", {}, String(points)),
      );
    fill(scores, summary.scores.map(line));
  };
  desk.watch(
    (view) => view.players.map((it) => it.name),
    () => load("summary.json", "json", summarise),
  );
  load("fit.json", "json", (fit) => {
    const key = Object.entries(fit.rules).map(([name, meaning]) => `${name}: ${meaning}`);
    const keys = [key.join(" · "), ...(/self-confidence|sharpness/.test(fit.conclusion) ? [PARAMETERS] : [])];
    fill(conclusion, fit.conclusion, keys.map((it) => h("small.muted", {}, it)));
  });

  const results = h(
    "div.results",
    {},
    h(
      "section.card",
      {},
      h("h2", {}, "Right answers, round by round"),
      h(
        "small.muted",
        {},
        "The other two lines are simulated agents who get the same clues, and answer with a sample of their belief.",
      ),
      curves,
      conclusion,
    ),
    h("section.card", {}, h("h2", {}, `Points out of ${round}`), scores),
  );
  const tabs = ["Results", "Replay"].map((name, i) => h("button", { onclick: () => turnTo(i) }, name));
  const turnTo = (shown) => {
    tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", i === shown));
    [results.hidden, replay.hidden] = [shown !== 0, shown !== 1];
    if (shown === 1 && !replay.srcdoc) load("replay.html", "text", (it) => (replay.srcdoc = it));
    if (shown === 1) replay.contentWindow.focus();
  };
  turnTo(0);

  const download = (name, label) => {
    const save = (blob) =>
      h("a", { href: URL.createObjectURL(blob), download: `game-${desk.view.game}-${name}` }).click();
    return h("button", { onclick: () => load(name, "blob", save) }, label);
  };
  return [
    h("header.verdict", {}, truth, h("div.row", {}, tabs)),
    results,
    replay,
    h(
      "footer",
      {},
      h("button.primary", { onclick: () => desk.command("to_lobby") }, "Another game"),
      h("span.gap"),
      dialog(
        "Download",
        download("rounds.csv", "The rounds, by seat number (CSV)"),
        download("rounds-with-nicknames.csv", "The rounds, with nicknames (CSV)"),
        download("scenario.toml", "The network and the clues' probabilities (scenario)"),
        download("replay.html", "The replay (web page)"),
        h("p.muted", {}, "belief-samples fit reads the rounds together with the scenario."),
      ),
      playersButton(desk),
    ),
  ];
}
