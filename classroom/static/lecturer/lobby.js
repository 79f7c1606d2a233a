// Before a game: who has come, and what to play.

import { fill, h } from "../dom.js";
import { counted } from "../shared.js";
import { dialog } from "./dialog.js";
import { door, helpButton, lockButton, rehearseButton } from "./door.js";
import { playersButton } from "./players.js";

const NOBODY_CAME_MS = 45_000;

// The next game starts from her last choices.
let choices = { rounds: 10, timer: 20 };

export function lobby(desk) {
  const help = helpButton(desk);
  return [
    h(
      "div.lobby",
      {},
      h("section.card.welcome", {}, door(desk), crowd(desk, help)),
      gameForm(desk),
    ),
    h(
      "footer",
      {},
      help,
      rehearseButton(desk),
      h("span.gap"),
      desk.view.earlier.length > 0 && earlierButton(desk),
      playersButton(desk),
      lockButton(desk),
    ),
  ];
}

function crowd(desk, help) {
  const element = h("div.crowd");
  const hint = h(
    "p.caution",
    { hidden: "" },
    "If phones cannot connect, the Wi-Fi or a firewall may be blocking them. ",
    h("button", { onclick: () => help.firstChild.click() }, "What to do"),
  );
  setTimeout(() => (hint.hidden = false), NOBODY_CAME_MS);
  const name = ({ name, online }) => h(online ? "li" : "li.away", {}, h("bdi", {}, name));
  desk.watch(
    (view) => view.players,
    (players) =>
      fill(
        element,
        h("h2", {}, players.length ? counted(players.length, "player") : "Nobody has joined yet"),
        players.length ? h("ul", {}, players.map(name).reverse()) : hint,
      ),
  );
  return element;
}

function gameForm(desk) {
  const options = h("div.options");
  desk.watch(
    (view) => view.setups,
    (setups) => {
      const chosen = setups.find(([key]) => key === choices.setup) ?? setups[0];
      const option = ([value, title, description]) =>
        h(
          "label.card",
          {},
          h("input", { type: "radio", name: "setup", value, checked: value === chosen[0] && "" }),
          h("b", {}, title),
          h("span.muted", {}, description),
        );
      fill(options, setups.map(option));
    },
  );
  const number = (name, label, min) => {
    const limits = { min, max: desk.view.most[name], required: "" };
    return h("label", {}, label, h("input", { type: "number", name, value: choices[name], ...limits }));
  };
  const onsubmit = (event) => {
    event.preventDefault();
    const { setup, rounds, timer } = Object.fromEntries(new FormData(event.target));
    choices = { setup, rounds: Number(rounds), timer: Number(timer) };
    desk.command("start", choices);
  };
  return h(
    "form",
    { onsubmit },
    options,
    h(
      "div.numbers",
      {},
      number("rounds", "Rounds", 1),
      number("timer", "Seconds per round (0: no limit)", 0),
    ),
    h("button.primary", {}, "Start the game"),
  );
}

function earlierButton(desk) {
  const when = { dateStyle: "medium", timeStyle: "short" };
  const button = ([number, title, started]) =>
    h(
      "button",
      { onclick: () => desk.command("reveal", { number }) },
      `${new Date(1000 * started).toLocaleString(undefined, when)}: ${title}`,
    );
  return dialog("Earlier games", desk.view.earlier.map(button));
}
