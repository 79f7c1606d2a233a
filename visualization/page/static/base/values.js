// Plain values, and small choices that the browser remembers.

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

// Whether `whole` has each of the values in `part`.
export const holds = (whole, part) => Object.keys(part).every((key) => same(whole[key], part[key]));

// `storage` is "localStorage" or "sessionStorage". A sandboxed frame, as in slides, has neither.
export function remembered(storage, name) {
  const key = `belief-samples-${name}`;
  try {
    const store = window[storage];
    return { get: () => store.getItem(key), set: (value) => store.setItem(key, value) };
  } catch {
    let kept = null;
    return { get: () => kept, set: (value) => (kept = String(value)) };
  }
}
