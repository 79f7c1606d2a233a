// The theme's colours, and the colour of a belief.

const SHADES = 32;
const TOKENS = "ink muted card grid tie neutral right wrong gold second".split(" ");

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

export function ramp(from, to) {
  const [start, end] = [channels(from), channels(to)];
  return Array.from({ length: SHADES + 1 }, (_, shade) => {
    const mixed = start.map((value, i) => Math.round(value + ((end[i] - value) * shade) / SHADES));
    const isLight = 0.3 * mixed[0] + 0.59 * mixed[1] + 0.11 * mixed[2] > 140;
    return { fill: `rgb(${mixed})`, text: isLight ? "#14202b" : "#ffffff" };
  });
}

// The state that is true at the start is blue, as the truth is under the other colouring.
const hueOf = ({ states, settings }, state) =>
  (state - settings.true_state + states.length) % states.length;

export const stateColour = ({ palette, scene }, state) => palette.states[hueOf(scene, state)];

// The paper's rule keeps the first colour, on whichever side it stands.
export const runColour = ({ palette, scene }, side) =>
  side === scene.outlook.side ? palette.right : palette.second;

export class Palette {
  constructor(root, stateColours) {
    const style = getComputedStyle(root);
    for (const token of TOKENS) this[token] = style.getPropertyValue(`--${token}`).trim();
    this.unit = parseFloat(style.fontSize) / 16;
    this.least = parseFloat(style.getPropertyValue("--least")) ? 16 * this.unit : 0;
    this.family = style.fontFamily;
    this.states = [this.right, this.wrong, ...stateColours.slice(2)];
    this.shades = this.states.flatMap((colour) => ramp(this.neutral, colour));
  }

  // What `size` comes to on this screen. The presenter's view has a least size of type.
  pixels(size) {
    return Math.max(this.least, size * this.unit);
  }

  font(size, weight = 400) {
    return `${weight} ${this.pixels(size)}px ${this.family}`;
  }

  // An index into `shades`. An even belief is neutral under either colouring.
  shade(scene, belief, truth, colouring) {
    const even = 1 / belief.length;
    let state = truth;
    if (colouring === "favourite") {
      for (let other = 0; other < belief.length; other++) {
        if (belief[other] > belief[state]) state = other;
      }
    }
    const lead = belief[state] - even;
    const strength = lead >= 0 ? lead / (1 - even) : -lead / even;
    const hue = colouring === "favourite" ? hueOf(scene, state) : Number(lead < 0);
    return hue * (SHADES + 1) + Math.round(Math.min(1, strength) * SHADES);
  }

  sample(scene, state, truth, colouring) {
    return this.states[colouring === "favourite" ? hueOf(scene, state) : Number(state !== truth)];
  }
}
