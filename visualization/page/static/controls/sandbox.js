// The settings. Each change restarts the run from the same seed.
import { fill, h } from "../base/dom.js";
import { decimal } from "../base/format.js";
import { UNEDITED } from "../run/lab.js";

const DIRECTIONS = [
  ["", "X listens to Y"],
  ["reverse", "Y listens to X"],
  ["mutual", "Both listen"],
];

const options = (pairs) => pairs.map(([value, label]) => h("option", { value }, label));
const field = (width, label, ...controls) =>
  h(`label.field.${width}`, {}, h("span", {}, label), controls);

export function sandbox(lab) {
  const { networks, rules, limits } = lab.catalogue;
  const controls = {};
  const readouts = {};
  const newSociety = { ...UNEDITED, n_experts: null };
  // What else must give way when a setting changes.
  const consequences = {
    network(name) {
      if (name === "own") return lab.scene.own_settings;
      return { ...newSociety, n_states: lab.scene.in_effect.n_states };
    },
    n_agents: () => newSociety,
    n_states: () => ({ n_experts: null, made_stubborn: {}, true_state: 0 }),
    n_experts: () => ({ made_expert: {} }),
  };

  const control = (name, tag, properties, read, ...children) => {
    const onchange = ({ target }) =>
      lab.change(
        { ...consequences[name]?.(target.value), [name]: read(target.value) },
        name === "network" ? { lesson: 0 } : {},
      );
    return (controls[name] = h(tag, { name, onchange, ...properties }, ...children));
  };
  const select = (name, pairs, read = (value) => value || null) =>
    control(name, "select", {}, read, options(pairs));
  const number = (name, min, max) =>
    control(name, "input", { type: "number", min, max }, (value) =>
      value === "" ? null : Number(value),
    );
  const slider = (name, label, min, max) => {
    const oninput = ({ target }) => (readouts[name].textContent = decimal(Number(target.value)));
    readouts[name] = h("output");
    const input = control(
      name,
      "input",
      { type: "range", min, max, step: 0.01, oninput, "aria-label": label },
      Number,
    );
    return field("half", [label, readouts[name]], input);
  };

  const reread = () => {
    const { reverse, mutual, ...others } = lab.uploaded.options;
    if (direction.value) others[direction.value] = true;
    lab.upload(lab.uploaded.file, others);
  };
  const direction = h("select", { name: "direction", onchange: reread }, options(DIRECTIONS));
  const directionField = field("half", "A row X, Y means", direction);
  const chooser = h("input", {
    type: "file",
    onchange() {
      const [file] = chooser.files;
      chooser.value = "";
      if (file) lab.upload(file, {});
    },
  });
  const seed = number("seed", 0);
  const element = h(
    "div.sandbox",
    {},
    field("half", "Network", select("network", [])),
    field("quarter", "Agents", number("n_agents", 2, limits.agents)),
    field("quarter", "Seed", seed),
    field("half", "Rule", select("rule", [])),
    field("half", "Compare with", select("versus", [])),
    slider("self_confidence", "Self-confidence", 0.01, 1),
    slider("accuracy", "Experts’ accuracy", 0.51, 0.99),
    field("quarter", "States", number("n_states", 2, limits.states)),
    field("quarter", "Experts", number("n_experts", 0)),
    field("half", "True state at the start", select("true_state", [], Number)),
    h(
      "label.field.half.upload",
      {},
      h("span", {}, "Network or scenario file"),
      chooser,
      h("b", {}, "Upload…"),
    ),
    directionField,
  );

  lab.on("settings", () => {
    const { scene, uploaded } = lab;
    directionField.hidden = !scene.shows_network_upload;
    direction.value = DIRECTIONS.find(([key]) => uploaded?.options[key])?.[0] ?? "";
    // Likelihoods from a file or a notebook stay as they are.
    const whose = scene.fixed.includes("n_experts") ? "Added experts’" : "Experts’";
    readouts.accuracy.previousSibling.textContent = `${whose} accuracy`;
    const own = scene.own ? [["own", scene.own]] : [];
    const allRules = scene.own_rule ? [...rules, [scene.own_rule, scene.own_rule]] : rules;
    const lists = {
      network: [...own, ...networks],
      rule: allRules,
      versus: [["", "Nothing"], ...allRules],
      true_state: scene.states.map((name, state) => [state, name]),
    };
    for (const [name, input] of Object.entries(controls)) {
      if (lists[name]) fill(input, options(lists[name]));
      const value = name in scene.in_effect ? scene.in_effect[name] : scene.settings[name];
      input.value = value ?? "";
      input.disabled = scene.fixed.includes(name);
      if (readouts[name]) readouts[name].textContent = value === null ? "varies" : decimal(value);
    }
  });
  return element;
}
