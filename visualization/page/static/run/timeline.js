// The frames of a run so far, and the playhead that moves over them.
import { clamp } from "../base/dom.js";
import { bytesIn } from "./packing.js";

const SECONDS_PER_DECADE = 2;
const SECONDS_PER_FRAME = { slow: 2.2, inParts: 4.4, steady: 0.125, step: 0.9 };
const HISTORY_BYTES = 2e8;
// A round that is shown in parts: where its signal, its belief and its sample end.
const PART_ENDS = [0.25, 0.5, 1];
export const [SIGNAL, BELIEF, SAMPLE] = PART_ENDS.keys();

// Where a round lies on the logarithmic axis. Round 0 sits just left of round 1.
export const decade = (round) => Math.log10(Math.max(round, 0.5));

export class Timeline {
  playing = false;
  speed = "glide";
  inParts = false;
  index = 0; // between two frames while the picture moves from one to the next
  #steps = 0; // asked for and not yet begun
  #stepEnd = null; // the index at which the step under way ends
  #goal = null; // a decade past the last frame, to hurry to
  #ranOut = false;

  // Unless `isLive`, the frames that it starts with are all that there will be.
  constructor(isLive) {
    this.isLive = isLive;
  }

  start(frames, end, round) {
    Object.assign(this, { frames: [], end, index: 0, capacity: Infinity });
    frames.forEach((frame) => this.add(frame));
    this.index = Math.max(
      0,
      this.frames.findLastIndex((frame) => frame.round <= round),
    );
    this.#settle();
  }

  get last() {
    return this.frames.length - 1;
  }
  get head() {
    return this.frames[this.last];
  }
  get frame() {
    return this.frames[Math.ceil(this.index)];
  }
  get previous() {
    return this.frames[Math.floor(this.index)];
  }
  // The frame whose beliefs are on show.
  get believed() {
    return this.part === SIGNAL ? this.previous : this.frame;
  }
  // The index at which it will rest, once the steps that were asked for are taken.
  get destination() {
    let index = this.#stepEnd ?? this.index;
    for (let step = 0; step < this.#steps; step++) index = this.#stopAfter(index);
    return index;
  }
  get finished() {
    return this.head.round >= this.end;
  }
  // Not paused by the user, so that a new run plays at once.
  get isRunning() {
    return this.playing || this.#ranOut;
  }
  get #isOneSlowRound() {
    const isSlow = !this.playing || this.speed === "slow";
    return isSlow && this.frame.round === this.previous.round + 1;
  }
  // How much of the round on screen has been revealed.
  get part() {
    if (!this.inParts || !this.#isOneSlowRound) return SAMPLE;
    return PART_ENDS.findIndex((end) => this.index % 1 <= end);
  }
  // In a slow round, beliefs change first and the samples travel afterwards.
  get blend() {
    if (!this.#isOneSlowRound) return this.index % 1;
    return this.inParts ? this.#through(0.25, 0.5) : this.#through(0, 0.25);
  }
  get travel() {
    return this.#isOneSlowRound ? this.#through(this.inParts ? 0.5 : 0.25, 1) : 0;
  }
  get position() {
    const [from, to] = [decade(this.previous.round), decade(this.frame.round)];
    return from + (to - from) * this.blend;
  }

  // The kind of frame to fetch now, if any.
  get wanted() {
    if (this.finished || !this.isLive) return null;
    if (this.#goal !== null) return decade(this.head.round) < this.#goal ? "glide" : null;
    const ahead = this.last - this.index;
    if (this.#steps) return ahead === 0 ? "round" : null;
    if (!this.playing || ahead > (this.speed === "slow" ? 0 : 1)) return null;
    return this.speed === "glide" ? "glide" : "round";
  }

  // What a frame leaves out is as in the frame before.
  add(frame) {
    frame.runs = frame.runs.map((run, i) => run ?? this.head.runs[i]);
    frame.outlook ??= this.head.outlook;
    frame.standing ??= this.head.standing;
    this.frames.push(frame);
    if (this.isLive && this.last === 1)
      this.capacity = clamp(HISTORY_BYTES / bytesIn(frame.runs), 200, 600);
    if (this.frames.length > this.capacity) this.#thin();
  }

  toggle() {
    if (this.playing) return this.stop();
    if (this.finished && this.index === this.last) this.index = 0;
    this.playing = true;
    this.#settle();
  }

  stop() {
    const isInARound = this.inParts && this.#isOneSlowRound;
    this.index = isInARound ? this.#stopAfter(this.index - 1e-9) : Math.ceil(this.index);
    this.playing = false;
    this.#settle();
  }

  step() {
    if (this.playing) this.stop();
    this.#goal = null;
    this.#steps += 1;
  }

  back() {
    this.stop();
    const whole = Math.ceil(this.index) - 1;
    if (whole < 0) return;
    const hasParts = this.inParts && this.frame.round === this.frames[whole].round + 1;
    this.index = whole + (hasParts ? (PART_ENDS[this.part - 1] ?? 0) : 0);
  }

  seek(position) {
    const distance = (frame) => Math.abs(decade(frame.round) - position);
    const nearer = (best, frame, i) => (distance(frame) <= distance(this.frames[best]) ? i : best);
    this.index = this.frames.reduce(nearer, 0);
    this.#settle();
    if (position > decade(this.head.round) + 0.04) this.#goal = position - 0.04;
  }

  tick(seconds) {
    if (this.#goal !== null) {
      this.index = this.last;
      if (this.finished || decade(this.head.round) >= this.#goal) this.#goal = null;
    } else if (this.playing) {
      if (this.speed !== "glide") this.#makeWayForOneRound();
      this.index = Math.min(this.last, this.index + seconds / this.#duration());
      this.#ranOut = this.finished && this.index === this.last;
      this.playing = !this.#ranOut;
    } else {
      this.#playStep(seconds);
    }
  }

  #playStep(seconds) {
    if (this.#steps) {
      this.index = this.#stepEnd ?? this.index;
      this.#makeWayForOneRound();
      this.#stepEnd = null;
      if (this.index === this.last) return void (this.finished && this.#settle());
      this.#steps -= 1;
      this.#stepEnd = this.#stopAfter(this.index);
    }
    if (this.#stepEnd === null) return;
    this.index = Math.min(this.#stepEnd, this.index + seconds / SECONDS_PER_FRAME.step);
    if (this.index === this.#stepEnd) this.#stepEnd = null;
  }

  #stopAfter(index) {
    const whole = Math.floor(index);
    return whole + (this.inParts ? PART_ENDS.find((end) => end > index - whole) : 1);
  }

  // Frames of a glide that lie ahead are dropped. Python gives the same ones again when asked.
  #makeWayForOneRound() {
    const at = Math.ceil(this.index);
    if (this.isLive && this.frames[at + 1]?.round > this.frames[at].round + 1)
      this.frames.length = at + 1;
  }

  #through(start, end) {
    return clamp(((this.index % 1) - start) / (end - start), 0, 1);
  }

  #duration() {
    if (this.speed === "slow" && this.inParts) return SECONDS_PER_FRAME.inParts;
    if (this.speed !== "glide") return SECONDS_PER_FRAME[this.speed];
    const [from, to = from] = this.frames.slice(Math.floor(this.index), Math.floor(this.index) + 2);
    return clamp(SECONDS_PER_DECADE * (decade(to.round) - decade(from.round)), 0.01, 0.35);
  }

  #settle() {
    [this.#steps, this.#stepEnd, this.#goal, this.#ranOut] = [0, null, null, false];
  }

  // Forget the frame that the logarithmic axis will miss least.
  #thin() {
    let [dropped, least] = [1, Infinity];
    for (let i = 1; i < this.last - 40; i++) {
      const gap = decade(this.frames[i + 1].round) - decade(this.frames[i - 1].round);
      const isEvent = this.frames[i].outlook !== this.frames[i - 1].outlook;
      if (gap < least && !isEvent) [dropped, least] = [i, gap];
    }
    this.frames.splice(dropped, 1);
    if (this.index >= dropped) this.index -= 1;
    if (this.#stepEnd >= dropped) this.#stepEnd -= 1;
  }
}
