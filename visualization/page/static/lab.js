// What one view of the page shows, and the requests that change it.
//
// Events: "scene" (a new society), "frame" (another round is shown), "view" (a choice that needs
// no Python), "play", "notice", and "draw" whenever the picture has moved.
import { Timeline } from "./timeline.js";

export const UNEDITED = { ties: [], made_expert: {}, made_stubborn: {} };

export class Lab {
  timeline = new Timeline();
  scene = null;
  settings = null; // those asked for last; the scene catches up with them
  lesson = 0;
  colouring = "truth";
  tool = "inspect";
  tab = "sandbox";
  selected = null;
  tieFrom = null;
  #listeners = {};
  #fetching = false;
  #changes = 0; // requests for a new scene that are still under way
  #drawn = {};

  constructor(connection, catalogue) {
    Object.assign(this, { connection, catalogue });
  }

  on(events, listener) {
    for (const event of events.split(" ")) (this.#listeners[event] ??= []).push(listener);
  }

  emit(event, detail) {
    for (const listener of this.#listeners[event] ?? []) listener(detail);
  }

  set(view) {
    Object.assign(this, view);
    this.emit("view");
    this.redraw();
  }

  redraw() {
    this.#drawn.index = null;
  }

  // Restart with these settings changed. Of several quick changes, only the last is built.
  change(changes = {}) {
    const settings = (this.settings = { ...this.settings, ...changes });
    return this.#restart(() => settings === this.settings && { do: "set_up", settings });
  }

  async upload(file, options) {
    const { upload_bytes: most } = this.catalogue.limits;
    if (file.size > most) {
      return this.notify(`${file.name} is too large: the page takes up to ${most / 1e6} MB.`);
    }
    const request = { do: "upload", name: file.name, options };
    const bytes = await file.arrayBuffer().catch((error) => this.notify(error.message));
    if (!bytes) return;
    if (await this.#restart(() => request, [bytes])) return this.set({ lesson: 0 });
    // Where a file could mean two things, the reader names the options that would settle it.
    const offers = [...this.notice.matchAll(/(\w+)=(True|False|\d+|"[^"]*") \((--[^)]+)\)/g)];
    const remedies = offers.map(([, name, value, label]) => ({
      label,
      act: () =>
        this.upload(file, {
          ...options,
          [name]: JSON.parse(value.replace(/^[TF]/, (first) => first.toLowerCase())),
        }),
    }));
    this.notify(this.notice, "error", remedies);
  }

  async reset() {
    this.timeline.stop();
    await this.change();
  }

  async flipTruth() {
    const reply = await this.ask(() => ({ do: "flip" }));
    if (!reply) return;
    this.scene.outlook = reply.outlook;
    this.timeline.add(reply.frame);
    this.timeline.index = this.timeline.last;
    this.emit("outlook");
  }

  notify(text, kind = "error", remedies = []) {
    this.notice = text;
    this.emit("notice", { text, kind, remedies });
  }

  ask(describe, buffers) {
    return this.connection.ask(describe, buffers).catch((error) => this.notify(error.message));
  }

  tick(seconds) {
    const { timeline } = this;
    timeline.tick(seconds);
    if (!this.#fetching) this.#fetch();
    const { frame, index, playing, head } = timeline;
    const before = this.#drawn;
    this.#drawn = { frame, index, playing, head };
    if (playing !== before.playing) this.emit("play");
    if (frame !== before.frame) this.emit("frame");
    if (index !== before.index || head !== before.head) this.emit("draw");
  }

  async #fetch() {
    this.#fetching = true;
    while (this.timeline.wanted && !this.#changes) {
      const stride = this.timeline.wanted;
      const frame = await this.ask(() => ({ do: "next", stride }));
      if (frame) this.timeline.add(frame);
      else this.timeline.stop();
    }
    this.#fetching = false;
  }

  async #restart(describe, buffers) {
    this.#changes += 1;
    const reply = await this.ask(describe, buffers);
    this.#changes -= 1;
    if (reply) this.#show(reply);
    if (!this.#changes && this.scene) {
      this.settings = this.scene.settings;
      this.emit("settings");
    }
    return Boolean(reply);
  }

  #show({ scene, frame, report }) {
    const old = this.scene;
    // Nodes stay where the user dragged them for as long as the network is the same one.
    scene.rearranged = old?.arrangement !== scene.arrangement;
    if (!scene.rearranged) scene.positions = old.positions;
    else this.selected = null;
    this.scene = scene;
    this.timeline.start(frame, scene.end);
    this.notify(report, "report");
    this.emit("scene");
    this.emit("outlook");
    this.set({ tieFrom: null });
  }
}
