// The frames of a run so far, and the playhead that moves over them.
import { clamp } from "../base/dom.js";

const SECONDS_PER_DECADE = 2;
const SECONDS_PER_FRAME = { slow: 2.2, steady: 0.125, step: 0.9 };
const HISTORY_BYTES = 2e8;

// Where a round lies on the logarithmic axis. Round 0 sits just left of round 1.
export const decade = (round) => Math.log10(Math.max(round, 0.5));

export class Timeline {
  playing = false;
  speed = "glide";
  index = 0; // between two frames while the picture glides from one to the next
  #steps = 0; // single rounds asked for and not yet begun
  #stepping = false;
  #goal = null; // a decade past the last frame, to hurry to
  #live = true; // not scrubbed back
  #ranOut = false; // stopped by the last round and not by the user, so a new run plays at once

  start(frame, end) {
    Object.assign(this, { frames: [frame], index: 0, end });
    const bytes = frame.runs.length * frame.runs[0].belief.byteLength * 4;
    this.capacity = clamp(HISTORY_BYTES / bytes, 200, 600);
    this.playing ||= this.#ranOut;
    this.#settle(true);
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
  get finished() {
    return this.head.round >= this.end;
  }
  get #oneRoundSlowly() {
    const slow = this.#stepping || (this.playing && this.speed === "slow");
    return slow && this.frame.round === this.previous.round + 1;
  }
  // In a slow round, beliefs change first and the samples travel afterwards.
  get blend() {
    return this.#oneRoundSlowly ? Math.min(1, (this.index % 1) / 0.25) : this.index % 1;
  }
  get travel() {
    return this.#oneRoundSlowly ? Math.max(0, ((this.index % 1) - 0.25) / 0.75) : 0;
  }
  get position() {
    const [from, to] = [decade(this.previous.round), decade(this.frame.round)];
    return from + (to - from) * this.blend;
  }

  // The kind of frame to fetch now, if any.
  get wanted() {
    if (this.finished) return null;
    if (this.#goal !== null) return decade(this.head.round) < this.#goal ? "glide" : null;
    const ahead = this.last - this.index;
    if (this.#steps) return ahead === 0 ? "round" : null;
    if (!this.playing || ahead > (this.speed === "slow" ? 0 : 1)) return null;
    return this.speed === "glide" ? "glide" : "round";
  }

  add(frame) {
    frame.runs = frame.runs.map((run, i) => run ?? this.head.runs[i]);
    frame.outlook ??= this.head.outlook;
    this.frames.push(frame);
    if (this.frames.length > this.capacity) this.#thin();
  }

  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.finished && this.index === this.last) this.index = 0;
    if (!this.playing) this.index = Math.ceil(this.index);
    this.#settle(!this.playing && this.index >= this.last - 1);
  }

  step() {
    if (this.playing) this.toggle();
    this.index = this.#live && !this.#steps ? this.last : Math.ceil(this.index);
    this.#goal = null;
    this.#steps += 1;
  }

  stop() {
    this.playing = false;
    this.index = Math.ceil(this.index);
    this.#settle(false);
  }

  back() {
    this.stop();
    this.index = Math.max(0, this.index - 1);
  }

  seek(position) {
    const distance = (frame) => Math.abs(decade(frame.round) - position);
    const nearer = (best, frame, i) => (distance(frame) <= distance(this.frames[best]) ? i : best);
    this.index = this.frames.reduce(nearer, 0);
    this.#settle(this.index === this.last);
    if (position > decade(this.head.round) + 0.04) this.#goal = position - 0.04;
  }

  tick(seconds) {
    if (this.#goal !== null) {
      this.index = this.last;
      if (this.finished || decade(this.head.round) >= this.#goal) this.#goal = null;
    } else if (this.playing) {
      this.index = Math.min(this.last, this.index + seconds / this.#duration());
      this.#ranOut = this.finished && this.index === this.last;
      this.playing = !this.#ranOut;
    } else if (this.#steps || this.#stepping) {
      this.#playStep(seconds);
    } else if (this.#live) {
      // The model runs a little ahead of the picture. A pause shows where it really stands.
      this.index = this.last;
    }
  }

  #playStep(seconds) {
    if (this.#steps) {
      this.index = Math.ceil(this.index);
      if (this.index === this.last) {
        if (this.finished) this.#settle(true);
        return;
      }
      this.#steps -= 1;
    }
    const target = Math.floor(this.index) + 1;
    this.index = Math.min(target, this.index + Math.max(seconds, 1e-3) / SECONDS_PER_FRAME.step);
    this.#stepping = this.index < target;
    this.#live = target === this.last;
  }

  #duration() {
    if (this.speed !== "glide") return SECONDS_PER_FRAME[this.speed];
    const [from, to = from] = this.frames.slice(Math.floor(this.index), Math.floor(this.index) + 2);
    return clamp(SECONDS_PER_DECADE * (decade(to.round) - decade(from.round)), 0.01, 0.35);
  }

  #settle(live) {
    [this.#steps, this.#stepping, this.#goal, this.#live] = [0, false, null, live];
    this.#ranOut = false;
  }

  // Forget the frame that the logarithmic axis will miss least.
  #thin() {
    let [dropped, least] = [1, Infinity];
    for (let i = 1; i < this.last - 40; i++) {
      const gap = decade(this.frames[i + 1].round) - decade(this.frames[i - 1].round);
      const isFlip = this.frames[i].truth !== this.frames[i - 1].truth;
      if (gap < least && !isFlip) [dropped, least] = [i, gap];
    }
    this.frames.splice(dropped, 1);
    if (this.index >= dropped) this.index -= 1;
  }
}
