// Time as the rows have it: in steps, counted from the one that holds the start.

/**
 * @typedef {import("./profile.mjs").Times} Times
 * @typedef {[first: number, end: number]} Steps
 */

/** @param {number} ns */
export function asSeconds(ns) {
  return String(Number((ns / 1e9).toFixed(6)));
}

export class Axis {
  /** @param {Times} times */
  constructor({ from, to, step }) {
    this.from = from;
    this.to = to;
    this.step = step;
    this.origin = from - from % step;
    this.count = Math.ceil((to - this.origin) / step);
  }

  /** When a step begins; the first and the last can be short. @param {number} step */
  timeOf(step) {
    return Math.min(Math.max(this.origin + step * this.step, this.from), this.to);
  }

  /** How far along it lies, from 0 to 1. @param {number} ns */
  placeOf(ns) {
    return (ns - this.from) / (this.to - this.from);
  }

  /** @param {number} place */
  timeAt(place) {
    return this.from + place * (this.to - this.from);
  }

  /** The steps that cover a span: at least one, if it meets the run. @param {number} from @param {number} to */
  cover(from, to) {
    const slack = 1000; // addresses have microseconds
    const first = Math.max(0, Math.floor((from + slack - this.origin) / this.step));
    const end = Math.min(this.count, Math.max(first + 1, Math.ceil((to - slack - this.origin) / this.step)));

    return first < end && from < to && to > this.from ? /** @type {Steps} */ ([first, end]) : undefined;
  }

  /** @param {string} span as the address has it */
  parse(span) {
    const [from, to] = span.split("-").map((seconds) => parseFloat(seconds) * 1e9);

    return this.cover(from, to);
  }

  /** @param {Steps | undefined} steps */
  format(steps) {
    return steps?.map((step) => asSeconds(this.timeOf(step))).join("-") ?? "";
  }

  /** Round times, at most so many. @param {number} most */
  ticks(most) {
    const least = (this.to - this.from) / most;
    const gap = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(least))).find((one) => one >= least) ?? least;
    const first = Math.ceil(this.from / gap);

    return Array.from({ length: Math.floor(this.to / gap) - first + 1 }, (_, i) => (first + i) * gap);
  }
}
