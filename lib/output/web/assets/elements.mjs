// Elements and figures that several parts of the page use. Names are set as text, never as markup.
import { changeLevel } from "./profile.mjs";

/**
 * @typedef {import("./profile.mjs").Sums} Sums
 * @typedef {import("./profile.mjs").Amount} Amount
 * @typedef {import("./profile.mjs").Frame} Frame
 */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} className @param {(Node | string | false)[]} children */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);

  if (className) element.className = className;
  element.append(...children.filter((child) => child !== false));
  return element;
}

/** @param {string} className @param {() => void} act @param {(Node | string)[]} children */
export function makeButton(className, act, ...children) {
  const button = make("button", className, ...children);

  button.addEventListener("click", act);
  return button;
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} weight @param {number} whole */
export function formatShare(weight, whole) {
  const percent = whole && 100 * weight / whole;

  return `${percent.toFixed(percent && percent < 0.1 ? 2 : 1)}%`;
}

/** @param {Sums} sums @param {number} weight */
export function formatWeight(sums, weight) {
  if (!weight) return "0";
  if (!sums.profile.isTime) {
    return weight.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
  }
  if (weight >= 1e9) return `${(weight / 1e9).toFixed(2)} s`;
  return weight >= 1e6 ? `${Math.round(weight / 1e6)} ms` : `${Math.round(weight / 1e3)} µs`;
}

/** A share, over a bar of that length. @param {string} tag @param {number} weight @param {number} whole */
export function makeShare(tag, weight, whole) {
  const element = make(tag, weight ? "share" : "share none", formatShare(weight, whole));

  element.style.setProperty("--share", formatShare(weight, whole));
  return element;
}

/** In the graph's colour for it; "~" marks what noise explains. @param {Sums} sums @param {Amount} amount */
export function makeChange(sums, amount) {
  const level = changeLevel(amount);
  const change = amount.weight - amount.oldWeight;
  const sign = change < 0 ? "−" : change ? "+" : "";
  const chip = make("span", `chip change${level}`,
    `${level || !change ? "" : "~ "}${sign}${formatWeight(sums, Math.abs(change))}`);

  chip.title = `${formatWeight(sums, amount.oldWeight)} before, ` +
    `${formatWeight(sums, amount.weight)} now${level ? "" : ": within noise"}`;
  return chip;
}

/** With what the colour says, and "gone" or "new" in a comparison. @param {Sums} sums @param {number} id */
export function makeName(sums, id) {
  const { frames, oldRows } = sums.profile;
  const { samples, oldSamples } = sums.frameTotal.get(id);
  const tag = oldRows && !samples ? "gone" : oldRows && !oldSamples ? "new" : frames[id].kind === "inlined" && "inlined";
  const parts = frames[id].name.split(/(?<=::)|(?=@)/); // where a long one may be broken

  return make("span", "named", !oldRows && make("i", `dot ${frames[id].kind}`),
    make("code", "", ...parts.flatMap((part) => [part, make("wbr", "")])), tag && make("span", "tag", tag));
}

/** @param {Frame} frame */
export function describeFrame(frame) {
  if (frame.module) return `${frame.module} (${frame.kind})`;
  return frame.kind === "unknown" ? "stacks whose outer frames are missing" : "";
}

/** @param {Sums} sums @param {Amount} amount */
export function describeAmount(sums, amount) {
  const was = sums.profile.oldRows
    ? `; was ${formatWeight(sums, amount.oldWeight)}${changeLevel(amount) ? "" : ", within noise"}`
    : "";
  // A span can lie within one wait.
  const samples = amount.weight && !amount.samples ? "" : `, ${counted(amount.samples, "sample")}`;

  return `${formatShare(amount.weight, sums.whole)} (${formatWeight(sums, amount.weight)}${samples}${was})`;
}

/** Beside the mouse; without `content`, hides it. @param {MouseEvent} event @param {Node[]} [content] */
export function showTooltip(event, content = []) {
  const tooltip = byId("tooltip");
  const gap = 14;

  tooltip.replaceChildren(...content);

  const room = document.documentElement.clientWidth - tooltip.offsetWidth - gap / 2;
  const fitsBelow = event.clientY + gap + tooltip.offsetHeight < innerHeight;

  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + gap, room))}px`;
  tooltip.style.top = `${fitsBelow ? event.clientY + gap : event.clientY - gap - tooltip.offsetHeight}px`;
}
