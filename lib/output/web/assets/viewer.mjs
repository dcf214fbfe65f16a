// Ties the parts together. Each action changes the view, and each part then draws itself from that.
import { sumRows, unpackProfile } from "./profile.mjs";
import { rootBranch } from "./branch.mjs";
import { Matches, matchFrames } from "./search.mjs";
import { readAddress, writeAddress } from "./address.mjs";
import { byId } from "./elements.mjs";
import { Flame } from "./flame.mjs";
import { FunctionTable } from "./table.mjs";
import { drawDetail } from "./detail.mjs";
import { drawCards } from "./cards.mjs";
import { drawToolbar } from "./toolbar.mjs";
import { Timeline } from "./timeline.mjs";

/**
 * @typedef {import("./address.mjs").View} View
 * @typedef {import("./branch.mjs").Branch} Branch
 */

/**
 * Works the result out again only when an argument differs from the last call's.
 * @template {unknown[]} Inputs
 * @template Result
 * @param {(...inputs: Inputs) => Result} work
 * @returns {(...inputs: Inputs) => Result}
 */
function remembered(work) {
  /** @type {{inputs: Inputs, result: Result} | undefined} */
  let last;

  return (...inputs) => {
    if (!last || inputs.some((input, i) => input !== last?.inputs[i])) last = { inputs, result: work(...inputs) };
    return last.result;
  };
}

const profile = await unpackProfile(byId("profile").textContent ?? "");
const flame = new Flame(zoomTo);
const table = new FunctionTable(choose, (sort) => change({ sort }));
const timeline = profile.timeline && new Timeline(profile, profile.timeline, (span, isStep) => change({ span }, isStep));
const detailActions = { choose, graph: showGraphOf };

const sumsOf = remembered((/** @type {string} */ span) => sumRows(profile, timeline?.rowTest(span)));
const rootOf = remembered(rootBranch);
const matchingFramesOf = remembered(matchFrames);
const matchesOf = remembered(
  (/** @type {Branch} */ root, /** @type {boolean[]} */ frames) => new Matches(root, frames));
const refillTable = remembered(table.fill.bind(table));
const redrawDetail = remembered(drawDetail);

let view = readAddress(profile.frames.length);
/** @type {Matches | undefined} */
let matches;

function draw() {
  const sums = sumsOf(view.span);
  const root = rootOf(sums, view.tab === "up", view.root);
  const zoomed = root.follow(view.zoom);

  matches = view.search.trim() ? matchesOf(root, matchingFramesOf(profile.frames, view.search)) : undefined;
  byId("flame").hidden = view.tab === "cards";
  byId("cards").hidden = view.tab !== "cards";
  byId("timeline").hidden = !timeline || view.tab === "cards";
  timeline?.draw(view.span, sums);
  drawToolbar(view, zoomed, matches);
  refillTable(sums, view.sort, matches?.frames);

  const detailed = view.chosen || (table.ids[0] ?? 0);

  table.mark(detailed);
  redrawDetail(sums, detailed, detailActions);
  if (view.tab === "cards") drawCards(profile);
  else flame.draw(zoomed, view.chosen, matches);
}

/** @param {Partial<View>} changes */
function change(changes, isStep = true) {
  view = { ...view, ...changes };
  writeAddress(view, isStep);
  draw();
}

/** @param {Branch} branch */
function zoomTo(branch) {
  change({
    zoom: branch.path.slice(1).map((one) => one.frame),
    chosen: profile.frames[branch.frame].module ? branch.frame : 0,
  });
}

/** @param {number} chosen */
function choose(chosen) {
  change({ chosen });
  byId("detail").focus({ preventScroll: true });
  // Where the panel is taller than the window, its heading matters most.
  for (const part of document.querySelectorAll("#detail, #detail h2")) part.scrollIntoView({ block: "nearest" });
}

/** @param {number} root @param {string} tab */
function showGraphOf(root, tab) {
  change({ tab, root, zoom: [], chosen: root });
  scrollTo(0, 0);
  byId("flame").focus();
}

/** @param {number} step */
function stepToMatch(step) {
  const found = view.tab === "cards" ? [] : matches?.branches ?? [];
  const at = flame.selected ? found.indexOf(flame.selected) : -1;
  const next = found.at((at < 0 ? Math.min(step, 0) : at + step) % found.length);

  if (next) flame.reveal(next);
}

/** Undoes one thing: what is nearest to the focus. @param {Element} focused */
function undoNearest(focused) {
  if (byId("detail").contains(focused)) table.focus();
  else if (view.span && byId("timeline").contains(focused)) change({ span: "" });
  else if (view.search) change({ search: "" });
  else if (focused === byId("search")) byId("flame").focus();
  else if (view.root || view.zoom.length) change({ root: 0, zoom: [] });
  else change({ span: "" });
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  const focused = /** @type {Element} */ (event.target);
  /** @type {Record<string, () => void>} */
  const actions = focused === byId("search") ? { Enter: () => stepToMatch(event.shiftKey ? -1 : 1) } : {
    "/": () => /** @type {HTMLInputElement} */ (byId("search")).select(),
    n: () => stepToMatch(1),
    N: () => stepToMatch(-1),
    Backspace: () => flame.zoomed?.parent && zoomTo(flame.zoomed.parent),
  };
  const act = event.key === "Escape" ? () => undoNearest(focused) : actions[event.key];

  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.key === "/") byId("search").focus();
  act();
}

for (const tab of byId("tabs").querySelectorAll("button")) {
  tab.addEventListener("click", () => {
    const turnsGraph = tab.value !== "cards" && view.tab !== tab.value && (view.tab !== "cards" || tab.value === "up");

    change(turnsGraph ? { tab: tab.value, zoom: [] } : { tab: tab.value });
  });
}
byId("search").addEventListener("input", (event) => {
  // Back undoes a search, and not each letter of it.
  change({ search: /** @type {HTMLInputElement} */ (event.target).value }, !view.search);
});
byId("next").addEventListener("click", () => stepToMatch(1));
byId("previous").addEventListener("click", () => stepToMatch(-1));
byId("outside").addEventListener("click", () => change({ zoom: [] }));
byId("reset").addEventListener("click", () => change({ root: 0, zoom: [] }));
addEventListener("keydown", takeKey);
addEventListener("resize", draw);
addEventListener("hashchange", () => {
  view = readAddress(profile.frames.length);
  draw();
});
document.body.classList.toggle("comparing", Boolean(profile.oldRows));
byId("viewer").hidden = false;
draw();
