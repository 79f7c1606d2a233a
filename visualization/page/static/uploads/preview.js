// A file of one's own. It opens in a preview, and replaces the society only once it is accepted.
import { fill, h, iconButton } from "../base/dom.js";
import { count } from "../base/format.js";
import { upload } from "./files.js";
import { readingFields } from "./reading.js";

const sentence = (text) => text[0].toUpperCase() + text.slice(1);
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

const look = (lab, file) => lab.inTurn(() => lab.ask({ do: "preview", file }));

function accept(lab, { document, changes }) {
  if (document) lab.open({ lesson: 0, ...document }, { play: !document.round });
  else if (changes) lab.change(changes, { lesson: 0 });
}

// Go back to a file that was accepted earlier.
export async function useFile(lab, file) {
  accept(lab, (await look(lab, file)) ?? {});
}

export function uploadFields(lab) {
  const chooser = h("input", {
    type: "file",
    async onchange() {
      const [chosen] = chooser.files;
      const digest = chosen && (await lab.inTurn(() => upload(lab, chosen)));
      chooser.value = "";
      if (digest) lab.emit("preview", { digest, name: chosen.name, options: {} });
    },
  });
  const onclick = () => lab.emit("preview", lab.scene.settings.file);
  const reopen = h("button.plain.half", { onclick }, "Read it another way…");
  lab.on("scene", () => (reopen.hidden = !lab.scene.settings.file));
  return [h("label.field.half.upload", {}, chooser, h("b", {}, "Upload a file…")), reopen];
}

export function previewDialog(lab) {
  const dialog = h("dialog.preview.card", { "aria-label": "Preview of the file" });
  let [latest, isMoreOpen] = [null, false];

  async function show(file) {
    latest = file;
    dialog.querySelector(".bs-accept")?.setAttribute("disabled", "");
    const seen = await look(lab, file);
    if (latest !== file) return;
    if (!seen) return dialog.close();
    const focused = dialog.contains(document.activeElement) && document.activeElement.name;
    const scrolled = dialog.querySelector(".bs-body")?.scrollTop ?? 0;
    isMoreOpen = dialog.querySelector("details")?.open ?? false;
    fill(dialog, contents(file, seen));
    if (!dialog.open) dialog.showModal();
    dialog.querySelector(".bs-body").scrollTop = seen.question ? 0 : scrolled;
    [...dialog.querySelectorAll("[name]")].find(({ name }) => name === focused)?.focus();
  }

  function contents(file, seen) {
    const { outline, question, error, result } = seen;
    // A choice of null takes an option back.
    const choose = (changes) => {
      const all = Object.entries({ ...latest.options, ...changes });
      show({ ...file, options: Object.fromEntries(all.filter(([, value]) => value !== null)) });
    };
    const close = () => dialog.close();
    const use = () => {
      close();
      accept(lab, seen);
    };
    const restart = () => show({ ...file, options: {} });
    return [
      h("div.title", {}, h("h2", {}, file.name), iconButton("close", "Close", close)),
      h(
        "div.body",
        {},
        error && h("p.problem", { role: "alert" }, sentence(error)),
        question && asking(question, choose),
        outline?.rows.length > 0 && firstRows(outline.rows),
        outline && readingFields(outline, file.options, choose, isMoreOpen),
        result && outcome(result),
      ),
      h(
        "div.answers",
        {},
        h(
          "b",
          { role: "status" },
          result && `${counted(result.agents, "agent")}, ${counted(result.ties, "one-way tie")}`,
        ),
        Object.keys(file.options).length > 0 &&
          h("button.plain", { onclick: restart }, "Start again"),
        h("button.plain", { onclick: close }, "Cancel"),
        h("button.plain.accept", { onclick: use, disabled: !result }, "Use this"),
      ),
    ];
  }

  dialog.addEventListener("close", () => {
    latest = null;
    fill(dialog);
  });
  lab.on("preview", show);
  return dialog;
}

function asking({ text, choices }, choose) {
  const answer = ({ label, options, is_likeliest: isLikeliest }) =>
    h("button.plain", { onclick: () => choose(options) }, label, isLikeliest && " (most likely)");
  return h("div.problem", { role: "alert" }, h("p", {}, sentence(text)), choices.map(answer));
}

function firstRows(rows) {
  const row = (cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", { title: cell }, cell)),
    );
  return h(
    "div.rows",
    { tabindex: 0, role: "group", "aria-label": "The first rows" },
    h("table", {}, rows.map(row)),
  );
}

function outcome({ agents, listed, notes }) {
  const line = ({ name, hears, more }) =>
    h(
      "li",
      {},
      h("b", {}, name),
      ` listens to ${hears.join(", ") || "nobody"}`,
      more > 0 && ` and ${count(more)} more`,
    );
  const rest =
    agents > listed.length && h("li", {}, `and ${counted(agents - listed.length, "more agent")}`);
  return h(
    "div.outcome",
    {},
    notes.map((note) => h("p", {}, sentence(note))),
    h("ul", {}, listed.map(line), rest),
  );
}
