// The choices of how to read a network file, in words. Each shows what was really used.
import { field, h, options } from "../base/dom.js";
import { clipped } from "../base/names.js";
import { holds } from "../base/values.js";

// Each entry is a label and the reading options that it stands for.
const DIRECTIONS = [
  ["As in the file", { reverse: null, mutual: null }],
  ["The other way round", { reverse: true, mutual: null }],
  ["Both ways", { reverse: null, mutual: true }],
];
const among = (option, entries) => entries.map(([label, value]) => [label, { [option]: value }]);
const ENCODINGS = among("encoding", [
  ["Unicode", null],
  ["Western European, Windows", "cp1252"],
  ["Western European, Mac", "mac_roman"],
  ["Central European", "cp1250"],
  ["Cyrillic", "cp1251"],
  ["Greek", "cp1253"],
  ["Turkish", "cp1254"],
  ["Japanese", "cp932"],
  ["Chinese, simplified", "gb18030"],
  ["Chinese, traditional", "big5"],
  ["Korean", "cp949"],
]);
const LAYOUTS = among("layout", [
  ["As the file shows", null],
  ["One tie", "edges"],
  ["A row of a matrix", "matrix"],
  ["An agent and everyone she listens to", "lists"],
]);
const HEADERS = among("header", [
  ["As the file shows", null],
  ["Names of columns", true],
  ["Data", false],
]);
const PARTS = among("largest_component", [
  ["Everyone", null],
  ["The largest strongly connected part", true],
]);
// What was said of one sheet does not hold for another.
const OF_A_SHEET = ["source", "target", "weight", "relation", "layout", "header", "missing"];

export function readingFields(outline, given, choose, isMoreOpen) {
  const { sheets, columns, relations } = outline;
  const used = { ...given, sheet: outline.sheet, weight: outline.weight ?? given.weight };
  const isUsed = ([, meant]) =>
    holds(meant, Object.fromEntries(Object.keys(meant).map((key) => [key, used[key] ?? null])));

  const menu = (name, label, entries, chosen = entries.findIndex(isUsed)) => {
    const onchange = ({ target }) => choose(entries[target.value][1]);
    const select = h("select", { name, onchange }, options(entries.map(([text], i) => [i, text])));
    if (chosen < 0) select.prepend(h("option", { disabled: true }, given[name] ?? "Choose…"));
    select.selectedIndex = Math.max(0, chosen);
    return field("half", label, select);
  };
  const ticks = (name, label, entries, ticked) => {
    const tick = ([text, key], i) => {
      const onchange = ({ target }) => {
        const keys = entries.map(([, it]) => it);
        const now = keys.filter((it) => (it === key ? target.checked : ticked.includes(it)));
        choose({ [name]: now.length ? now : null });
      };
      const box = h("input", {
        type: "checkbox",
        name: `${name}-${i}`,
        checked: ticked.includes(key),
        onchange,
      });
      return h("label", { title: text }, box, clipped(text, 40));
    };
    return h("fieldset.checks", {}, h("legend", {}, label), entries.map(tick));
  };

  const named = columns.map(({ key, name }) => [name || `Column ${key}`, key]);
  const ends = (name) => (outline[name].length ? outline[name] : [given[name] ?? []].flat());
  const cleared = Object.fromEntries(OF_A_SHEET.map((option) => [option, null]));
  const weights = [
    ["As the file shows", { weight: null, unweighted: null }],
    ["None: every edge has weight 1", { weight: null, unweighted: true }],
    ...named.map(([name, weight]) => [name, { weight, unweighted: null }]),
  ];
  const kinds = given.relation === "all" ? relations : [given.relation ?? []].flat();
  const isTable = outline.rows.some((cells) => cells.length > 1);
  const hasColumns = isTable && named.length > 1;
  return [
    h(
      "div.fields",
      {},
      sheets.length > 1 &&
        menu(
          "sheet",
          "Sheet",
          sheets.map((sheet) => [sheet, { ...cleared, sheet }]),
          sheets.indexOf(outline.sheet),
        ),
      hasColumns && ticks("source", "Who listens", named, ends("source")),
      hasColumns && ticks("target", "Whom they listen to", named, ends("target")),
      relations.length > 1 &&
        ticks(
          "relation",
          "Relations",
          relations.map((it) => [it, it]),
          kinds,
        ),
      menu("direction", "Direction", DIRECTIONS),
      menu("weight", "Weights", weights),
    ),
    h(
      "details.more",
      { open: isMoreOpen },
      h("summary", {}, "Encoding, layout and more"),
      h(
        "div.fields",
        {},
        menu("encoding", "Text encoding", ENCODINGS),
        menu("largest_component", "Keep", PARTS),
        isTable && [
          menu("layout", "Each row is", LAYOUTS),
          menu("header", "The first row is", HEADERS),
        ],
      ),
    ),
  ];
}
