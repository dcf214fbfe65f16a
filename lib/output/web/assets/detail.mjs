// One function: its figures, who calls it, what it calls, and its hot lines.
import { neighboursOf } from "./profile.mjs";
import { byId, describeAmount, describeFrame, make, makeButton, makeChange, makeName, makeShare } from "./elements.mjs";

/**
 * @typedef {import("./profile.mjs").Sums} Sums
 * @typedef {import("./profile.mjs").Amount} Amount
 * @typedef {{choose: (frame: number) => void, graph: (frame: number, tab: string) => void}} DetailActions
 * @typedef {{amount: Amount, label: () => HTMLElement}} Part
 */

const PARTS_AT_FIRST = 5;

/**
 * Each part's share is of all samples, as everywhere on the page. Lines move between builds, and
 * so are not compared.
 * @param {Sums} sums @param {string} id @param {HTMLElement} heading @param {Part[]} parts
 */
function makeParts(sums, id, heading, parts) {
  /** @param {Amount} amount */
  const size = (amount) => Math.max(amount.weight, amount.oldWeight);
  const sorted = parts.filter((part) => size(part.amount)).sort((a, b) => size(b.amount) - size(a.amount));
  /** @param {Part} part */
  const makeItem = ({ amount, label }) => make("li", "", makeShare("span", amount.weight, sums.whole),
    Boolean(sums.profile.oldRows) && id !== "lines" && makeChange(sums, amount), label());
  const list = make("ol", "", ...sorted.slice(0, PARTS_AT_FIRST).map(makeItem));
  const more = makeButton("link", () => {
    for (const part of sorted.slice(PARTS_AT_FIRST)) list.append(makeItem(part));
    list.children[PARTS_AT_FIRST].querySelector("button")?.focus();
    more.remove();
  }, `${sorted.length - PARTS_AT_FIRST} more`);

  list.id = id;
  return sorted.length > 0 && make("div", "parts", heading, list, sorted.length > PARTS_AT_FIRST && more);
}

/** @param {Sums} sums @param {Map<number, Amount>} neighbours @param {DetailActions} actions @returns {Part[]} */
function neighbourParts(sums, neighbours, actions) {
  return [...neighbours].map(([id, amount]) => ({
    amount,
    label: () => (sums.profile.frames[id].module
      ? makeButton("plain", () => actions.choose(id), makeName(sums, id))
      : makeName(sums, id)),
  }));
}

/** @param {Sums} sums @param {number} id @returns {Part[]} */
function lineParts(sums, id) {
  return sums.profile.lines.flatMap(({ frame, file, line, text }, index) => {
    const label = () => {
      const place = make("code", "", `${file.slice(file.lastIndexOf("/") + 1)}:${line}`);

      place.title = file;
      return make("span", "", place, text !== undefined && make("code", "source", text));
    };

    return frame === id ? [{ amount: sums.lineSelf.get(index), label }] : [];
  });
}

/** @param {Sums} sums @param {number} id 0 for none @param {DetailActions} actions */
export function drawDetail(sums, id, actions) {
  const panel = byId("detail");
  const frame = sums.profile.frames[id];

  panel.hidden = !id;
  if (!id) return;

  const { callers, callees } = neighboursOf(sums, id);
  /** Under recursion, one sample has several. @param {typeof callers} neighbours */
  const overlap = (neighbours) =>
    [...neighbours.values()].reduce((sum, part) => sum + part.weight, 0) > sums.frameTotal.weight(id);
  /** @param {string} title @param {string} tab */
  const headingWithGraph = (title, tab) => make("h3", "", title,
    overlap(tab === "up" ? callers : callees) && " (recursive: shares overlap)", sums.frameTotal.weight(id) > 0 &&
    makeButton(`link graph-${tab}`, () => actions.graph(id, tab), "Show as graph"));

  panel.replaceChildren(make("div", "",
    make("h2", "", makeName(sums, id)),
    make("p", "muted", describeFrame(frame)),
    frame.full !== undefined && make("details", "", make("summary", "", "Full name"), make("code", "", frame.full)),
    make("dl", "",
      make("dt", "", "Self"), make("dd", "", describeAmount(sums, sums.frameSelf.get(id))),
      make("dt", "", "Total"), make("dd", "", describeAmount(sums, sums.frameTotal.get(id)))),
    makeParts(sums, "callers", headingWithGraph("Called from", "up"), neighbourParts(sums, callers, actions)),
    makeParts(sums, "callees", headingWithGraph("Calls", "down"), neighbourParts(sums, callees, actions)),
    makeParts(sums, "lines", make("h3", "", "Hottest lines"), lineParts(sums, id))));
}
