// The menu of downloads, and the link.
import { h, icon } from "../base/dom.js";
import { BELIEF, ERROR } from "../charts/charts.js";
import { link } from "../document/link.js";
import { asPng, asSvg, chartPicture, networkPicture } from "./picture.js";
import { table } from "./table.js";

export function shareMenu(lab, camera, hasAddress) {
  const fromPython = (kind) => () =>
    lab.inTurn(async () => {
      const request = { do: kind, ...lab.document, played: lab.timeline.head.round };
      return new Blob([(await lab.ask(request)).text]);
    });
  const live = [
    ["Web page that plays", "belief-samples.html", fromPython("player")],
    ["Scenario file", "scenario.toml", fromPython("scenario")],
    ["Python script", "reproduce.py", fromPython("script")],
  ];
  const downloads = [
    ...(lab.isLive ? live : []),
    ["Data", "beliefs.csv", () => table(lab)],
    ["Picture", "network.png", () => asPng(networkPicture(lab, camera))],
    ["Network drawing", "network.svg", () => asSvg(networkPicture(lab, camera))],
    ["Belief chart", "belief.svg", () => asSvg(chartPicture(lab, BELIEF))],
    ["Error chart", "error.svg", () => asSvg(chartPicture(lab, ERROR))],
  ];
  const item = (label, detail, act) => {
    const onclick = () => {
      menu.open = false;
      menu.querySelector("summary").focus();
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
      hasAddress && item("Copy link", "to this run and round", () => copyLink(lab)),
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
  const { network, file } = lab.scene.settings;
  const needs = network === "upload" ? `\nIt opens only where ${file.name} has been uploaded.` : "";
  const copied = await navigator.clipboard?.writeText(link(lab)).then(
    () => true,
    () => false,
  );
  lab.notify(`${copied ? "Copied" : "Copy this link:"} ${link(lab)}${needs}`, "report");
}
