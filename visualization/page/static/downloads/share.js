// The menu of downloads, and the link.
import { h, icon } from "../base/dom.js";
import { isLinkable, link } from "../controls/link.js";
import { picture } from "./picture.js";
import { table } from "./table.js";

export function shareMenu(lab, stage, hasAddress) {
  const fromPython = (kind) => async () => {
    const reply = await lab.ask(() => ({ do: kind }));
    return reply && new Blob([reply.text], { type: "text/plain" });
  };
  const downloads = [
    ["Scenario file", "scenario.toml", fromPython("scenario")],
    ["Data", "beliefs.csv", () => table(lab)],
    ["Picture", "network.png", () => picture(lab, stage)],
    ["Python script", "reproduce.py", fromPython("script")],
  ];
  const item = (label, detail, act) => {
    const onclick = () => {
      menu.open = false;
      act();
    };
    return h("button", { onclick }, label, h("span", {}, detail));
  };
  const menu = h(
    "details.menu",
    {},
    h("summary", { "aria-label": "Save and share" }, icon("share"), h("span", {}, "Save")),
    h(
      "div.card",
      {},
      downloads.map(([label, name, make]) =>
        item(label, name, async () => save(name, await make())),
      ),
      hasAddress && item("Copy link", "to this set-up", () => copyLink(lab)),
    ),
  );
  lab.on("press", (target) => (menu.open &&= menu.contains(target)));
  return menu;
}

function save(name, blob) {
  if (!blob) return;
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// Browsers keep the clipboard from a page served over a classroom's plain HTTP.
async function copyLink(lab) {
  if (!isLinkable(lab)) return lab.notify("A link cannot hold an upload. Share the scenario file.");
  const copied = await navigator.clipboard?.writeText(link(lab)).then(
    () => true,
    () => false,
  );
  lab.notify(`${copied ? "Copied" : "Copy this link:"} ${link(lab)}`, "report");
}
