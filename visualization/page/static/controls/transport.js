// Play, step and reset, the speed, the scrubber and the round counter.
import { decadesShown, decadeTicks } from "../charts/plot.js";
import { choice, fill, h, icon, iconButton } from "../base/dom.js";
import { count, powerOfTen, raised } from "../base/format.js";
import { decade } from "../run/timeline.js";

export const SPEEDS = [
  { key: "slow", label: "Slow", title: "One round at a time, with the samples on their way (S)" },
  { key: "steady", label: "Steady", title: "Eight rounds a second (S)" },
  { key: "glide", label: "Glide", title: "Ten times as many rounds every two seconds (S)" },
];

export function transport(lab) {
  const { timeline } = lab;
  const play = h("button.round.play", {
    onclick: () => lab.soon(() => timeline.toggle()),
    title: "Play or pause (Space)",
  });
  const [round, manner, truth] = [h("b"), h("span.manner"), h("b")];

  lab.on("play", () => {
    fill(play, icon(timeline.playing ? "pause" : "play"));
    play.setAttribute("aria-label", timeline.playing ? "Pause" : "Play");
  });
  lab.on("frame", () => {
    const { frame } = timeline;
    const leaped = frame.runs.some((run) => run.leaped);
    fill(round, raised(count(frame.round)));
    round.classList.toggle("bs-long", round.textContent.length > 11);
    const exact = lab.scene.outlook.verdict ? "every round exact" : "as recorded";
    manner.textContent = leaped ? "leaping: approximate" : exact;
    manner.classList.toggle("bs-leaping", leaped);
    truth.textContent = lab.scene.states[frame.truth];
  });

  return h(
    "footer.transport",
    {},
    h(
      "div.buttons",
      {},
      iconButton("reset", "Reset", () => lab.reset(), "R"),
      play,
      iconButton("step", "One round", () => lab.soon(() => timeline.step()), "→"),
    ),
    h("div.clock", {}, h("div", {}, "Round ", round), manner),
    scrubber(lab),
    choice(lab, "div.segments", "Speed", "speed", SPEEDS),
    h(
      "button.flip",
      {
        onclick: () => lab.flipTruth(),
        disabled: !lab.isLive,
        "aria-label": lab.isLive && "Flip the truth",
        title: lab.isLive && "Flip the true state at this round (F)",
      },
      "Truth ",
      truth,
      lab.isLive && icon("flip"),
    ),
  );
}

function scrubber(lab) {
  const { timeline } = lab;
  const start = decade(0);
  const ticks = h("div.ticks");
  let [decades, held] = [null, false];
  const input = h("input", {
    type: "range",
    min: start,
    step: "any",
    "aria-label": "Round",
    oninput: () => timeline.seek(Number(input.value)),
    onpointerdown: () => (held = true),
    onpointerup: () => (held = false),
    onpointercancel: () => (held = false),
  });
  const share = (position) => `${(100 * (position - start)) / (decades - start)}%`;

  lab.on("theme", () => (decades = null));
  lab.on("draw", () => {
    if (!held && decades !== decadesShown(timeline)) {
      input.max = decades = decadesShown(timeline);
      const label = (tick) =>
        h("span", { style: `left: ${share(tick)}` }, raised(powerOfTen(tick)));
      fill(ticks, decadeTicks(decades, ticks.clientWidth / lab.palette.pixels(15)).map(label));
    }
    if (!held) input.value = timeline.position;
    input.ariaValueText = `Round ${timeline.frame.round}`;
    input.style.setProperty("--now", share(timeline.position));
    input.style.setProperty("--played", share(decade(timeline.head.round)));
  });
  return h("div.scrubber", {}, input, ticks);
}
