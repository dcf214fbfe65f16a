// What the expressions of tools/browse can use.
/* exported all, one, text, frame, row, inSight, isCut, paintOf, contrastOf, aimAt */

/** @param {string} selector */
const all = (selector) => Array.from(document.querySelectorAll(selector));

/** @param {string} selector */
const one = (selector) => document.querySelector(selector);

/** @param {string} selector */
const text = (selector) => one(selector)?.textContent ?? "";

/** The widest box whose label is an end of the name, cut short or not. @param {string} name */
const frame = (name) => all(".frame").filter((box) => {
  const label = box.textContent ?? "";
  const last = name.split("::").pop() ?? "";

  return label.endsWith("…") ? last.startsWith(label.slice(0, -1)) : label.split("::").pop() === last;
}).sort((a, b) => b.getBoundingClientRect().width - a.getBoundingClientRect().width)[0];

/** The table's row of the function whose name ends so. @param {string} name */
const row = (name) => all("#rows tr").find((line) => line.querySelector("code")?.textContent?.split("::").pop() === name);

/** Whether its middle is in the window, with nothing over it. @param {Element} element */
function inSight(element) {
  const { x, y, width, height } = element.getBoundingClientRect();

  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

/** Whether it reaches past its parent's box, or past the window's side. @param {Element} element */
function isCut(element) {
  const { right, width } = element.getBoundingClientRect();
  const parent = element.closest("td, li, section")?.getBoundingClientRect();

  return !width || right > Math.min(innerWidth, parent?.right ?? innerWidth) + 0.5;
}

/** The colour behind it. @param {Element} element @returns {string} */
function paintOf(element) {
  const colour = getComputedStyle(element).backgroundColor;

  return colour === "rgba(0, 0, 0, 0)" && element.parentElement ? paintOf(element.parentElement) : colour;
}

/** Of its text, as WCAG 2 defines it. @param {Element} element */
function contrastOf(element) {
  const [low, high] = [getComputedStyle(element).color, paintOf(element)].map((colour) => {
    const scale = colour.startsWith("color(") ? 1 : 255;
    const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map((part) => Number(part) / scale)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));

    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  }).sort((a, b) => a - b);

  return high / low;
}

/** Brings it into sight, and gives its middle. @param {Element} element */
function aimAt(element) {
  if (!inSight(element)) element.scrollIntoView({ block: "center" });

  const { x, y, width, height } = element.getBoundingClientRect();

  return [Math.floor(x + width / 2), Math.floor(y + height / 2)];
}
