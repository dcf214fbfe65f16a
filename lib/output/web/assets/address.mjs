// What the page shows, kept in its address: a link gives the same view, and Back undoes a step.

/**
 * Frames are given by their ids, and 0 is none.
 * @typedef {object} View
 * @property {string} tab "down", "up" or "cards"
 * @property {number} root the function that the graph starts from
 * @property {number[]} zoom the path from there
 * @property {number} chosen the function whose callers and callees are shown
 * @property {string} search
 * @property {string} span of time, in seconds as "1.5-2.25", or "" for the whole run
 * @property {string} sort the table's column, or "" for its own choice
 */

/** @param {number} frameCount @returns {View} */
export function readAddress(frameCount) {
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @param {string | null} text */
  const frameOf = (text) => (/^\d+$/.test(text ?? "") && Number(text) < frameCount ? Number(text) : 0);

  return {
    tab: ["up", "cards"].find((tab) => tab === fields.get("tab")) ?? "down",
    root: frameOf(fields.get("root")),
    zoom: fields.get("zoom")?.split(".").map(frameOf) ?? [],
    chosen: frameOf(fields.get("chosen")),
    search: fields.get("search") ?? "",
    span: fields.get("span") ?? "",
    sort: fields.get("sort") ?? "",
  };
}

/** @param {View} view @param {boolean} isStep Back returns to what was there before */
export function writeAddress(view, isStep) {
  const fields = { ...view, tab: view.tab === "down" ? "" : view.tab, zoom: view.zoom.join(".") };
  const text = new URLSearchParams(
    Object.entries(fields).filter(([, value]) => value).map(([key, value]) => [key, String(value)]));

  if (String(text) === location.hash.slice(1)) return;
  history[isStep ? "pushState" : "replaceState"](null, "", `#${text}`);
}
