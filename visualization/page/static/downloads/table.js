// The recorded frames as CSV: a row for each rule, round and agent.

// A spreadsheet would run a cell that starts like a formula, so such a name gets an apostrophe.
function cell(text) {
  const isFormula = /^\s*[=+\-@]/.test(text) && !/^-\d+$/.test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

const number = (value) => Number(value.toPrecision(7));

export function table({ scene, timeline }) {
  const { names, states } = scene;
  const header = ["rule", "round", "leaped", "true_state", "agent", "log10_error"];
  const parts = [
    "\ufeff",
    [...header, ...states.map((state) => `belief_${state}`)].map(cell).join(),
    "\n",
  ];
  const agents = names.map(cell);
  scene.runs.forEach((rule, side) => {
    // A rule that has stopped stands unchanged in every later frame.
    for (const run of new Set(timeline.frames.map(({ runs }) => runs[side]))) {
      const start = [cell(rule.name), run.round, run.leaped, cell(states[run.truth])].join();
      const rows = agents.map((agent, node) => {
        const belief = run.belief.subarray(node * states.length, (node + 1) * states.length);
        return `${start},${agent},${number(run.log_error[node])},${Array.from(belief, number)}\n`;
      });
      parts.push(rows.join(""));
    }
  });
  return new Blob(parts, { type: "text/csv" });
}
