// What the colours and marks mean, and the choice between the two colourings.
import { choice, fill, h, icon } from "../base/dom.js";
import { measured, percent } from "../base/format.js";
import { stateColour } from "../base/palette.js";

const colourings = (lab) => [
  { key: "truth", label: measured(lab) },
  { key: "favourite", label: "Favourite state" },
];

// Colour scales as [label before, colours, label after, label within], also for the picture.
export function scales({ scene, palette, colouring, timeline }) {
  const { wrong, neutral, right } = palette;
  const even = percent(1 / scene.states.length);
  if (colouring === "truth") return [["0%", [wrong, neutral, right], "100%", even]];
  const label = (name, state) => (state === timeline.frame.truth ? `${name} (true)` : name);
  return scene.states.map((name, state) => [
    "",
    [neutral, stateColour({ scene, palette }, state)],
    label(name, state),
  ]);
}

export function legend(lab) {
  const colours = h("div.scales");
  let shown = "";
  lab.on("view frame", () => {
    const wanted = lab.scene ? scales(lab) : [];
    if (shown === JSON.stringify(wanted)) return;
    shown = JSON.stringify(wanted);
    const bar = (stops, middle) =>
      h("i", { style: `background: linear-gradient(90deg, ${stops})` }, middle);
    fill(
      colours,
      wanted.map(([low, stops, high, middle]) => h("span", {}, low, bar(stops, middle), high)),
    );
  });
  const marks = [
    ["expert", "expert"],
    ["stubborn", "stubborn"],
    ["listen", "listens to"],
  ];
  return h(
    "div.legend",
    {},
    choice(lab, "div.segments", "Colour", "colouring", colourings(lab)),
    colours,
    h(
      "div.symbols",
      {},
      marks.map(([name, label]) => h("span", {}, icon(name), label)),
    ),
  );
}
