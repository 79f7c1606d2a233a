// How the page looks: light or dark, and the presenter's view. Both choices are remembered.
import { iconButton } from "./dom.js";
import { Palette } from "./palette.js";
import { remembered } from "./values.js";

export function looks(lab, root, signal) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const theme = remembered("localStorage", "theme");
  const presenting = remembered("sessionStorage", "presenting");
  lab.isPresenting = presenting.get() === "true";

  const toggle = () => lab.set({ isPresenting: !lab.isPresenting });
  const present = iconButton("present", "Presenter’s view", toggle, "P");
  const apply = () => {
    root.dataset.theme = theme.get() ?? (system.matches ? "dark" : "light");
    root.dataset.presenting = lab.isPresenting;
    present.setAttribute("aria-pressed", lab.isPresenting);
    presenting.set(lab.isPresenting);
    if (!root.isConnected) return;
    lab.palette = new Palette(root, lab.catalogue.colours);
    lab.emit("theme");
    lab.set({});
  };
  lab.on("view", () => root.dataset.presenting !== String(lab.isPresenting) && apply());
  system.addEventListener("change", apply, { signal });
  // Type grows with the window, and a notebook attaches the view only after it is built.
  new ResizeObserver(apply).observe(root);
  document.fonts.addEventListener("loadingdone", apply, { signal });
  const darken = () => {
    theme.set(root.dataset.theme === "dark" ? "light" : "dark");
    apply();
  };
  return [present, iconButton("theme", "Light or dark", darken)];
}
