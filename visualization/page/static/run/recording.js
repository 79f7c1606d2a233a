// In a saved page, this stands in for the connection: each set-up comes with all its frames.
import { holds } from "../base/values.js";
import { unpack } from "./packing.js";

export class Recording {
  isRecording = true;
  delay = 0;

  constructor({ takes, buffers }) {
    const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    this.takes = unpack(takes, buffers.map(bytes));
  }

  async ask({ settings, changes }) {
    const take = this.takes.find(({ scene }) => holds(scene.settings, { ...settings, ...changes }));
    return { ...take, scene: { ...take.scene } };
  }
}
