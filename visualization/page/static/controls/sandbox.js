// The settings. Each change restarts the run from the same seed.
import { field, fill, h, options } from "../base/dom.js";
import { decimal } from "../base/format.js";
import { uploadFields, useFile } from "../uploads/preview.js";
import { openLesson } from "./lessons.js";

const SHARPNESS = [
  [1, "A sample"],
  [2, "A bolder sample"],
  ["inf", "Her best guess"],
  [-1, "A lie"],
];

const typedNumber = (text) => (text === "" ? null : Number(text));

export function sandbox(lab) {
  const { networks, rules, limits } = lab.catalogue;
  const controls = {};
  const readouts = {};

  const control = (name, tag, properties, read, ...children) => {
    const onchange = ({ target: { value } }) => {
      if (name !== "network") lab.change({ [name]: read(value) });
      else if (value === "own") openLesson(lab, 0);
      else if (value === "upload") useFile(lab, lab.scene.settings.file);
      else lab.change({ network: value }, { lesson: 0 });
    };
    return (controls[name] = h(tag, { name, onchange, ...properties }, ...children));
  };
  const select = (name, pairs, read = (value) => value || null) =>
    control(name, "select", {}, read, options(pairs));
  const number = (name, min, max) =>
    control(name, "input", { type: "number", min, max, placeholder: "varies" }, typedNumber);
  const slider = (name, label, min, max) => {
    const oninput = ({ target }) => (readouts[name].textContent = decimal(Number(target.value)));
    readouts[name] = h("output");
    const properties = { type: "range", min, max, step: 0.01, oninput, "aria-label": label };
    return field("half", [label, readouts[name]], control(name, "input", properties, Number));
  };
  const parameter = ([name, value]) => {
    const onchange = ({ target }) =>
      lab.change(({ parameters: { [name]: _, ...others } }) => ({
        parameters: target.value === "" ? others : { ...others, [name]: Number(target.value) },
      }));
    return field("half", name, h("input", { type: "number", step: "any", name, value, onchange }));
  };

  const parameters = h("div.parameters");
  const element = h(
    "div.sandbox",
    {},
    h(
      "div.fields",
      {},
      field("half", "Network", select("network", [])),
      field("quarter", "Agents", number("n_agents", 2, limits.agents)),
      field("quarter", "Seed", number("seed", 0)),
      field("half", "Rule", select("rule", rules)),
      field("half", "Compare with", select("versus", [["", "Nothing"], ...rules])),
      parameters,
      slider("self_confidence", "Self-confidence", 0.01, 1),
      slider("accuracy", "Experts’ accuracy", 0.51, 0.99),
      field("quarter", "States", number("n_states", 2, limits.states)),
      field("quarter", "Experts", number("n_experts", 0)),
      field("half", "True state at the start", select("true_state", [], Number)),
      uploadFields(lab),
    ),
    h(
      "details.more",
      {},
      h("summary", {}, "Speaking and hearing"),
      h(
        "div.fields",
        {},
        field(
          "half",
          "Sharpness: she says",
          select("sharpness", [], (it) => (it.endsWith("inf") ? it : Number(it))),
        ),
        field("half", "Samples a round", number("samples", 1)),
        slider("silence", "Stays silent", 0, 1),
        slider("lapse", "Lapse (random guess)", 0, 1),
        slider("loss", "Loss of messages", 0, 1),
        slider("forgetting", "Forgets", 0, 1),
      ),
    ),
  );

  // After a refusal too, so that the controls show what is really playing.
  lab.on("idle", () => {
    const { scene } = lab;
    const values = { ...scene.settings, ...scene.in_effect };
    // Likelihoods from a file or a notebook stay as they are.
    const whose = scene.fixed.includes("n_experts") ? "Added experts’" : "Experts’";
    readouts.accuracy.previousSibling.textContent = `${whose} accuracy`;
    const { file, sharpness } = values;
    const other = [sharpness ?? "", sharpness === null ? "Varies" : `Sharpness ${sharpness}`];
    const lists = {
      network: file ? [["upload", file.name], ...networks] : networks,
      true_state: scene.states.map((name, state) => [state, name]),
      sharpness: SHARPNESS.some(([it]) => it === sharpness) ? SHARPNESS : [other, ...SHARPNESS],
    };
    for (const [name, input] of Object.entries(controls)) {
      if (lists[name]) fill(input, options(lists[name]));
      input.value = values[name] ?? "";
      input.disabled = scene.fixed.includes(name);
      if (readouts[name])
        readouts[name].textContent = values[name] === null ? "varies" : decimal(values[name]);
    }
    const hadFocus = [...parameters.querySelectorAll("input")].indexOf(document.activeElement);
    fill(parameters, Object.entries(values.parameters).map(parameter));
    parameters.querySelectorAll("input")[hadFocus]?.focus();
  });
  return element;
}
