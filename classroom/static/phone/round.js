// A round on a phone, and her answer until the server has it.

import { fill, h } from "../dom.js";
import { colour, Countdown } from "../shared.js";
import { clueCard, neighbourCard } from "./evidence.js";

// The last answer of a round opens the next, where the second half of a double tap would land.
const SETTLING_MS = 600;

export class Round {
  constructor(line) {
    this.line = line;
    this.countdown = new Countdown();
    this.title = h("b");
    this.evidence = h("div.evidence");
    this.status = h("p.status", { role: "status" });
    this.buttons = h("div.answers");
    this.parts = [
      h("header", {}, this.title, this.countdown.element),
      this.evidence,
      h("footer", {}, this.status, this.buttons),
    ];
  }

  show(view) {
    const isNew = view.game !== this.view?.game || view.round !== this.view.round;
    this.view = view;
    this.countdown.set(view);
    if (isNew) this.begin(view);
    if (view.answer !== null || view.error) this.pending = null;
    else if (this.pending && !this.isSent) this.isSent = this.line.send(this.pending);
    this.error = view.error ?? this.error;
    this.mark();
  }

  begin(view) {
    this.pending = this.error = null;
    this.title.textContent = `Round ${view.round} of ${view.rounds}`;
    fill(this.evidence, clueCard(view), neighbourCard(view));
    this.evidence.scrollTop = 0;
    const button = (name, state) =>
      h("button", { style: `--own: ${colour(state)}`, onclick: () => this.answer(state) }, name);
    fill(this.buttons, view.states.map(button));
    this.buttons.classList.toggle("bs-many", view.states.length > 2);
    clearTimeout(this.settling);
    this.settling = setTimeout(() => {
      this.settling = null;
      this.mark();
    }, SETTLING_MS);
  }

  answer(state) {
    this.pending = { do: "answer", game: this.view.game, round: this.view.round, state };
    this.isSent = this.line.send(this.pending);
    this.error = null;
    this.mark();
  }

  lost() {
    this.isSent = false;
  }

  mark() {
    const { answer, phase } = this.view;
    const chosen = answer ?? this.pending?.state ?? null;
    [...this.buttons.children].forEach((button, state) => {
      button.disabled = chosen !== null || phase === "paused" || Boolean(this.settling);
      button.setAttribute("aria-pressed", state === chosen);
    });
    this.status.textContent = this.words();
    this.status.classList.toggle("bs-error", Boolean(this.error) && answer === null);
  }

  words() {
    const { answer, phase, question, states, missed } = this.view;
    if (phase === "paused") return "Paused. Look at the big screen.";
    if (answer !== null) return `✓ Sent: ${states[answer]}. Waiting for the others.`;
    if (this.pending) return "Sending…";
    return this.error ?? (missed ? `You missed the last round.\n${question}` : question);
  }
}
