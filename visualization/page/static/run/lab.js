// What one view of the page shows, and the requests that change it.
//
// The document is one value: the lesson and how far it has got, the settings with their edits and
// flips, the dragged positions, and the round on screen. History, links and files all come from it.
//
// Events: "leaving" and "edit" (before and after a new document), "scene" (a new society), "frame"
// (another round is shown), "view" (a choice that needs no Python), "outlook" (another forecast),
// "idle" (nothing is waiting), "play", "find", "preview", "notice", "say", and "draw" when the
// picture moves.
import { holds, same } from "../base/values.js";
import { resend } from "../uploads/files.js";
import { Timeline } from "./timeline.js";

export class Lab {
  scene = null;
  lesson = 0;
  phase = "question"; // then "run", then "answer"
  moved = {};
  colouring = "truth";
  tool = "inspect";
  tab = "sandbox";
  isPresenting = false;
  side = 0;
  selected = null;
  cursor = null; // the agent whom the keyboard is on
  tieFrom = null;
  pending = 0; // actions that are under way or waiting for their turn
  #queue = Promise.resolve();
  #listeners = {};
  #fetching = false;
  #isSettingUp = false;
  #drawn = {};

  constructor(connection, catalogue) {
    Object.assign(this, { connection, catalogue });
    this.isLive = !connection.isRecording;
    this.timeline = new Timeline(this.isLive);
  }

  get document() {
    const { lesson, phase, moved, scene, timeline } = this;
    return { lesson, phase, settings: scene.settings, moved, round: timeline.frame.round };
  }

  get taught() {
    return this.catalogue.lessons[this.lesson];
  }

  // The forecast would answer the lesson's question. An edit of one's own asks for it at once.
  get isAnswerHidden() {
    const { question, settings, variants } = this.taught;
    const isAsSet = ({ changes }) => {
      const { ties, made_expert, made_stubborn } = { ...settings, ...changes };
      return holds(this.scene.settings, { ties, made_expert, made_stubborn });
    };
    return Boolean(question) && this.phase !== "answer" && [{}, ...variants].some(isAsSet);
  }

  on(events, listener) {
    for (const event of events.split(" ")) (this.#listeners[event] ??= []).push(listener);
  }

  emit(event, detail) {
    for (const listener of this.#listeners[event] ?? []) listener(detail);
  }

  set(view) {
    Object.assign(this, view);
    this.timeline.speed = this.speed;
    this.emit("view");
    this.redraw();
  }

  redraw() {
    this.#drawn.index = null;
  }

  notify(text, kind = "error") {
    this.notice = text;
    this.emit("notice", { text, kind });
  }

  find(node) {
    this.set({ selected: node, tab: "agent" });
    this.emit("find", node);
  }

  // Actions take effect in the order in which they were asked for, each on the result of the last.
  inTurn(act) {
    this.pending += 1;
    return this.#enqueue(act).finally(() => {
      this.pending -= 1;
      if (!this.pending && this.scene) this.emit("idle");
    });
  }

  // At once, unless something that was asked for earlier is still under way.
  soon(act) {
    return this.pending ? this.inTurn(act) : act();
  }

  // Show a document. With `isEdit: false` it comes from the history, and makes no new entry there.
  open(document, options) {
    return this.inTurn(() => this.#show({ moved: {}, round: 0, ...document }, options));
  }

  // Restart with other settings. `changes` may be a function of the settings as they then stand.
  change(changes, { play, ...others } = {}) {
    return this.inTurn(() => {
      const wanted = typeof changes === "function" ? changes(this.scene.settings) : changes;
      const options = { changes: wanted, play: play ?? this.timeline.isRunning };
      return this.#show({ ...this.document, round: 0, ...others }, options);
    });
  }

  reset() {
    return this.inTurn(async () => {
      const { events } = this.taught.settings;
      const settings = { ...this.scene.settings, events };
      const isEdit = !same(settings, this.scene.settings);
      await this.#show({ ...this.document, settings, phase: "question", round: 0 }, { isEdit });
      if (isEdit) this.notify("Reset cleared the flips. Undo brings them back.", "passing");
    });
  }

  // At the round on screen. Later flips belonged to a future that no longer happens.
  flipTruth() {
    return this.inTurn(() => {
      const { document, scene, timeline } = this;
      const { round, truth } = timeline.frame;
      if (round >= scene.end)
        return this.notify("The run has ended, so nobody would see a new truth. Go back first.");
      const earlier = scene.settings.events.filter((flip) => flip.round < round);
      const events = [...earlier, { round, true_state: (truth + 1) % scene.states.length }];
      const settings = { ...scene.settings, events };
      return this.#show({ ...document, settings }, { play: timeline.playing });
    });
  }

  // An agent who was being dragged stays where she is now.
  drop(node) {
    this.emit("leaving");
    const spot = [...this.scene.positions.subarray(2 * node, 2 * node + 2)];
    this.moved = { ...this.moved, [node]: spot.map((value) => Number(value.toFixed(4))) };
    this.emit("edit");
  }

  // To be called in an action's turn. A server that has lost an upload is sent it again.
  async ask(request, buffers, resent = []) {
    try {
      return await this.connection.ask(request, buffers);
    } catch (error) {
      const { missing } = error;
      if (!missing || resent.includes(missing) || !(await resend(this, missing))) throw error;
      return this.ask(request, buffers, [...resent, missing]);
    }
  }

  tick(seconds) {
    const { timeline, scene } = this;
    // A run that is about to be replaced stands still, which leaves the processor to the new one.
    if (!this.#isSettingUp) timeline.tick(seconds);
    if (!this.#fetching && timeline.wanted) this.#fetch();
    const hasBegun = timeline.playing || timeline.frame.round > Number(timeline.inParts);
    if (hasBegun && this.phase === "question") this.set({ phase: "run" });
    const { frame, index, part, playing, head } = timeline;
    if (frame.standing.ties !== scene.ties)
      this.set({ scene: Object.assign(scene, frame.standing) });
    if (frame.outlook !== scene.outlook) {
      scene.outlook = frame.outlook;
      this.emit("outlook");
    }
    const before = this.#drawn;
    this.#drawn = { frame, index, part, playing, head };
    if (playing !== before.playing) this.emit("play");
    if (frame !== before.frame || part !== before.part) this.emit("frame");
    if (index !== before.index || head !== before.head) this.emit("draw");
  }

  #enqueue(act) {
    this.#queue = this.#queue.then(act).catch((error) => this.notify(error.message));
    return this.#queue;
  }

  async #fetch() {
    const { timeline } = this;
    this.#fetching = true;
    while (timeline.wanted) {
      await this.#enqueue(async () => {
        const { wanted: stride, head } = timeline;
        if (!stride) return;
        const request = { do: "frames", settings: this.scene.settings, after: head.round, stride };
        const { frames } = await this.ask(request).catch((error) => {
          timeline.stop();
          throw error;
        });
        if (timeline.head === head) frames.forEach((frame) => timeline.add(frame));
      });
    }
    this.#fetching = false;
  }

  async #show(document, { changes = {}, view = {}, play = false, isEdit = true } = {}) {
    this.#isSettingUp = true;
    const request = { do: "set_up", settings: document.settings, changes };
    const reply = await this.ask(request).finally(() => (this.#isSettingUp = false));
    const { scene } = reply;
    const round = Math.min(document.round, scene.end);
    const frames = await this.#framesTo(round, reply);
    if (isEdit && this.scene) this.emit("leaving");

    const notes = [reply.cleared];
    let { moved } = document;
    scene.isRearranged = this.scene?.arrangement !== scene.arrangement;
    if (scene.isRearranged) Object.assign(this, { selected: null, cursor: null });
    if (scene.isRearranged && Object.keys(changes).length && Object.keys(moved).length) {
      notes.push("The network is new, so the dragged positions are gone.");
      moved = {};
    }
    scene.positions = scene.layout.slice();
    for (const [node, spot] of Object.entries(moved)) {
      if (node < scene.names.length) scene.positions.set(spot, 2 * node);
    }
    const { lesson, phase = "question" } = document;
    Object.assign(this, view, { scene, lesson, phase, moved, tieFrom: null });
    this.side = Math.min(this.side, scene.runs.length - 1);
    if (this.selected >= scene.names.length) this.selected = null;
    this.timeline.start(frames, scene.end, round);
    Object.assign(this.timeline, { playing: play, inParts: this.taught.spotlight === "sum" });
    const { standing, outlook } = this.timeline.frame;
    Object.assign(scene, standing, { outlook });
    this.notify(notes.filter(Boolean).join(" "), "report");
    this.emit("scene");
    this.emit("outlook");
    this.set({});
    if (isEdit) this.emit("edit");
    const first = frames[0].outlook;
    const forecast = () => this.#enqueue(() => this.#fetchForecast(scene, first));
    if (first.is_pending) requestAnimationFrame(() => setTimeout(forecast)); // once it is painted
    return true;
  }

  // A large society's picture comes first. If it has been replaced by now, it needs no forecast.
  async #fetchForecast(scene, pending) {
    if (this.scene !== scene) return;
    const outlook = await this.ask({ do: "forecast", settings: scene.settings });
    for (const frame of this.timeline.frames) if (frame.outlook === pending) frame.outlook = outlook;
  }

  async #framesTo(round, { scene: { settings }, frames: first }) {
    if (!this.isLive) return first;
    const kept = this.#framesStillTrue(settings).filter((frame) => frame.round <= round);
    const frames = kept.length ? kept : first;
    while (frames.at(-1).round < round) {
      const request = { do: "frames", settings, after: frames.at(-1).round, until: round };
      frames.push(...(await this.ask(request)).frames);
    }
    return frames;
  }

  // Two runs that differ only in their flips agree up to the first flip that differs.
  #framesStillTrue({ events, ...others }) {
    if (!this.scene || !holds(this.scene.settings, others)) return [];
    const before = this.scene.settings.events;
    const only = (these, those) => these.filter((flip) => !those.some((it) => same(flip, it)));
    const parting = Math.min(
      ...[...only(events, before), ...only(before, events)].map((it) => it.round),
    );
    return this.timeline.frames.filter((frame) => frame.round < parting);
  }
}
