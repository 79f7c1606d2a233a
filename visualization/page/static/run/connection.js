// Requests to Python, one at a time and in order.

const RESEND_MS = 4000;
const ARRAYS = { float32: Float32Array, int32: Int32Array, uint8: Uint8Array };

export class Connection {
  #view = Math.random().toString(36).slice(2);
  #sent = 0;
  #queue = Promise.resolve();
  #waiting = null;

  constructor(model) {
    this.model = model;
    model.on("msg:custom", this.#receive);
  }

  // Milliseconds for which the request under way has gone unanswered.
  get delay() {
    return this.#waiting ? performance.now() - this.#waiting.since : 0;
  }

  // `describe` is called when the request's turn comes, and may return nothing to withdraw it.
  ask(describe, buffers = []) {
    const reply = this.#queue.then(() => {
      const request = describe();
      return request && this.#send(request, buffers);
    });
    this.#queue = reply.catch(() => {});
    return reply;
  }

  close() {
    clearInterval(this.#waiting?.timer);
    this.model.off("msg:custom", this.#receive);
  }

  #send(request, buffers) {
    const message = { view: this.#view, id: ++this.#sent, request };
    this.model.send(message, undefined, buffers);
    // A reply is lost if the Wi-Fi drops. Python answers a repeated id without repeating the work.
    const timer = setInterval(() => this.model.send(message), RESEND_MS);
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject, timer, since: performance.now() };
    });
  }

  #receive = ({ view, id, reply, error }, buffers) => {
    if (view !== this.#view || id !== this.#sent || !this.#waiting) return;
    const { resolve, reject, timer } = this.#waiting;
    clearInterval(timer);
    this.#waiting = null;
    if (error) reject(new Error(error));
    else resolve(unpack(reply, buffers));
  };
}

function unpack(value, buffers) {
  if (Array.isArray(value)) return value.map((each) => unpack(each, buffers));
  if (value === null || typeof value !== "object") return value;
  if ("$buffer" in value) {
    const { buffer, byteOffset, byteLength } = buffers[value.$buffer];
    return new ARRAYS[value.type](buffer.slice(byteOffset, byteOffset + byteLength));
  }
  return Object.fromEntries(Object.entries(value).map(([k, each]) => [k, unpack(each, buffers)]));
}
