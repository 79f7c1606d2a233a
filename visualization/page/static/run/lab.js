// What one view of the page shows, and the requests that change it.
//
// Events: "scene" (a new society), "frame" (another round is shown), "view" (a choice that needs
// no Python), "outlook" (another forecast), "play", "notice", and "draw" when the picture moves.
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
  uploaded = null; // the last file that was read, and the options that it was read with
  #coming = {}; // the view that belongs to the settings asked for, and waits for their scene
  #autoplay = false;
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
  change(changes = {}, view = {}) {
    const settings = (this.settings = { ...this.settings, ...changes });
    this.#coming = { ...this.#coming, ...view };
    const describe = () => settings === this.settings && { do: "set_up", settings };
    return this.#restart(describe, this.#coming);
  }

  // Restart and play, unless a reset comes first.
  play(changes, view) {
    this.#autoplay = true;
    return this.change(changes, view);
  }

  async upload(file, options) {
    const { upload_bytes: most } = this.catalogue.limits;
    if (file.size > most) {
      return this.notify(`${file.name} is too large: the page takes up to ${most / 1e6} MB.`);
    }
    const request = { do: "upload", name: file.name, options };
    const bytes = await file.arrayBuffer().catch((error) => this.notify(error.message));
    if (!bytes) return;
    const view = { lesson: 0, uploaded: { file, options } };
    if (await this.#restart(() => request, view, [bytes])) return;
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
    this.#autoplay = false;
    this.timeline.stop();
    await this.change();
  }

  async flipTruth() {
    const reply = await this.ask(() => ({ do: "flip" }));
    if (!reply) return;
    this.timeline.add({ ...reply.frame, outlook: reply.outlook });
    this.timeline.index = this.timeline.last;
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
    if (frame.outlook !== this.scene.outlook) {
      this.scene.outlook = frame.outlook;
      this.emit("outlook");
    }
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

  async #restart(describe, view, buffers) {
    this.#changes += 1;
    const reply = await this.ask(describe, buffers);
    this.#changes -= 1;
    if (reply) this.#show(reply, view);
    if (!this.#changes) {
      if (reply && this.#autoplay) this.timeline.playing = true;
      [this.#coming, this.#autoplay] = [{}, false];
    }
    if (!this.#changes && this.scene) {
      this.settings = this.scene.settings;
      this.emit("settings");
    }
    return Boolean(reply);
  }

  #show({ scene, frame, report }, view) {
    const old = this.scene;
    // Nodes stay where the user dragged them for as long as the network is the same one.
    scene.rearranged = old?.arrangement !== scene.arrangement;
    if (!scene.rearranged) scene.positions = old.positions;
    else this.selected = null;
    Object.assign(this, view, { scene });
    if (this.selected >= scene.names.length) this.selected = null;
    this.timeline.speed = this.speed;
    this.timeline.start({ ...frame, outlook: scene.outlook }, scene.end);
    this.notify(report, "report");
    this.emit("scene");
    this.emit("outlook");
    this.set({ tieFrom: null });
  }
}
