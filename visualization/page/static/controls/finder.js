// Finding an agent by name. The tool in hand is used on her, so ties too can be typed.
import { fill, h } from "../base/dom.js";
import { count } from "../base/format.js";
import { useTool } from "../network/tools.js";

const MOST_OFFERS = 12;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

// The closest kind of match that there is: to the letter, apart from case and accents, or in part.
function matches({ names }, typed) {
  const wanted = plain(typed);
  const tests = [
    (name) => name === typed,
    (name) => plain(name) === wanted,
    (name) => plain(name).includes(wanted),
  ];
  const found = tests.map((test) => [...names.keys()].filter((node) => test(names[node])));
  return { best: found.find((nodes) => nodes.length) ?? [], all: found.at(-1) };
}

export function finder(lab) {
  const offers = h("datalist", { id: `bs-names-${Math.random().toString(36).slice(2)}` });
  const choose = () => {
    const typed = input.value;
    if (!typed.trim()) return;
    const { best } = matches(lab.scene, typed);
    if (!best.length) return lab.notify(`No agent is called “${typed}”.`);
    if (best.length > 1) return lab.notify(`${count(best.length)} names contain “${typed}”.`);
    input.value = "";
    lab.notify("");
    useTool(lab, best[0]);
    lab.emit("find", best[0]);
    if (lab.tieFrom === null) input.closest(".bs-page").focus({ preventScroll: true });
  };
  const input = h("input.finder", {
    type: "search",
    list: offers.id,
    placeholder: "Find an agent",
    "aria-label": "Find an agent",
    title: "Find an agent (/)",
    onkeydown: ({ key }) => key === "Enter" && choose(),
    oninput({ inputType }) {
      // One of the offers was picked.
      if ((inputType ?? "insertReplacementText") === "insertReplacementText") return choose();
      const nodes = matches(lab.scene, input.value).all.slice(0, MOST_OFFERS);
      fill(
        offers,
        nodes.map((node) => h("option", { value: lab.scene.names[node] })),
      );
    },
  });
  lab.on("search", () => {
    input.closest(".bs-page").dataset.searching = true;
    input.focus();
  });
  input.addEventListener("blur", () => delete input.closest(".bs-page").dataset.searching);
  return [input, offers];
}
