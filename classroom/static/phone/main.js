// A player's phone: joining, waiting, and keeping her seat.

import { fill, h } from "../dom.js";
import { Line } from "../line.js";
import { takeFragment } from "../shared.js";
import { Round } from "./round.js";

const KEY = `belief-samples player ${location.pathname}`;
const [main, notice] = ["main", "#notice"].map((it) => document.querySelector(it));

// A browser that refuses storage can still play, until the page is reloaded.
const kept = {
  get secret() {
    try {
      return localStorage.getItem(KEY);
    } catch {
      return this.unstored;
    }
  },
  set secret(value) {
    try {
      localStorage.setItem(KEY, value);
    } catch {
      this.unstored = value;
    }
  },
};

let invitation = takeFragment();
let typed = { code: "", name: "" };
let isJoining = false;
let round = null;

const greeting = () => ({
  secret: kept.secret,
  ...(isJoining && { code: invitation || typed.code, name: typed.name }),
});

const line = new Line("play", greeting, {
  view(view) {
    isJoining = false;
    notice.textContent = "";
    if (view.phase !== "playing" && view.phase !== "paused") return wait(view);
    if (!round) fill(main, (round = new Round(line)).parts);
    round.show(view);
  },
  dismissed({ dismissed, error }) {
    isJoining = false;
    notice.textContent = "";
    if (dismissed === "code") invitation = "";
    if (dismissed !== "replaced") return askToJoin(error);
    show(
      h("h1", {}, "The game is open in another tab"),
      h("button.primary", { onclick: () => line.open() }, "Play here instead"),
    );
  },
  down() {
    notice.textContent = "Reconnecting… Stay on the class's Wi-Fi.";
    round?.lost();
  },
});

function show(...parts) {
  round = null;
  fill(main, h("section.middle", {}, parts));
}

function askToJoin(error) {
  const field = (name, label, options) =>
    h("label", {}, label, h("input", { name, value: typed[name], required: "", ...options }));
  const onsubmit = (event) => {
    event.preventDefault();
    typed = { ...typed, ...Object.fromEntries(new FormData(event.target)) };
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    kept.secret ||= Array.from(bytes, (it) => it.toString(16).padStart(2, "0")).join("");
    event.target.querySelector("button").disabled = isJoining = true;
    line.open();
  };
  show(
    h("h1", {}, "Join the game"),
    h(
      "form",
      { onsubmit, autocomplete: "off" },
      !invitation && field("code", "Code on the screen", { inputmode: "numeric", maxlength: 12 }),
      field("name", "Nickname", { maxlength: 20 }),
      h("p.muted", {}, "The class will see your nickname."),
      h("p.error", { role: "alert" }, error),
      h("button.primary", {}, "Join"),
    ),
  );
}

function wait({ phase, name, seat }) {
  if (phase === "standing") {
    return show(
      h("h1", {}, "Every seat is taken"),
      h("p", {}, `Keep this page open, ${name}. You will get the next free seat, or a seat in the next game.`),
    );
  }
  if (phase !== "lobby") {
    return show(
      h("h1", {}, "That was the last round"),
      h("p", {}, "Look at the big screen. In the network there, you are number"),
      h("p.seat", {}, String(seat)),
      h("p.muted", {}, "Keep this page open for another game."),
    );
  }
  const steps = [
    "One answer is true, and nobody is told which.",
    "In each round you may get a private clue. A clue can be wrong.",
    "You see what a few others have said, and they see what you say.",
    "Tap an answer. At the end, you get one point for each right answer.",
  ];
  show(
    h("h1", {}, `You have joined, ${name}`),
    h("ol.card", {}, ...steps.map((step) => h("li", {}, step))),
    h("p.muted", {}, "The game will start here automatically. Please do not talk."),
  );
}

// Scanning the code again, with this page open, changes only the fragment.
addEventListener("hashchange", () => location.reload());
if (kept.secret) line.open();
else askToJoin();
