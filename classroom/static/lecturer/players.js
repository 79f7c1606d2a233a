// Who is in the room, and renaming or removing them.

import { fill, h } from "../dom.js";
import { dialog } from "./dialog.js";

export function playersButton(desk) {
  const list = h("ul.players");
  const rows = new Map();
  const row = ({ id, name }) => {
    const onchange = ({ target }) => {
      desk.command("rename", { player: id, nickname: target.value });
      target.value = target.defaultValue;
    };
    return h(
      "li",
      {},
      h("input", { maxlength: 20, "aria-label": `Nickname of ${name}`, onchange }),
      h("small.muted"),
      h("button", { onclick: () => desk.command("remove", { player: id }) }, "Remove"),
    );
  };
  // Rows are kept, so that someone joining does not interrupt her typing.
  desk.watch(
    (view) => view.players,
    (players) => {
      const present = new Set(players.map((it) => it.id));
      for (const [id, element] of rows) if (!present.has(id)) element.remove();
      for (const player of players) {
        if (!rows.has(player.id)) rows.set(player.id, list.appendChild(row(player)));
        const [input, status] = rows.get(player.id).children;
        if (input.defaultValue !== player.name) input.value = input.defaultValue = player.name;
        fill(status, player.online ? "" : "away");
      }
    },
  );
  const empty = () => confirm("Remove everyone and change the code?") && desk.command("empty");
  return dialog(
    "Players",
    h("p.muted", {}, "Edit a nickname to change it. A bot takes a removed player's seat."),
    desk.view.phase === "lobby" && h("button", { onclick: empty }, "Empty the room for a new class"),
    list,
  );
}
