// Python sends arrays as bytes, beside the JSON that refers to them.

const ARRAYS = { float32: Float32Array, int32: Int32Array, uint8: Uint8Array };

export function unpack(value, buffers) {
  if (Array.isArray(value)) return value.map((each) => unpack(each, buffers));
  if (value === null || typeof value !== "object") return value;
  if ("$buffer" in value) {
    const { buffer, byteOffset, byteLength } = buffers[value.$buffer];
    return new ARRAYS[value.type](buffer.slice(byteOffset, byteOffset + byteLength));
  }
  return Object.fromEntries(Object.entries(value).map(([k, each]) => [k, unpack(each, buffers)]));
}

export function bytesIn(value) {
  if (value === null || typeof value !== "object") return 0;
  return value.byteLength ?? Object.values(value).reduce((sum, each) => sum + bytesIn(each), 0);
}
