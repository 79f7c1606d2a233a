// A plot on the screen.
//
// Lines are added to a hidden layer as frames arrive. A draw only uncovers it up to the playhead.
import { blank, h } from "../base/dom.js";
import { decadesShown, Plot } from "./plot.js";

export class Chart {
  axes = h("canvas");
  canvas = h("canvas.lines");
  #lines = h("canvas");
  #drawn = null; // the last frame on the hidden layer; null when all must be drawn afresh

  constructor(lab, quantity) {
    Object.assign(this, { lab, quantity });
    this.note = h("span");
    this.surface = h(
      "div.surface",
      {
        role: "img",
        "aria-label": quantity.title(lab),
        onclick: (event) => this.#linkAt(event) && lab.find(this.#linkAt(event).node),
        onpointermove: (event) =>
          (this.surface.style.cursor = this.#linkAt(event) ? "pointer" : ""),
      },
      this.axes,
      this.canvas,
    );
    this.element = h(
      "figure.chart",
      {},
      h("figcaption", {}, h("b", {}, quantity.title(lab)), this.note),
      this.surface,
    );
    const forget = () => {
      this.#drawn = null;
      lab.redraw();
    };
    lab.on("outlook theme", forget);
    lab.on("draw", () => this.draw());
    new ResizeObserver(forget).observe(this.surface);
  }

  draw() {
    const { lab, quantity } = this;
    const { frames, head } = lab.timeline;
    const shape = `${decadesShown(lab.timeline)} ${quantity.note(lab)}`;
    if (!frames.includes(this.#drawn) || shape !== this.shape) this.#begin(shape);
    const { plot } = this;
    if (!plot.size[1]) return;
    if (this.#drawn !== head)
      plot.drawLines(this.#lines.getContext("2d"), frames.slice(frames.indexOf(this.#drawn)));
    this.#drawn = head;
    const pen = blank(this.canvas, ...plot.size);
    plot.drawPresent(pen, () => pen.drawImage(this.#lines, 0, 0, ...plot.size));
  }

  #begin(shape) {
    const { lab, quantity, surface } = this;
    this.note.textContent = quantity.note(lab);
    const plot = new Plot(lab, quantity, [surface.clientWidth, surface.clientHeight]);
    Object.assign(this, { plot, shape });
    this.#drawn = lab.timeline.frames[0];
    blank(this.#lines, ...plot.size);
    plot.drawAxes(blank(this.axes, ...plot.size));
  }

  #linkAt({ offsetX, offsetY }) {
    return this.plot?.links.find(
      ({ x, y }) => offsetX >= x && Math.abs(offsetY - y) < this.plot.em / 2,
    );
  }
}
