// A pen that writes SVG. It answers to as much of a canvas's pen as the page's drawing uses.

const ANCHORS = { left: "start", center: "middle", right: "end" };
const short = (value) => Number(value.toFixed(2));

function element(tag, attributes, parent) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (value) made.setAttribute(key, typeof value === "number" ? short(value) : value);
  }
  parent?.append(made);
  return made;
}

export class SvgPen {
  fillStyle = "#000";
  strokeStyle = "#000";
  lineWidth = 1;
  lineJoin = "miter";
  globalAlpha = 1;
  font = "10px sans-serif";
  textAlign = "left";
  textBaseline = "middle";
  dashes = [];
  #saved = [];
  #path = "";
  #clips = 0;
  #ruler = document.createElement("canvas").getContext("2d");

  constructor(width, height) {
    this.root = this.group = element("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  }

  toBlob() {
    return new Blob([new XMLSerializer().serializeToString(this.root)], { type: "image/svg+xml" });
  }

  save() {
    this.#saved.push({ ...this });
  }
  restore() {
    Object.assign(this, this.#saved.pop());
  }
  translate(x, y) {
    this.group = element("g", { transform: `translate(${short(x)} ${short(y)})` }, this.group);
  }
  clip() {
    const id = `clip-${++this.#clips}`;
    element("path", { d: this.#path }, element("clipPath", { id }, this.group));
    this.group = element("g", { "clip-path": `url(#${id})` }, this.group);
  }
  setLineDash(dashes) {
    this.dashes = dashes;
  }

  beginPath() {
    this.#path = "";
  }
  moveTo(x, y) {
    this.#add("M", x, y);
  }
  lineTo(x, y) {
    this.#add(this.#path ? "L" : "M", x, y);
  }
  quadraticCurveTo(...points) {
    this.#add("Q", ...points);
  }
  closePath() {
    this.#add("Z");
  }
  // Always a whole circle.
  arc(x, y, radius) {
    this.moveTo(x - radius, y);
    for (const way of [2, -2]) this.#add("a", radius, radius, 0, 1, 0, way * radius, 0);
  }
  rect(x, y, width, height) {
    this.moveTo(x, y);
    this.#add("l", width, 0, 0, height, -width, 0);
    this.closePath();
  }

  fill() {
    if (this.#path) element("path", { d: this.#path, ...this.#filled }, this.group);
  }
  stroke() {
    if (this.#path) element("path", { d: this.#path, ...this.#stroked }, this.group);
  }
  fillRect(x, y, width, height) {
    element("rect", { x, y, width, height, ...this.#filled }, this.group);
  }

  measureText(text) {
    return Object.assign(this.#ruler, { font: this.font }).measureText(text);
  }
  fillText(...label) {
    this.#write(this.#filled, ...label);
  }
  strokeText(...label) {
    this.#write(this.#stroked, ...label);
  }

  get #filled() {
    return { fill: this.fillStyle, opacity: this.globalAlpha < 1 && this.globalAlpha };
  }
  get #stroked() {
    const line = { "stroke-width": this.lineWidth, "stroke-linejoin": this.lineJoin };
    const dashes = { "stroke-dasharray": this.dashes.join(" ") };
    return { ...this.#filled, fill: "none", stroke: this.strokeStyle, ...line, ...dashes };
  }

  #add(command, ...numbers) {
    this.#path += command + numbers.map(short).join(" ");
  }

  #write(paint, text, x, y, most = Infinity) {
    if (!text) return;
    const [, weight, size, family] = this.font.match(/^(\d+) ([\d.]+)px (.*)/);
    const font = { "font-weight": weight, "font-size": Number(size), "font-family": family };
    const isSqueezed = this.measureText(text).width > most;
    // Slide programs ignore dominant-baseline, so the text is lowered to its middle here.
    const place = { x, y: y + 0.33 * size, "text-anchor": ANCHORS[this.textAlign] };
    const fit = isSqueezed && { textLength: most, lengthAdjust: "spacingAndGlyphs" };
    const written = element("text", { ...place, ...font, ...fit, ...paint }, this.group);
    // XML cannot hold control characters.
    written.textContent = text.replace(/\p{Cc}/gu, " ");
  }
}
