// Building elements. Strings always become text, never markup.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.map((each) => `bs-${each}`));
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(key, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const options = (pairs) => pairs.map(([value, label]) => h("option", { value }, label));

export const field = (width, label, ...controls) =>
  h(`label.field.${width}`, {}, h("span", {}, label), controls);

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h2.5v14H7zM14.5 5H17v14h-2.5z",
  step: "M6 6v12l9-6zM18 6v12",
  reset: "M5 12a7 7 0 1 0 2.3-5.2L5 9M5 4v5h5",
  flip: "M4 8h15l-4-4M20 16H5l4 4",
  inspect: "M6 4l12 8-5.5 1.5L10 19z",
  tie: "M4 12h16M8 8l-4 4 4 4M16 8l4 4-4 4",
  listen: "M4 12h16M15 7l5 5-5 5",
  cut: "M3 12h6M15 12h6M14 5l-4 14",
  expert: "M12 3.5l2.6 5.6 6 .7-4.4 4.1 1.2 6-5.4-3-5.4 3 1.2-6L3.4 9.8l6-.7z",
  stubborn: "M5.5 5.5h13v13h-13z",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  theme: "M19 14.5A8 8 0 0 1 9.5 5a7.5 7.5 0 1 0 9.5 9.5z",
  share: "M12 4v11M7 10l5 5 5-5M5 20h14",
  undo: "M9 6L4 11l5 5M4 11h10a5 5 0 0 1 5 5v2",
  redo: "M15 6l5 5-5 5M20 11H10a5 5 0 0 0-5 5v2",
  present: "M3 5h18M5 5v10h14V5M12 15v3M8 21l4-3 4 3",
  close: "M6 6l12 12M18 6L6 18",
};

export function icon(name) {
  const create = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const [svg, path] = [create("svg"), create("path")];
  path.setAttribute("d", ICONS[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", `bs-icon bs-icon-${name}`);
  svg.append(path);
  return svg;
}

export function iconButton(name, label, onclick, shortcut) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return h("button.round", { "aria-label": label, title, onclick }, icon(name));
}

// Buttons of which one is pressed: the one whose key is `lab[property]`.
export function choice(
  lab,
  tag,
  name,
  property,
  options,
  choose = (key) => lab.set({ [property]: key }),
) {
  const buttons = options.map(({ key, label, title }) =>
    h("button", { title, onclick: () => choose(key) }, label),
  );
  const mark = () =>
    buttons.forEach((button, i) =>
      button.setAttribute("aria-pressed", options[i].key === lab[property]),
    );
  lab.on("view", mark);
  mark();
  return h(tag, { role: "group", "aria-label": name }, buttons);
}

// Size a canvas to `width` by `height` CSS pixels, sharp on any screen, and clear it.
export function blank(canvas, width, height) {
  const ratio = Math.min(window.devicePixelRatio, 2);
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * ratio)));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const pen = canvas.getContext("2d");
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return pen;
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
