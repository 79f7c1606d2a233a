// One agent's round as a table with a column for each state: her rule, term by term.
import { fill, h } from "../base/dom.js";
import { count, decimal, percent, raised, small, tally } from "../base/format.js";
import { agentLink, fullName, role } from "../base/names.js";
import { stateColour } from "../base/palette.js";
import { BELIEF, SAMPLE } from "../run/timeline.js";

const MOST_ROWS = 40;
const POOLS = {
  alone: { words: () => "Her belief is just that" },
  product: {
    isWeighted: true,
    words: () => ["belief ∝ product of each row", h("sup", {}, "weight")],
  },
  sum: { isWeighted: true, words: () => "belief ∝ sum of weight × row" },
  least: { words: () => "belief ∝ the least in each column" },
  scaled: { words: () => "Divide each row by its largest; belief ∝ least in each column" },
  best: { words: () => "In round 1 she picks her most likely state" },
  vote: { isWeighted: true, words: () => "Most weight wins; if equal, she repeats herself" },
};

export function inspector(lab) {
  const [sides, body] = [h("div.sides"), h("div")];
  const element = h("div.inspector", {}, sides, body);
  lab.on("scene", () => {
    const { runs } = lab.scene;
    const button = ({ title }, side) => h("button", { onclick: () => lab.set({ side }) }, title);
    fill(sides, runs.length > 1 && h("div.segments", { role: "group" }, runs.map(button)));
  });
  lab.on("frame view", () => {
    if (!lab.scene || lab.tab !== "agent") return;
    sides.hidden = lab.selected === null;
    sides
      .querySelectorAll("button")
      .forEach((it, side) => it.setAttribute("aria-pressed", side === lab.side));
    const hadFocus = body.contains(document.activeElement) && document.activeElement.dataset.agent;
    const invitation = h("p.empty", {}, "Choose an agent to see how she forms her belief.");
    fill(body, lab.selected === null ? invitation : new Sum(lab, lab.selected).elements());
    if (hadFocus)
      (body.querySelector(`[data-agent="${hadFocus}"]`) ?? body.querySelector("button"))?.focus();
  });
  // On a phone it lies below the network.
  let [shown, scene] = [null, null];
  lab.on("view", () => {
    if (lab.selected !== shown && lab.selected !== null && lab.scene === scene)
      requestAnimationFrame(() => element.scrollIntoView({ block: "nearest", behavior: "smooth" }));
    [shown, scene] = [lab.selected, lab.scene];
  });
  return element;
}

class Sum {
  constructor(lab, node) {
    const { scene, timeline, side } = lab;
    Object.assign(this, {
      lab,
      scene,
      node,
      rule: scene.runs[side],
      run: timeline.frame.runs[side],
    });
    this.inputs = scene.stubborn[node] < 0 ? this.run.inputs : null;
    this.pool = POOLS[this.inputs?.pool];
  }

  elements() {
    const { lab, scene, node, run, inputs } = this;
    const heads = scene.states.map((name, state) =>
      h(
        "th",
        { style: this.#tint(state), title: name, scope: "col" },
        state === run.truth ? `${name} ✓` : name,
      ),
    );
    const weight = this.pool?.isWeighted && small(scene.self_confidence[node]);
    return [
      h(
        "h3",
        {},
        agentLink(lab, node, fullName(scene, node, "Agent")),
        h("span", {}, role(scene, node)),
      ),
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, h("td"), h("th.weight", {}, weight && "weight"), heads)),
        h(
          "tbody",
          {},
          !inputs?.ignores_signal && this.#signal(),
          inputs?.own.map((rows) => this.#input("tr.own", rows.label, weight, rows, node)),
          inputs?.heard && this.#heard(),
        ),
        h("tfoot", {}, this.#step(this.#method()), this.#belief(), this.#sample()),
      ),
    ];
  }

  #signal() {
    const { likelihood } = this.scene;
    const [first, size, spread] = ["first", "size", "spread"].map(
      (key) => likelihood[key][this.node],
    );
    const entries = (signal) => this.#of(likelihood.table, first + signal);
    const value = this.run.signal[this.node];
    const seen = this.run.round && !Number.isNaN(value) ? value : null;
    if (spread) {
      const label = seen === null ? "mean" : `saw ${decimal(seen)}; mean`;
      const row = this.#row("tr.seen", label, `±${decimal(spread)}`, entries(0), decimal, Infinity);
      return [this.#step("Her signal is Gaussian"), row];
    }
    const row = (signal) =>
      signal === seen
        ? this.#row("tr.seen", `signal ${signal}`, "◀ seen", entries(signal), percent)
        : this.#row("tr.unseen", `signal ${signal}`, "", entries(signal), percent);
    const signals = [...Array(size).keys()].filter((it) => it < MOST_ROWS || it === seen);
    return [this.#step("The chance of each signal"), signals.map(row)];
  }

  #heard() {
    const { lab, scene, node, pool, inputs } = this;
    const { listeners, speakers, weights } = scene.ties;
    const ties = [];
    listeners.forEach((listener, tie) => listener === node && ties.push(tie));
    const row = (tie) => {
      const [speaker, weight] = [speakers[tie], pool.isWeighted && small(weights[tie])];
      const at = inputs.heard.by_tie ? tie : speaker;
      return this.#input("tr.neighbour", agentLink(lab, speaker), weight, inputs.heard, at);
    };
    return [
      this.#step(ties.length ? inputs.heard.label : "She listens to nobody"),
      ties.slice(0, MOST_ROWS).map(row),
      ties.length > MOST_ROWS && this.#step(`and ${count(ties.length - MOST_ROWS)} more`),
    ];
  }

  #method() {
    const { scene, node, run, rule, pool } = this;
    if (scene.stubborn[node] >= 0) return "She holds her state, whatever she sees or hears";
    if (!run.round) return "Before round 1 she has only her prior";
    return pool?.words() ?? rule.method;
  }

  #belief() {
    const label = this.rule.belief_label ?? "her belief";
    if (this.lab.timeline.part < BELIEF) return this.#unknown("tr.belief", label);
    return this.#row("tr.belief", label, "", this.#of(this.run.belief, this.node), percent);
  }

  #sample() {
    const { run, rule, node, scene } = this;
    if (!run.round || !rule.samples) return null;
    if (this.lab.timeline.part < SAMPLE) return this.#unknown("tr.sample", "she says");
    const said = run.action[node];
    const times = run.said
      ? this.#of(run.said, node)
      : scene.states.map((_, it) => Number(it === said));
    const word = (name, state) => {
      const text = run.said ? `${count(times[state])} × ${name}` : name;
      return h(
        "td",
        {},
        times[state] > 0 && h("b", { style: this.#tint(state), title: text }, text),
      );
    };
    const label = said < 0 ? "she says nothing" : "she says";
    return h("tr.sample", {}, h("th", { colspan: 2, scope: "row" }, label), scene.states.map(word));
  }

  #input(tag, label, weight, { values, form }, at) {
    const numbers = this.#of(values, at);
    if (form === "share") return this.#row(tag, label, weight, numbers, percent);
    const total = numbers.reduce((sum, each) => sum + each);
    if (!total) {
      const nothing = h("td", { colspan: numbers.length }, "nothing heard");
      return h(tag, {}, h("th", { scope: "row" }, label), h("td.weight", {}, weight), nothing);
    }
    return this.#row(tag, label, weight, numbers, (each) => raised(tally(each)), total);
  }

  #row(tag, label, weight, values, write, total = 1) {
    const cell = (value, state) =>
      h("td", { style: `--share: ${(100 * value) / total}%; ${this.#tint(state)}` }, write(value));
    return h(
      tag,
      {},
      h("th", { scope: "row" }, label),
      h("td.weight", {}, weight),
      values.map(cell),
    );
  }

  #unknown(tag, label) {
    return this.#row(
      tag,
      label,
      "",
      this.scene.states.map(() => 0),
      () => "?",
    );
  }

  #step(words) {
    return words && h("tr.step", {}, h("th", { colspan: this.scene.states.length + 2 }, words));
  }

  #of(values, row) {
    const { length } = this.scene.states;
    return [...values.subarray(row * length, (row + 1) * length)];
  }

  #tint(state) {
    return `--state: ${stateColour(this.lab, state)}`;
  }
}
