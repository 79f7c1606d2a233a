// Messages over the network: errors, reports on a file, and why the page is waiting.
import { fill, h, iconButton } from "./dom.js";

const PATIENCE_MS = 700;
const REPORT_MS = 9000;

function whyWaiting({ connection }) {
  const status = window.solara?.debug?.connectionStatus ?? "connected";
  if (status !== "connected")
    return "The server cannot be reached. If it has stopped, start it and reload.";
  return connection.delay > PATIENCE_MS
    ? "Working… A rule’s first use takes a few seconds to compile."
    : "";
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
    const reason = whyWaiting(lab);
    waiting.hidden = !reason;
    if (waiting.textContent !== reason) waiting.textContent = reason;
  }, 150);
  signal.addEventListener("abort", () => clearInterval(watch));
  return h("div.notices", {}, waiting, message);
}
