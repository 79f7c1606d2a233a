// During a game and just after it. Nothing here depends on a signal or an answer.

import { fill, h } from "../dom.js";
import { counted, Countdown, stateTag } from "../shared.js";
import { door, helpButton, lockButton } from "./door.js";
import { playersButton } from "./players.js";

const countdown = new Countdown();

function question({ question, states }) {
  const tags = states.map((_, state) => stateTag(states, state));
  return h("p.question", {}, question, tags);
}

export function playing(desk) {
  const [title, turnout, others, filled] = ["h1", "p.lead", "p.muted", "i"].map((it) => h(it));
  const pause = h("button", {
    onclick: () => desk.command("pause", { paused: desk.view.phase === "playing" }),
  });
  desk.watch(
    ({ players, entrances, ...rest }) => rest,
    (view) => {
      const { round, rounds, answered, awaited, bots, standing } = view;
      const isPaused = view.phase === "paused";
      countdown.set(view);
      fill(title, `Round ${round} of ${rounds}`);
      fill(pause, isPaused ? "Continue" : "Pause");
      pause.className = isPaused ? "bs-primary" : "";
      const total = answered + awaited;
      filled.style.width = `${(100 * answered) / Math.max(1, total)}%`;
      const count = total ? `${answered} of ${total} answered` : "No player needs to answer";
      fill(turnout, isPaused && h("b.caution", {}, "Paused. "), count);
      fill(
        others,
        bots > 0 && `Bots fill ${counted(bots, "seat")}. `,
        standing > 0 && `Waiting for a seat: ${standing}.`,
      );
    },
  );
  const close = () => desk.command("close_round", { round_number: desk.view.round });
  const end = () => confirm("End the game now?") && desk.command("end");
  return [
    h(
      "section.stage",
      {},
      question(desk.view),
      h("div.clock", {}, title, countdown.element),
      h("div.progress", {}, filled),
      turnout,
      others,
    ),
    h("aside.late", {}, door(desk)),
    h(
      "footer",
      {},
      pause,
      h("button", { onclick: close }, "Close this round"),
      h("button", { onclick: end }, "End the game"),
      h("span.gap"),
      helpButton(desk),
      playersButton(desk),
      lockButton(desk),
    ),
  ];
}

export function over(desk) {
  const onclick = () => desk.command("reveal", { number: desk.view.game });
  return [
    h(
      "section.stage",
      {},
      question(desk.view),
      h("h1", {}, "Raise your hand: which answer is true?"),
      h("p.lead.muted", {}, `The class has played ${counted(desk.view.round, "round")}.`),
      h("button.primary", { onclick }, "Reveal"),
    ),
    h("footer", {}, h("span.gap"), playersButton(desk)),
  ];
}
