// A button that opens a dialog of the same name.

import { h } from "../dom.js";

export function dialog(title, ...parts) {
  const close = h("button", { onclick: () => box.close() }, "Close");
  const box = h("dialog", {}, h("header", {}, h("h2", {}, title), close), parts);
  return h("div", {}, h("button", { onclick: () => box.showModal() }, title), box);
}
