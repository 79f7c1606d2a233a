// The page's address holds whatever differs from the lesson, so that it reproduces the set-up.
import { openLesson } from "./lessons.js";

const VIEW = { colouring: ["truth", "favourite"], speed: ["slow", "steady", "glide"] };
const WORDS = ["network", "rule", "versus"];

export function link(lab) {
  const { settings, view } = lab.catalogue.lessons[lab.lesson];
  const query = new URLSearchParams(lab.lesson ? { lesson: lab.lesson } : {});
  // The server may have been started on a file, which a link to a built-in network must overrule.
  const overrules = lab.scene.own && lab.scene.settings.network !== "own";
  for (const [key, value] of Object.entries(lab.scene.settings)) {
    const text = WORDS.includes(key) ? (value ?? "") : JSON.stringify(value);
    if (overrules || JSON.stringify(value) !== JSON.stringify(settings[key])) query.set(key, text);
  }
  for (const key of Object.keys(VIEW)) if (lab[key] !== view[key]) query.set(key, lab[key]);
  return `${location.origin}${location.pathname}${String(query) && "#"}${query}`;
}

// An uploaded file is in no link, so its tab keeps the plain address.
export const isLinkable = (lab) => !(lab.scene.is_upload && lab.scene.settings.network === "own");

export async function followLink(lab) {
  const { lesson = 0, ...rest } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const [settings, view] = [{}, {}];
  let problem = `there is no lesson ${lesson}.`;
  try {
    for (const [key, text] of Object.entries(rest)) {
      if (VIEW[key]?.includes(text)) view[key] = text;
      else settings[key] = WORDS.includes(key) ? text || null : JSON.parse(text);
    }
    if (await openLesson(lab, Number(lesson), settings, view)) return;
    if (lab.catalogue.lessons[lesson]) problem = lab.notice;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    problem = "it is cut short or mistyped.";
  }
  await openLesson(lab, 0);
  lab.notify(`That link does not work: ${problem}`);
}

export function keepAddress(lab, signal) {
  lab.on("settings view", () => {
    if (!lab.scene) return;
    const address = isLinkable(lab) ? link(lab) : location.origin + location.pathname;
    if (address !== location.href) history.replaceState(history.state, "", address);
  });
  window.addEventListener("hashchange", () => followLink(lab), { signal });
}
