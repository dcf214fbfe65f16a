// The tabs, the legend, and what a search has found.
import { byId, counted, formatShare, make } from "./elements.mjs";

/**
 * @typedef {import("./profile.mjs").Profile} Profile
 * @typedef {import("./address.mjs").View} View
 * @typedef {import("./branch.mjs").Branch} Branch
 * @typedef {import("./search.mjs").Matches} Matches
 */

/** @param {Profile} profile @param {string} tab @returns {[string[], string][]} */
function legendOf(profile, tab) {
  const kinds = new Set(profile.frames.filter((frame) => frame.module).map((frame) => frame.kind));

  if (tab === "cards") return [[[1, 2, 3, 4, 5, 6].map((level) => `heat${level}`), "cold to hot"]];
  if (!profile.oldRows) {
    return ["user", "inlined", "library", "kernel", "jit", "unknown"]
      .filter((kind) => kinds.has(kind)).map((kind) => [[kind], kind]);
  }
  return [
    [[-4, -3, -2, -1].map((level) => `change${level}`), "less"],
    [["change0"], "~ within noise"],
    [[1, 2, 3, 4].map((level) => `change${level}`), "more"],
  ];
}

/** @param {Matches} matches */
function describeMatches(matches) {
  const { sums } = matches.root.graph;
  const ids = [...matches.frames.keys()].filter((id) => matches.frames[id] && sums.frameTotal.has(id));
  const weight = matches.within(matches.root);
  const functions = ids.filter((id) => sums.profile.frames[id].module).length;

  if (weight) return formatShare(weight, sums.whole) + (functions ? ` in ${counted(functions, "function")}` : "");
  if (!ids.length) return "No match";
  return ids.some((id) => sums.frameTotal.weight(id)) ? "Not in this graph" : "Gone: only in the old recording";
}

/** @param {View} view @param {Branch} zoomed @param {Matches | undefined} matches */
export function drawToolbar(view, zoomed, matches) {
  const { profile, whole } = zoomed.graph.sums;
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const outside = matches ? matches.within(matches.root) - matches.within(zoomed) : 0;
  const origin = `${zoomed.graph.upward ? "Callers" : "Callees"} of ${profile.frames[view.root].name}`;

  for (const tab of byId("tabs").querySelectorAll("button")) {
    tab.setAttribute("aria-pressed", String(tab.value === view.tab));
  }
  if (search.value !== view.search) search.value = view.search;
  byId("found").hidden = !matches;
  byId("matched").textContent = matches ? describeMatches(matches) : "";
  byId("outside").hidden = !outside;
  byId("outside").textContent = `${formatShare(outside, whole)} outside the zoom`;
  byId("reset").toggleAttribute("disabled", !zoomed.depth && !view.root);
  byId("origin").textContent = view.root && view.tab !== "cards" ? origin : "";
  byId("legend").replaceChildren(...legendOf(profile, view.tab).map(([classes, label]) =>
    make("li", "", ...classes.map((name) => make("i", `dot ${name}`)), label)));
}
