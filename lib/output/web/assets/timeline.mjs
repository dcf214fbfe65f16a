// A track for each thread, and the span of time that the rest of the page shows.
import { Axis, asSeconds } from "./axis.mjs";
import { byId, formatWeight, make, makeButton } from "./elements.mjs";

/**
 * @typedef {import("./profile.mjs").Profile} Profile
 * @typedef {import("./profile.mjs").Rows} Rows
 * @typedef {import("./profile.mjs").Sums} Sums
 * @typedef {import("./profile.mjs").Times} Times
 * @typedef {import("./axis.mjs").Steps} Steps
 */

const STATES = ["running", "runnable", "blocked"]; // the rows count them from 1
const COLUMN_PIXELS = 3;
const TICK_PIXELS = 80;
const DRAG_PIXELS = 4;
const KEY_STRIDES = 50;

/** @param {string} tag @param {Record<string, string>} attributes */
function makeShape(tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);

  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

export class Timeline {
  /** @param {Profile} profile @param {Times} times @param {(span: string, isStep: boolean) => void} select */
  constructor(profile, times, select) {
    this.profile = profile;
    this.times = times;
    this.select = select;
    this.axis = new Axis(times);
    this.lanes = byId("lanes");
    this.selection = make("div", "selection");
    this.width = 0;
    /** @type {Steps | undefined} */
    this.steps = undefined;
    /** @type {number | undefined} Where a drag began. */
    this.anchor = undefined;

    byId("threads").append(...times.tracks.map((label) => Object.assign(make("li", "", label), { title: label })));
    byId("states").append(...(times.hasStates ? STATES : []).map((state) => make("li", "", make("i", `dot ${state}`), state)));
    byId("odd").append(...times.spans.map(({ kind, from, to, name }) =>
      makeButton("link", () => select(this.axis.format(this.axis.cover(from, to)), true),
        `${kind} at ${(from / 1e9).toFixed(2)} s`, name && ": ", make("code", "", name))));
    byId("whole").addEventListener("click", () => {
      this.lanes.focus();
      select("", true);
    });
    this.lanes.addEventListener("keydown", (event) => this.takeKey(event));
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
      this.lanes.addEventListener(type, (event) => this.takePointer(event));
    }
  }

  /** For sumRows(). @param {string} span */
  rowTest(span) {
    const steps = this.axis.parse(span);

    return steps && ((/** @type {Rows} */ rows, /** @type {number} */ row) =>
      rows.step[row] >= steps[0] && rows.step[row] < steps[1]);
  }

  /** The graph follows only when the drag ends, since a large one takes long. @param {PointerEvent} event */
  takePointer(event) {
    if (event.type === "pointerdown" && !event.button) {
      this.anchor = event.clientX;
      this.lanes.setPointerCapture(event.pointerId);
    }
    if (this.anchor === undefined) return;

    const { left, width } = this.lanes.getBoundingClientRect();
    const [from, to] = [Math.min, Math.max].map((pick) =>
      this.axis.timeAt((pick(this.anchor ?? 0, event.clientX) - left) / width));
    const dragged = Math.abs(event.clientX - this.anchor) >= DRAG_PIXELS ? this.axis.cover(from, to) : undefined;

    this.mark(event.type === "pointercancel" ? this.steps : dragged ?? this.steps);
    if (event.type === "pointerup" || event.type === "pointercancel") this.anchor = undefined;
    if (event.type === "pointerup") this.select(this.axis.format(dragged), true);
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const { count } = this.axis;
    const stride = Math.ceil(count / KEY_STRIDES);
    const [first, end] = this.steps ?? [0, 0];
    /** @param {number} by @returns {Steps} */
    const moved = (by) => [first + by, end + by];
    /** @type {Record<string, Steps>} */
    const results = {
      ArrowLeft: moved(-Math.min(stride, first)),
      ArrowRight: moved(Math.min(stride, count - end)),
      ArrowUp: [first, Math.min(end + stride, count)],
      ArrowDown: [first, Math.max(end - stride, Math.ceil((first + end) / 2))],
    };

    if (!results[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // Back undoes a span, and not each move of it.
    this.select(this.axis.format(this.steps ? results[event.key] : [0, stride]), !this.steps);
  }

  /** @param {Steps | undefined} steps */
  mark(steps) {
    const [from, to] = (steps ?? [0, 0]).map((step) => this.axis.timeOf(step));

    this.selection.hidden = !steps;
    this.selection.style.left = `${100 * this.axis.placeOf(from)}%`;
    this.selection.style.right = `${100 - 100 * this.axis.placeOf(to)}%`;
    byId("span").replaceChildren(steps
      ? make("code", "", `--time +${asSeconds(from)}s,+${asSeconds(to)}s`)
      : make("span", "muted", "Drag over a span of time to see it alone."));
  }

  /** By track, column and state: the weight of a nanosecond, of that state and those before it. @param {number} stride */
  rates(stride) {
    const { axis, profile: { rows } } = this;
    const rates = this.times.tracks.map(() => Array.from({ length: Math.ceil(axis.count / stride) }, () => STATES.map(() => 0)));

    rows.weight.forEach((weight, row) => {
      const column = Math.floor(rows.step[row] / stride);
      const length = axis.timeOf((column + 1) * stride) - axis.timeOf(column * stride);

      for (let state = rows.state[row] - 1; state < STATES.length; state++) {
        rates[rows.track[row]][column][state] += weight / length;
      }
    });
    return rates;
  }

  drawTracks() {
    const { axis } = this;
    const stride = Math.ceil(axis.count * COLUMN_PIXELS / this.width);
    const rates = this.rates(stride);
    const peaks = rates.map((columns) => Math.max(...columns.map((column) => column[STATES.length - 1])));
    const states = this.times.hasStates ? STATES : STATES.slice(0, 1);

    this.lanes.replaceChildren(...rates.map((columns, track) => {
      const lane = makeShape("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
      // A full track is one thread, or all those of a track that holds several.
      const full = !this.profile.isTime ? Math.max(...peaks) : peaks[track] < 2 ? 1 : peaks[track];

      lane.append(...states.map((state, i) => makeShape("path", {
        class: state,
        d: `M0 1${columns.map((column, at) =>
          `V${1 - Math.min(column[i] / full || 0, 1)}H${axis.placeOf(axis.timeOf((at + 1) * stride))}`).join("")}V1Z`,
      })).reverse());
      return lane;
    }), this.selection);
    byId("ticks").style.width = `${this.width}px`;
    byId("ticks").replaceChildren(...axis.ticks(this.width / TICK_PIXELS).filter((ns) => (1 - axis.placeOf(ns)) * this.width > TICK_PIXELS / 2).map((ns) => {
      const tick = make("span", "", `${asSeconds(ns)} s`);

      tick.style.left = `${100 * axis.placeOf(ns)}%`;
      return tick;
    }));
  }

  /** @param {string} span @param {Sums} sums */
  draw(span, sums) {
    if (this.lanes.clientWidth && this.lanes.clientWidth !== this.width) {
      this.width = this.lanes.clientWidth;
      this.drawTracks();
    }
    this.steps = this.axis.parse(span);
    this.mark(this.steps);
    byId("whole").hidden = !this.steps;
    if (this.steps) {
      byId("span").append(make("span", "muted",
        sums.whole ? ` Shares are of its ${formatWeight(sums, sums.whole)}.` : " It has no samples."));
    }
  }
}
