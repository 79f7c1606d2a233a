// The lecturer's screen. Each phase has a function that builds it, and watches the view.

import { fill, h } from "../dom.js";
import { Line } from "../line.js";
import { takeFragment } from "../shared.js";
import { lobby } from "./lobby.js";
import { over, playing } from "./playing.js";
import { reveal } from "./reveal.js";

const KEY = `belief-samples lecturer ${location.pathname}`;
const SCREENS = { lobby, playing, paused: playing, over, revealed: reveal };
const ERROR_MS = 8000;
const [main, notice] = ["main", "#notice"].map((it) => document.querySelector(it));

const ticket = takeFragment();
let secret = localStorage.getItem(KEY) ?? "";
let [screen, game, errorUntil] = [null, null, 0];

const desk = {
  view: null,
  entrance: 0,
  watchers: [],
  command: (name, values) => line.send({ do: name, ...values }),
  // Call `draw` now, and whenever what `pick` takes from the view has changed.
  watch(pick, draw) {
    let last;
    const watcher = () => {
      const picked = pick(desk.view);
      if (last !== (last = JSON.stringify(picked ?? null))) draw(picked);
    };
    desk.watchers.push(watcher);
    watcher();
  },
  redraw: () => desk.watchers.forEach((watcher) => watcher()),
  complain(message) {
    notice.textContent = message;
    errorUntil = Date.now() + ERROR_MS;
  },
  async fetch(name) {
    const headers = { Authorization: `Bearer ${secret}` };
    const reply = await fetch(`results/${name}`, { headers });
    if (!reply.ok) throw new Error(await reply.text());
    return reply;
  },
};

const line = new Line("control", () => ({ secret, ticket }), {
  view(view) {
    if (view.secret) localStorage.setItem(KEY, (secret = view.secret));
    if (view.error) desk.complain(view.error);
    else if (view.trouble || Date.now() > errorUntil) notice.textContent = view.trouble;
    desk.view = view;
    if (screen === SCREENS[view.phase] && game === view.game) return desk.redraw();
    [screen, game, desk.watchers] = [SCREENS[view.phase], view.game, []];
    fill(main, screen(desk));
  },
  dismissed({ error }) {
    notice.textContent = "";
    fill(main, h("section.stage", {}, h("p.lead", {}, error)));
  },
  down() {
    notice.textContent = "The game's server has stopped. Run the same command again to continue.";
    errorUntil = 0;
  },
});

// The second half of a double click would close the next round, or remove the next player.
const ignoreRepeat = (event) => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
};
addEventListener("click", ignoreRepeat, { capture: true });
addEventListener("hashchange", () => location.reload());
line.open();
