// The words and figures above one rule's picture.
import { h } from "../base/dom.js";
import { count, percent, raised, slope } from "../base/format.js";
import { agentLink } from "../base/names.js";
import { runColour } from "../base/palette.js";

const figure = (tag, value, ...label) => h(tag, {}, h("b", {}, value), h("p", {}, label));

export function heading(lab, side) {
  const { scene, timeline, taught } = lab;
  const [rule, run] = [scene.runs[side], timeline.believed.runs[side]];
  const hasStopped = rule.stops_at !== null && run.round >= rule.stops_at;
  const note = hasStopped ? raised(`Cannot leap: stays at round ${count(run.round)}`) : rule.note;
  const score =
    run.truth === timeline.believed.truth
      ? [rule.score, h("span", {}, " in the truth")]
      : [`in ${scene.states[run.truth]}, true then`];
  return [
    h(
      "div.rule",
      {},
      h("h3", { style: `color: ${runColour(lab, side)}` }, rule.title),
      h(hasStopped ? "p.stopped" : "p", {}, note),
    ),
    h(
      "div.figures",
      {},
      taught.watched
        .filter((node) => node < scene.names.length)
        .map((node) => watched(lab, run, node)),
      figure("div.score", percent(run.mean), score),
    ),
    taught.spotlight === "cost" && cost(timeline, side, rule, run),
  ];
}

function watched(lab, run, node) {
  const { scene, taught } = lab;
  const forecast = taught.spotlight === "slopes" && !lab.isAnswerHidden;
  const exponent = forecast && scene.outlook.exponents?.[node];
  const belief = run.belief[node * scene.states.length + run.truth];
  if (exponent > 0) return figure("div.watched", slope(exponent), agentLink(lab, node), ", slope");
  return figure("div.watched", percent(belief), agentLink(lab, node));
}

function cost({ frames }, side, rule, run) {
  const runs = frames.map((frame) => frame.runs[side]);
  // Only recorded frames are searched, so the crossing lies at or before this one.
  const sure = runs.find(({ mean, round }) => mean >= 0.9 && round <= run.round);
  const perRound = Number((run.round ? run.bits / run.round : rule.bits).toFixed(1));
  return h(
    "div.cost",
    {},
    figure("div", String(perRound), `bit${perRound === 1 ? "" : "s"} a round`),
    figure(
      "div",
      raised(count((sure ?? run).bits, true)),
      `bits per edge ${sure ? "to reach 90%" : "so far"}`,
    ),
  );
}
