// Errors, reports, why the page is waiting, and words that only a screen reader hears.
import { fill, h, iconButton } from "../base/dom.js";

const PATIENCE_MS = 700;
const UNHEARD_MS = 2500;
const SILENCE_MS = 60000;
const PASSING_MS = 5000;

function whyWaiting({ delay, isHeard }) {
  const status = window.solara?.debug?.connectionStatus ?? "connected";
  if (status !== "connected")
    return "The connection is lost. If the server has stopped, start it and reload: the address keeps your work.";
  if (delay <= PATIENCE_MS) return "";
  if (isHeard && delay < SILENCE_MS) return "Working…";
  if (delay < UNHEARD_MS) return "";
  return "Python is not answering. It is busy or has stopped, or the connection is lost.";
}

export function notices(lab, signal) {
  const message = h("div.notice", { role: "alert", hidden: true });
  const waiting = h("div.waiting", { role: "status", hidden: true });
  const spoken = h("div.spoken", { role: "status" });
  const dismiss = () => (message.hidden = true);
  let timer;

  // Only a "passing" notice goes by itself.
  lab.on("notice", ({ text, kind }) => {
    clearTimeout(timer);
    message.hidden = !text;
    message.dataset.kind = kind;
    fill(message, h("p", {}, text), iconButton("close", "Dismiss", dismiss));
    if (kind === "passing") timer = setTimeout(dismiss, PASSING_MS);
  });
  lab.on("say", (text) => (spoken.textContent = text));

  const watch = setInterval(() => {
    const reason = whyWaiting(lab.connection);
    waiting.hidden = !reason;
    if (waiting.textContent !== reason) waiting.textContent = reason;
  }, 150);
  signal.addEventListener("abort", () => clearInterval(watch));
  return h("div.notices", {}, waiting, message, spoken);
}
