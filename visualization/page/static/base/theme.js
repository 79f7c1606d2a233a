// Light or dark: the system's choice until the user makes her own.
import { iconButton } from "./dom.js";
import { Palette } from "./palette.js";

const KEY = "belief-samples-theme";

export function themeButton(lab, root, signal) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    root.dataset.theme = localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");
    if (!root.isConnected) return;
    lab.palette = new Palette(root, lab.catalogue.colours);
    lab.emit("theme");
    lab.set({});
  };
  system.addEventListener("change", apply, { signal });
  // Type grows with the window, and a notebook attaches the view only after it is built.
  new ResizeObserver(apply).observe(root);
  document.fonts.addEventListener("loadingdone", apply, { signal });
  return iconButton("theme", "Light or dark", () => {
    localStorage.setItem(KEY, root.dataset.theme === "dark" ? "light" : "dark");
    apply();
  });
}
