// One agent's round as a table with a column for each state: equation 3, term by term.
import { fill, h } from "../base/dom.js";
import { count, decimal, percent, raised, small } from "../base/format.js";
import { stateColour } from "../base/palette.js";

const MOST_ROWS = 40;

export function role(scene, node) {
  if (scene.stubborn[node] >= 0)
    return `Stubborn: always says ${scene.states[scene.stubborn[node]]}`;
  if (!scene.expert[node]) return "Her signals tell her nothing";
  const spotted = scene.states.filter(
    (_, state) => scene.outlook.rules_out[node * scene.states.length + state],
  );
  return `Expert: can rule out ${spotted.join(", ")}`;
}

export function inspector(lab) {
  const element = h("div.inspector");
  lab.on("frame view", () => {
    if (!lab.scene || lab.tab !== "agent") return;
    if (lab.selected === null)
      fill(element, h("p.empty", {}, "Click an agent to see how she forms her belief."));
    else fill(element, describe(lab, lab.selected));
  });
  return element;
}

function describe(lab, node) {
  const { scene, timeline } = lab;
  const side = Math.min(lab.side ?? 0, scene.runs.length - 1);
  const [rule, run] = [scene.runs[side], timeline.frame.runs[side]];
  const states = scene.states.length;
  const of = (values, agent) => [...values.subarray(agent * states, (agent + 1) * states)];

  const cell = (text, share, state) =>
    h("td", { style: `--share: ${100 * share}%; --state: ${stateColour(lab, state)}` }, text);
  const row = (tag, label, weight, values, write, total = 1) =>
    h(
      tag,
      {},
      h("th", { title: label }, label),
      h("td.weight", {}, weight),
      values.map((value, state) => cell(write(value), value / total, state)),
    );
  const step = (text) => h("tr.step", {}, h("th", { colspan: states + 2 }, text));

  const neighbour = (tie) => {
    const [speaker, weight] = [scene.ties.speakers[tie], small(scene.ties.weights[tie])];
    const name = scene.short_names ? `agent ${scene.names[speaker]}` : scene.names[speaker];
    if (!rule.samples) return row("tr.neighbour", name, weight, of(run.belief, speaker), percent);
    const counts = of(run.heard, speaker);
    const total = counts.reduce((sum, each) => sum + each);
    return row("tr.neighbour", name, weight, counts, (each) => raised(count(each, true)), total);
  };
  const ties = [];
  scene.ties.listeners.forEach((listener, tie) => listener === node && ties.push(tie));

  const heads = scene.states.map((name, state) =>
    h(
      "th",
      { style: `--state: ${stateColour(lab, state)}`, title: name },
      state === run.truth ? `${name} ✓` : name,
    ),
  );
  const drawn = run.action[node];
  const isCounting = rule.name === "belief-samples";
  const otherwise =
    scene.stubborn[node] >= 0
      ? "She ignores all of it"
      : !isCounting && `By the rule “${rule.title}”`;
  const heard = isCounting
    ? `What her ${count(ties.length)} neighbour${ties.length > 1 ? "s" : ""} said before, counted from 1`
    : rule.samples
      ? "Her neighbours’ counts (this rule hears only the latest)"
      : "Her neighbours’ beliefs";
  return [
    h(
      "h3",
      {},
      scene.short_names ? `Agent ${scene.names[node]}` : scene.names[node],
      h("span", {}, role(scene, node)),
    ),
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, h("th"), h("th.weight", {}, "weight"), heads)),
      h(
        "tbody",
        {},
        step(
          scene.likelihood.spread[node]
            ? "Her signal is Gaussian"
            : "Her likelihood: the chance of each signal",
        ),
        likelihoodRows(scene, run, node, row),
        row(
          "tr.private",
          "private belief",
          decimal(scene.self_confidence[node]),
          of(run.private, node),
          percent,
        ),
        step(ties.length ? heard : "She listens to nobody"),
        ties.slice(0, MOST_ROWS).map(neighbour),
        ties.length > MOST_ROWS && step(`and ${count(ties.length - MOST_ROWS)} more`),
      ),
      h(
        "tfoot",
        {},
        step(otherwise || equation()),
        row("tr.belief", "her belief", "", of(run.belief, node), percent),
        h(
          "tr.sample",
          {},
          h("th", { colspan: 2 }, "sample she drew"),
          scene.states.map((name, state) =>
            h(
              "td",
              {},
              state === drawn && h("b", { style: `--state: ${stateColour(lab, state)}` }, name),
            ),
          ),
        ),
      ),
    ),
  ];
}

function equation() {
  const power = () => h("sup", {}, "weight");
  return ["belief ∝ private", power(), " × each count", power(), " (eq. 3)"];
}

function likelihoodRows({ likelihood, states }, run, node, row) {
  const { table, first, size, spread } = likelihood;
  const entries = (signal) => [
    ...table.subarray((first[node] + signal) * states.length).subarray(0, states.length),
  ];
  const seen = run.round ? run.signal[node] : null;
  if (spread[node]) {
    const label = seen === null ? "mean" : `saw ${decimal(seen)}; mean`;
    return row("tr.seen", label, `±${decimal(spread[node])}`, entries(0), decimal, Infinity);
  }
  const signals = Array.from({ length: size[node] }, (_, signal) => signal);
  return signals
    .filter((signal) => signal < MOST_ROWS || signal === seen)
    .map((signal) =>
      row(
        signal === seen ? "tr.seen" : "tr.unseen",
        `signal ${signal}`,
        signal === seen ? "◀ seen" : "",
        entries(signal),
        percent,
      ),
    );
}
