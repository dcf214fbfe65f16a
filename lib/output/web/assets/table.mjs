// The table of functions. It is one tab stop, and the arrow keys move in it.
import { byId, counted, make, makeButton, makeChange, makeName, makeShare } from "./elements.mjs";

/**
 * @typedef {import("./profile.mjs").Sums} Sums
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {(id: number) => number | string} rank lowest first
 * @property {(id: number) => HTMLElement} cell
 */

const ROWS_AT_A_TIME = 100;

/** @param {Sums} sums @returns {Column[]} */
function columnsOf(sums) {
  const { frames, oldRows } = sums.profile;
  const figures = [
    { key: "self", title: "Self", amounts: sums.frameSelf },
    { key: "total", title: "Total", amounts: sums.frameTotal },
  ];
  /** @type {Column[]} */
  const changes = figures.map(({ key, title, amounts }) => ({
    key: `${key}-change`,
    title: `${title} change`,
    rank: (id) => -Math.abs(amounts.weight(id) - amounts.get(id).oldWeight),
    cell: (id) => make("td", "", makeChange(sums, amounts.get(id))),
  }));
  /** @type {Column[]} */
  const shares = figures.map(({ key, title, amounts }) => ({
    key,
    title,
    rank: (id) => -amounts.weight(id),
    cell: (id) => makeShare("td", amounts.weight(id), sums.whole),
  }));

  return [
    ...oldRows ? changes : [],
    ...shares,
    { key: "name", title: "Function", rank: (id) => frames[id].name,
      cell: (id) => make("td", "", makeName(sums, id)) },
    { key: "module", title: "Module", rank: (id) => frames[id].module ?? "",
      cell: (id) => make("td", "", frames[id].module ?? "") },
  ];
}

export class FunctionTable {
  /** @param {(frame: number) => void} choose @param {(key: string) => void} sortBy */
  constructor(choose, sortBy) {
    this.choose = choose;
    this.sortBy = sortBy;
    this.body = byId("rows");
    this.more = byId("more");
    /** @type {Column[]} */
    this.columns = [];
    /** @type {number[]} All that it lists, in order. */
    this.ids = [];
    this.chosen = 0;

    this.more.addEventListener("click", () => this.focus(this.addRows()));
    this.body.addEventListener("click", (event) => this.chooseRow(event));
    this.body.addEventListener("keydown", (event) => this.takeKey(event));
  }

  /** @param {Event} event */
  indexOf(event) {
    return /** @type {Element} */ (event.target).closest("tr")?.sectionRowIndex ?? 0;
  }

  /** @param {Event} event */
  chooseRow(event) {
    this.focus(this.indexOf(event));
    this.choose(this.ids[this.indexOf(event)]);
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    /** @type {Record<string, number>} */
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 };

    if (event.key === "Enter") this.chooseRow(event);
    else if (event.key in steps) this.focus(this.indexOf(event) + steps[event.key]);
    else return;
    event.preventDefault();
  }

  /** Without `index`, the row that had it last. @param {number} [index] */
  focus(index) {
    const last = this.body.querySelector("[tabindex='0']");

    if (index !== undefined && index >= this.body.children.length) this.addRows();

    const row = index === undefined
      ? last
      : this.body.children[Math.max(0, Math.min(index, this.ids.length - 1))];

    last?.setAttribute("tabindex", "-1");
    row?.setAttribute("tabindex", "0");
    if (row instanceof HTMLElement) row.focus();
  }

  /** Returns the index of the first. */
  addRows() {
    const first = this.body.children.length;

    for (const id of this.ids.slice(first, first + ROWS_AT_A_TIME)) {
      const row = make("tr", id === this.chosen ? "chosen" : "", ...this.columns.map((column) => {
        const cell = column.cell(id);

        cell.classList.add(column.key);
        return cell;
      }));

      row.tabIndex = id === this.ids[0] ? 0 : -1;
      this.body.append(row);
    }
    this.more.hidden = this.body.children.length === this.ids.length;
    return first;
  }

  /** @param {Column} sorted */
  drawHeadings(sorted) {
    const headings = byId("headings");
    const hadFocus = headings.contains(document.activeElement);

    headings.replaceChildren(...this.columns.map((column) =>
      make("th", column.key, makeButton("plain", () => this.sortBy(column.key), column.title))));

    const heading = headings.children[this.columns.indexOf(sorted)];

    heading.setAttribute("aria-sort", typeof sorted.rank(0) === "string" ? "ascending" : "descending");
    if (hadFocus) heading.querySelector("button")?.focus();
  }

  /** @param {Sums} sums @param {string} sort @param {boolean[] | undefined} matches */
  fill(sums, sort, matches) {
    const { frames } = sums.profile;

    this.columns = columnsOf(sums);

    const sorted = this.columns.find((column) => column.key === sort) ?? this.columns[0];
    const ranks = frames.map((_, id) => sorted.rank(id));

    this.ids = [...frames.keys()]
      .filter((id) => frames[id].module && sums.frameTotal.has(id) && (!matches || matches[id]))
      .sort((a, b) => Number(ranks[a] > ranks[b]) - Number(ranks[a] < ranks[b]) ||
        sums.frameTotal.weight(b) - sums.frameTotal.weight(a));
    byId("listed").textContent = counted(this.ids.length, matches ? "matching function" : "function");
    this.drawHeadings(sorted);
    this.body.replaceChildren();
    this.addRows();
  }

  /** @param {number} chosen */
  mark(chosen) {
    this.chosen = chosen;
    this.body.querySelector(".chosen")?.classList.remove("chosen");
    this.body.children[this.ids.indexOf(chosen)]?.classList.add("chosen");
  }
}
