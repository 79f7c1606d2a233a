// The way in: the QR code, the address and the code, and help when phones cannot connect.

import { fill, h } from "../dom.js";
import { dialog } from "./dialog.js";

const chosen = (desk) => desk.view.entrances[desk.entrance] ?? desk.view.entrances[0];

export function door(desk) {
  const element = h("div.door");
  desk.watch(
    ({ code, locked }) => ({ code, locked, ...chosen(desk) }),
    ({ code, locked, address, qr, local }) => {
      if (locked) return fill(element, h("p.locked", {}, "The room is locked"));
      fill(
        element,
        h("img", { src: qr, alt: "QR code for joining" }),
        h(
          "div",
          {},
          h("p.muted", {}, "Scan, or go to"),
          h("p.address", {}, address),
          h("p.muted", {}, "with the code"),
          h("p.code", {}, `${code.slice(0, 3)} ${code.slice(3)}`),
          local && h("p.caution", {}, "Only this computer can open that address."),
        ),
      );
    },
  );
  return element;
}

export function lockButton(desk) {
  const button = h("button", { onclick: () => desk.command("lock", { locked: !desk.view.locked }) });
  desk.watch(
    (view) => view.locked,
    (locked) => fill(button, locked ? "Unlock the room" : "Lock the room"),
  );
  return button;
}

export function rehearseButton(desk) {
  const onclick = () => open(`./#${chosen(desk).invitation}`, "_blank", "width=390,height=720");
  return h("button", { onclick }, "Play on this computer");
}

const CAUSES = [
  [
    "The Wi-Fi blocks connections between devices.",
    "Campus, eduroam and guest networks often do this. For a small class, connect this computer " +
      "and the phones to one phone's hotspot or a portable router. The address here changes " +
      "automatically.",
  ],
  [
    "A firewall blocks this computer.",
    "Allow incoming connections to Python. On Windows, allow them on public networks too.",
  ],
  [
    "The phones are on a different network.",
    "Phones must be on this computer's Wi-Fi, not on mobile data. Turn off any VPN.",
  ],
  [
    "You cannot change any of this.",
    "Run the command on a server behind your institution's proxy, and give it --public-url.",
  ],
];

export function helpButton(desk) {
  const addresses = h("div.row");
  desk.watch(
    (view) => [view.entrances.map((it) => it.address), chosen(desk).address, chosen(desk).local],
    ([all, shown, local]) => {
      const choose = (i) => {
        desk.entrance = i;
        desk.redraw();
      };
      const button = (address, i) =>
        h("button", { "aria-pressed": String(address === shown), onclick: () => choose(i) }, address);
      const alone = "This computer has no network, or --host limits the game to this computer.";
      fill(
        addresses,
        local && h("p.caution", {}, alone),
        all.length > 1 && [h("b", {}, "Try another of this computer's addresses:"), all.map(button)],
      );
    },
  );
  const causes = CAUSES.map(([cause, remedy]) => h("p", {}, h("b", {}, cause), " ", remedy));
  return dialog("Phones cannot connect?", addresses, causes);
}
