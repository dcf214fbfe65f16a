// The heat map: each module's code in address order. It is always of all the samples.
import { byId, counted, formatShare, make, showTooltip } from "./elements.mjs";

/**
 * @typedef {import("./profile.mjs").Profile} Profile
 * @typedef {import("./profile.mjs").Card} Card
 */

const HEAT_LEVELS = 6;

/** @type {Map<EventTarget | null, () => HTMLElement[]>} */
const cardDescriptions = new Map();

/** @param {Profile} profile @param {string} module @param {Card} card */
function makeCard(profile, module, [address, column, samples, weight, names]) {
  // Each level stands for a third of the weight of the one above.
  const below = Math.floor(Math.log(profile.cards.hottest / weight) / Math.log(3));
  const square = make("i", `heat${Math.max(1, HEAT_LEVELS - below)}`);

  square.style.gridColumn = String(column + 1);
  square.dataset.address = address;
  cardDescriptions.set(square, () => [
    make("div", "", make("b", "", address), " ", make("span", "muted", module)),
    make("div", "here", `${formatShare(weight, profile.total)} (${counted(samples, "sample")})`),
    make("div", "whole", names),
  ]);
  return square;
}

/** @param {Profile} profile @param {import("./profile.mjs").CardModule} module */
function makeCardModule(profile, { name, weight, count, lines }) {
  const hidden = count - lines.reduce((sum, line) => sum + line.cards.length, 0);

  return make("figure", "",
    make("figcaption", "", make("b", "", name), ` ${formatShare(weight, profile.total)} in ${counted(count, "card")}`),
    ...lines.map(({ address, apart, cards }) => make("div", apart ? "line apart" : "line",
      make("code", "", address.slice(2)), make("div", "", ...cards.map((card) => makeCard(profile, name, card))))),
    hidden > 0 && make("p", "muted", `${counted(hidden, "more card")}: see armprof report --heat.`));
}

/** Draws them the first time. @param {Profile} profile */
export function drawCards(profile) {
  const { size, holding, colder, modules } = profile.cards;
  const panel = byId("cards");

  byId("status").replaceChildren(make("div", "muted", "Point at a square, or tap it, for its figures."));
  if (panel.children.length) return;

  const spread = holding.map(([percent, count]) =>
    `${percent}% in ${counted(count, "card")} (${(count * size / 1024).toLocaleString("en")} KiB)`);

  panel.append(make("div", "",
    make("p", "", `Code in address order, ${size} bytes a square. Of the samples, ${spread.join(", ")}.`),
    make("div", "modules", ...modules.map((module) => makeCardModule(profile, module))),
    colder > 0 && make("p", "muted", `${counted(colder, "colder module")}: see armprof report --heat.`)));
  panel.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse") showTooltip(event, cardDescriptions.get(event.target)?.());
  });
  panel.addEventListener("pointerleave", (event) => showTooltip(event));
  panel.addEventListener("click", (event) => {
    const describe = cardDescriptions.get(event.target);

    if (describe) byId("status").replaceChildren(...describe());
  });
}
