// Undo and redo. On a page of its own they are the browser's Back and Forward.
import { iconButton } from "../base/dom.js";
import { remembered } from "../base/values.js";
import { openLesson } from "../controls/lessons.js";
import { link, readLink } from "./link.js";

// Browsers refuse to rewrite the address much more often.
const AMEND_MS = 400;

// The lesson's own tab and agent come back with it, but an undone edit leaves them alone.
const viewFor = (lab, { lesson }) =>
  lab.scene && lesson === lab.lesson ? {} : lab.catalogue.lessons[lesson].view;

// In a notebook, or a saved page.
export class ListHistory {
  depth = -1;
  #documents = [];

  constructor(lab) {
    this.lab = lab;
    lab.on("leaving", () => (this.#documents[this.depth] = lab.document));
    lab.on("edit", () => this.#documents.splice(++this.depth, Infinity, lab.document));
  }

  get top() {
    return this.#documents.length - 1;
  }

  go(by) {
    const { lab } = this;
    if (!this.#documents[this.depth + by]) return;
    if (!lab.pending) this.#documents[this.depth] = lab.document;
    const document = this.#documents[(this.depth += by)];
    lab.open(document, { view: viewFor(lab, document), isEdit: false });
  }
}

export class AddressHistory {
  depth = history.state?.depth ?? 0;
  #top = remembered("sessionStorage", "last-edit");
  #isMoving = false;

  constructor(lab, signal) {
    this.lab = lab;
    if (history.state?.depth === undefined) this.#top.set(0);
    lab.on("leaving", () => this.#amend());
    lab.on("edit", () => {
      history.pushState({ depth: ++this.depth }, "", link(lab));
      this.#top.set(this.depth);
    });
    const amend = () => lab.scene && !lab.pending && !this.#isMoving && this.#amend();
    lab.on("idle view play", amend);
    const timer = setInterval(amend, AMEND_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    this.#bridgeReloads(signal);
    const arrive = ({ state }) => {
      // An address that was typed or pasted is a new entry.
      if (state?.depth === undefined) this.#top.set(this.depth + 1);
      [this.depth, this.#isMoving] = [state?.depth ?? this.top, false];
      this.follow();
    };
    window.addEventListener("popstate", arrive, { signal });
  }

  get top() {
    return Number(this.#top.get());
  }

  go(by) {
    if (this.#isMoving || this.depth + by < 0 || this.depth + by > this.top) return;
    if (!this.lab.pending) this.#amend();
    this.#isMoving = true;
    history.go(by);
  }

  // Open what the address holds.
  async follow() {
    const { lab } = this;
    let problem;
    try {
      const { document, view } = readLink(lab.catalogue);
      const play = !lab.scene && !document.lesson && !document.round;
      const options = { view: { ...viewFor(lab, document), ...view }, play, isEdit: false };
      if (await lab.open(document, options)) return;
      problem = lab.notice;
    } catch (error) {
      problem = error.message;
    }
    if (!lab.scene) await openLesson(lab, 0);
    lab.notify(`That link does not work: ${problem}`);
  }

  // A reload goes to the address as it last stood, which may be a few frames behind the screen.
  #bridgeReloads(signal) {
    const parting = remembered("sessionStorage", "parting");
    const [stale, exact] = JSON.parse(parting.get()) ?? [];
    if (stale === location.href) history.replaceState(history.state, "", exact);
    parting.set(null);
    const part = () =>
      this.lab.scene && parting.set(JSON.stringify([location.href, link(this.lab)]));
    window.addEventListener("pagehide", part, { signal });
  }

  #amend() {
    const address = link(this.lab);
    if (address !== location.href || history.state?.depth !== this.depth)
      history.replaceState({ depth: this.depth }, "", address);
  }
}

export function historyButtons(lab, history) {
  const undo = iconButton("undo", "Undo", () => history.go(-1), "Ctrl+Z");
  const redo = iconButton("redo", "Redo", () => history.go(1), "Ctrl+Shift+Z");
  lab.on("idle edit", () => {
    undo.setAttribute("aria-disabled", history.depth <= 0);
    redo.setAttribute("aria-disabled", history.depth >= history.top);
  });
  return [undo, redo];
}
