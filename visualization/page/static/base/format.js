// Numbers as a room should read them.
import { h } from "./dom.js";

const RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export function powerOfTen(exponent) {
  if (exponent >= 0 && exponent <= 2) return String(10 ** exponent);
  const digits = [...String(Math.abs(exponent))].map((digit) => RAISED[digit]).join("");
  return `10${exponent < 0 ? "⁻" : ""}${digits}`;
}

// Few fonts have every raised digit, so the screen gets [text, ordinary digits to raise, text].
export function splitPower(text) {
  const [, before, power, after] = text.match(/^(.*?)([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]*)([^⁻⁰¹²³⁴⁵⁶⁷⁸⁹]*)$/);
  return [before, power.normalize("NFKC"), after];
}

export function raised(text) {
  const [before, power, after] = splitPower(text);
  return [before, power && h("sup", {}, power), after];
}

// Every digit of a count, unless it is large and (or may be shown as) round.
export function count(value, rounded = false) {
  const [digits, exponent] = value
    .toExponential(rounded ? 1 : 2)
    .split("e")
    .map(Number);
  const isRound = Number(value.toPrecision(3)) === value;
  if (value < 1e6 || !(rounded || isRound)) return Math.round(value).toLocaleString("en");
  return digits === 1 ? powerOfTen(exponent) : `${digits}×${powerOfTen(exponent)}`;
}

// Never rounds a doubt away to 100% or a chance away to 0%.
export function percent(share) {
  if (share > 0.999) return ">99.9%";
  if (share < 0.001) return "<0.1%";
  return `${(100 * share).toFixed(share > 0.99 || share < 0.01 ? 1 : 0)}%`;
}

export const decimal = (value) => value.toFixed(2).replace("-", "−");

// A count of samples, which forgetting leaves fractional.
export const tally = (value) => (value < 100 && value % 1 ? decimal(value) : count(value, true));

export const slope = (exponent) => `−${exponent.toPrecision(2)}`.replace("e-", "e−");

export const small = (weight) => (weight < 0.01 ? weight.toPrecision(1) : decimal(weight));

// What the colours stand for. A record of people's rounds has answers in place of beliefs.
export const measured = ({ catalogue }) => catalogue.measure ?? "Belief in the truth";
