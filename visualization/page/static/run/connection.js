// Requests to Python. The lab sends one at a time.
import { unpack } from "./packing.js";

const RESEND_MS = 4000;

export class Connection {
  isRecording = false;
  #view = Math.random().toString(36).slice(2);
  #sent = 0;
  #waiting = null;

  constructor(model) {
    this.model = model;
    model.on("msg:custom", this.#receive);
  }

  // Milliseconds for which the request under way has gone unanswered.
  get delay() {
    return this.#waiting ? performance.now() - this.#waiting.since : 0;
  }

  // Whether Python has said that it is at work on that request.
  get isHeard() {
    return Boolean(this.#waiting?.isHeard);
  }

  ask(request, buffers = []) {
    const message = { view: this.#view, id: ++this.#sent, request };
    const send = () => this.model.send(message, undefined, buffers);
    return new Promise((resolve, reject) => {
      // A reply is lost if the Wi-Fi drops. Python answers a repeated id without repeating the work.
      const timer = setInterval(send, RESEND_MS);
      this.#waiting = { resolve, reject, timer, since: performance.now() };
      send();
    });
  }

  close() {
    clearInterval(this.#waiting?.timer);
    this.model.off("msg:custom", this.#receive);
  }

  #receive = ({ view, id, heard, reply, error, missing }, buffers) => {
    if (view !== this.#view || id !== this.#sent || !this.#waiting) return;
    if (heard) return void (this.#waiting.isHeard = true);
    const { resolve, reject, timer } = this.#waiting;
    clearInterval(timer);
    this.#waiting = null;
    if (error) reject(Object.assign(new Error(error), { missing }));
    else resolve(unpack(reply, buffers));
  };
}
