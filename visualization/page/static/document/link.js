// The document as an address, which holds whatever differs from its lesson.
import { same } from "../base/values.js";

const VIEW = { colouring: ["truth", "favourite"], speed: ["slow", "steady", "glide"] };
const WORDS = ["network", "rule", "versus"];

export function link(lab) {
  const { lesson, phase, settings, moved, round } = lab.document;
  const query = new URLSearchParams(lesson ? { lesson } : {});
  // The server may have been started on a file, which a link to another network must overrule.
  const overrules = lab.taught.settings.network === "own" && settings.network !== "own";
  for (const [key, value] of Object.entries(settings)) {
    const text = WORDS.includes(key) ? (value ?? "") : JSON.stringify(value);
    if (overrules || !same(value, lab.taught.settings[key])) query.set(key, text);
  }
  for (const key of Object.keys(VIEW))
    if (lab[key] !== lab.taught.view[key]) query.set(key, lab[key]);
  if (Object.keys(moved).length) query.set("moved", JSON.stringify(moved));
  if (phase === "answer") query.set("phase", phase);
  if (round !== lab.taught.round) query.set("round", round);
  return `${location.href.split("#")[0]}${String(query) && "#"}${query}`;
}

// The document and the view that the address holds. A fault throws an error that says what it is.
export function readLink({ lessons }) {
  const query = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { lesson = 0, phase, round, moved = "{}", ...rest } = query;
  if (!/^\d+$/.test(lesson) || !lessons[lesson]) throw new Error(`there is no lesson ${lesson}.`);
  const [settings, view] = [{ ...lessons[lesson].settings }, {}];
  for (const key of Object.keys(VIEW)) view[key] = lessons[lesson].view[key];
  for (const [key, text] of Object.entries(rest)) {
    if (VIEW[key]?.includes(text)) view[key] = text;
    else settings[key] = WORDS.includes(key) ? text || null : parse(text);
  }
  const document = {
    lesson: Number(lesson),
    phase: phase === "answer" ? phase : undefined,
    settings,
    moved: parse(moved, arePositions),
    round: round ? parse(round, (it) => Number.isInteger(it) && it >= 0) : lessons[lesson].round,
  };
  return { document, view };
}

const arePositions = (moved) =>
  Object.entries(moved).every(
    ([node, spot]) => /^\d+$/.test(node) && spot.length === 2 && spot.every(Number.isFinite),
  );

function parse(text, isValid = () => true) {
  try {
    const value = JSON.parse(text);
    if (isValid(value)) return value;
  } catch {
    // The same fault as a value of the wrong kind.
  }
  throw new Error("it is cut short or mistyped.");
}
