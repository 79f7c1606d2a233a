// What the phones and the projector show in the same way.

import { h } from "./dom.js";

export const colour = (state) => `var(--state-${state})`;
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const stateTag = (states, state) =>
  h("span.tag", { style: `background: ${colour(state)}` }, states[state]);

// What follows # in the address, which is then taken out of the address bar and the history.
export function takeFragment() {
  const fragment = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  return fragment;
}

export class Countdown {
  constructor() {
    this.element = h("span.countdown", { role: "timer" });
    setInterval(() => this.show(), 200);
  }

  set({ left, phase }) {
    Object.assign(this, { left, since: phase === "playing" && performance.now() });
    this.show();
  }

  show() {
    const gone = this.since ? (performance.now() - this.since) / 1000 : 0;
    const seconds = Math.max(0, Math.ceil(this.left - gone));
    this.element.textContent = typeof this.left === "number" ? `${seconds} s` : "";
    this.element.dataset.hurry = seconds <= 5;
  }
}
