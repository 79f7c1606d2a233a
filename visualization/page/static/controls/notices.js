// Messages over the network: errors, reports on a file, and why the page is waiting.
import { fill, h, iconButton } from "../base/dom.js";

const PATIENCE_MS = 700;
const SILENCE_MS = 60000;
const REPORT_MS = 9000;
const LOST = "The connection is lost. If the server has stopped, start it and reload.";

function whyWaiting({ connection: { delay } }, before) {
  const status = window.solara?.debug?.connectionStatus ?? "connected";
  if (status !== "connected") return LOST;
  if (delay <= PATIENCE_MS) return "";
  // A restarted server takes the socket back but knows nothing of this run. Only an answer counts.
  if (before === LOST) return LOST;
  return delay > SILENCE_MS
    ? "No answer for a minute. The connection may be lost."
    : "Working… A rule’s first use takes a few seconds to compile.";
}

export function notices(lab, signal) {
  const message = h("div.notice", { role: "alert", hidden: true });
  const waiting = h("div.waiting", { role: "status", hidden: true });
  const dismiss = () => (message.hidden = true);
  let timer;

  lab.on("notice", ({ text, kind, remedies }) => {
    clearTimeout(timer);
    message.hidden = !text;
    message.dataset.kind = kind;
    const buttons = remedies.map(({ label, act }) =>
      h("button.remedy", { onclick: act }, `Read with ${label}`),
    );
    fill(message, h("div", {}, h("p", {}, text), buttons), iconButton("close", "Dismiss", dismiss));
    if (kind === "report") timer = setTimeout(dismiss, REPORT_MS);
  });

  const watch = setInterval(() => {
    const reason = whyWaiting(lab, waiting.textContent);
    waiting.hidden = !reason;
    if (waiting.textContent !== reason) waiting.textContent = reason;
  }, 150);
  signal.addEventListener("abort", () => clearInterval(watch));
  return h("div.notices", {}, waiting, message);
}
