// Draws a graph, and takes the mouse and the keys in it.
import { changeLevel } from "./profile.mjs";
import { byId, describeAmount, describeFrame, formatShare, make, showTooltip } from "./elements.mjs";

/**
 * @typedef {import("./branch.mjs").Branch} Branch
 * @typedef {import("./search.mjs").Matches} Matches
 * @typedef {{branch: Branch, x: number, width: number, narrow?: Branch[]}} Box
 */

// In pixels.
const ROW_HEIGHT = 20;
const NARROWEST = 2;
const LABEL_MARGIN = 7;

const MOST_BOXES = 12000;
const ROWS_ABOVE_ZOOM = 3;
const TRUNK_SHARE = 0.9;

/**
 * The longest end of its name that fits, as flame_svg.c has it.
 * @param {import("./profile.mjs").Frame} frame @param {number} room
 */
function labelOf(frame, room) {
  const names = [frame.name, ...frame.briefs ?? []].map((name) => [...name]);
  const fitting = names.find((name) => name.length <= room);

  if (fitting) return fitting.join("");
  return room < 3 ? "" : `${names[names.length - 1].slice(0, room - 1).join("")}…`;
}

/** Siblings that are too narrow to draw are one box. @param {Branch} zoomed @param {number} width */
function layOut(zoomed, width) {
  /** @type {Box[]} */
  const boxes = zoomed.path.map((branch) => ({ branch, x: 0, width }));
  const scale = width / zoomed.amount.weight;

  for (let i = zoomed.depth; i < boxes.length; i++) {
    const children = boxes[i].narrow ? [] : boxes[i].branch.children;
    let x = boxes[i].x;

    for (const [at, branch] of children.entries()) {
      if (branch.amount.weight * scale < NARROWEST || boxes.length > MOST_BOXES) {
        const narrow = children.slice(at);

        boxes.push({ branch, x, narrow, width: scale * narrow.reduce((sum, one) => sum + one.amount.weight, 0) });
        break;
      }
      boxes.push({ branch, x, width: branch.amount.weight * scale });
      x += branch.amount.weight * scale;
    }
  }
  return boxes;
}

/** Its figures here, and those of the whole function. @param {Branch} branch */
export function describeBranch(branch) {
  const { sums, upward } = branch.graph;
  const frame = sums.profile.frames[branch.frame];
  const self = upward || !frame.module ? "" : `, self ${formatShare(branch.self.weight, sums.whole)}`;
  const lines = [
    make("div", "", make("b", "", frame.name), " ", make("span", "muted", describeFrame(frame))),
    make("div", "here", `Here: ${describeAmount(sums, branch.amount)}${self}`),
  ];

  if (frame.module) {
    const [total, own] = [sums.frameTotal, sums.frameSelf]
      .map((amounts) => formatShare(amounts.weight(branch.frame), sums.whole));

    lines.push(make("div", "whole", `Whole function: total ${total}, self ${own}`));
  }
  return lines;
}

export class Flame {
  /** @param {(branch: Branch) => void} zoomTo */
  constructor(zoomTo) {
    this.zoomTo = zoomTo;
    this.element = byId("flame");
    this.canvas = byId("frames");
    /** @type {Map<EventTarget | null, Box>} */
    this.boxes = new Map();
    /** @type {Branch | undefined} */
    this.zoomed = undefined;
    /** @type {Branch | undefined} */
    this.selected = undefined;

    this.canvas.addEventListener("click", (event) => {
      const box = this.boxes.get(event.target);

      showTooltip(event);
      if (!box) return;
      this.selected = box.branch;
      zoomTo(box.branch);
    });
    this.canvas.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse") showTooltip(event, this.describe(event.target));
    });
    this.canvas.addEventListener("pointerleave", (event) => showTooltip(event));
    this.element.addEventListener("keydown", (event) => this.takeKey(event));
  }

  /** @param {EventTarget | null} target */
  describe(target) {
    const box = this.boxes.get(target);

    if (!box?.narrow) return box ? describeBranch(box.branch) : [];
    return [make("div", "", `Frames too narrow to draw: ${box.narrow.length}. Click for the widest.`)];
  }

  /** @param {KeyboardEvent} event */
  takeKey(event) {
    const at = this.selected ?? this.zoomed;

    if (!at || event.altKey || event.ctrlKey || event.metaKey) return;

    const siblings = at.parent?.children ?? [];
    /** @type {Record<string, Branch | null | undefined>} */
    const targets = {
      ArrowUp: at.parent,
      ArrowDown: this.zoomed?.path[at.depth + 1] ?? at.children[0],
      ArrowLeft: siblings[siblings.indexOf(at) - 1],
      ArrowRight: siblings[siblings.indexOf(at) + 1],
    };

    if (event.key === "Enter") this.zoomTo(at);
    else if (event.key in targets) this.reveal(targets[event.key] ?? at);
    else return;
    event.preventDefault();
  }

  /** @param {Branch} branch */
  elementOf(branch) {
    for (const [element, box] of this.boxes) {
      if (box.branch === branch && !box.narrow) return /** @type {HTMLElement} */ (element);
    }
    return undefined;
  }

  /** Selects it, and zooms if it is not drawn. @param {Branch} branch */
  reveal(branch) {
    if (!this.elementOf(branch)) {
      const roomy = branch.path.find((one) => one.amount.weight < 20 * branch.amount.weight);

      this.zoomTo(roomy ?? branch);
    }
    this.select(branch);
    this.elementOf(branch)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Branch} branch */
  select(branch) {
    this.selected = branch;
    this.canvas.querySelector(".selected")?.classList.remove("selected");
    this.elementOf(branch)?.classList.add("selected");
    byId("status").replaceChildren(...describeBranch(branch));
  }

  /** @param {Box} box @param {number} chosen @param {Matches | undefined} matches */
  classesOf({ branch, narrow }, chosen, matches) {
    const { frames, oldRows } = branch.graph.sums.profile;
    const { kind, shade } = frames[branch.frame];

    if (narrow) return narrow.some((one) => matches?.below(one)) ? "narrow holds-match" : "narrow";
    return [
      oldRows ? `change${changeLevel(branch.amount)}` : `${kind} shade${shade}`,
      branch.depth < (this.zoomed?.depth ?? 0) && "ancestor",
      chosen && branch.frame === chosen && "chosen",
      matches?.frames[branch.frame] && "match",
    ].filter(Boolean).join(" ");
  }

  /** @param {Branch} zoomed @param {number} chosen @param {Matches | undefined} matches */
  draw(zoomed, chosen, matches) {
    const { frames } = zoomed.graph.sums.profile;
    const hasMoved = zoomed !== this.zoomed;
    const width = this.canvas.clientWidth;
    const characterWidth = byId("ruler").getBoundingClientRect().width / 10;
    const drawn = document.createDocumentFragment();
    let rows = 0;

    this.zoomed = zoomed;
    this.boxes.clear();
    for (const box of zoomed.amount.weight ? layOut(zoomed, width) : []) {
      const classes = this.classesOf(box, chosen, matches);

      if (classes === "narrow" && box.width < NARROWEST) continue;

      const room = box.narrow ? 0 : Math.floor((box.width - LABEL_MARGIN) / characterWidth);
      const element = make("div", `frame ${classes}`, room > 0 && labelOf(frames[box.branch.frame], room));

      element.style.cssText = `left:${100 * box.x / width}%;width:${100 * box.width / width}%;` +
        `top:${box.branch.depth * ROW_HEIGHT}px`;
      rows = Math.max(rows, box.branch.depth + 1);
      this.boxes.set(element, box);
      drawn.append(element);
    }
    this.canvas.classList.toggle("searching", Boolean(matches));
    this.canvas.style.height = `${rows * ROW_HEIGHT}px`;
    this.canvas.replaceChildren(drawn);
    this.select(hasMoved ? zoomed : this.selected ?? zoomed);
    if (hasMoved) this.scrollTo(zoomed);
  }

  /** Start-up frames, which nearly all samples share, must not fill the first screen. @param {Branch} zoomed */
  scrollTo(zoomed) {
    let fork = zoomed;

    while (!zoomed.depth && !zoomed.frame && !zoomed.graph.upward &&
        fork.children[0]?.amount.weight > TRUNK_SHARE * zoomed.amount.weight) {
      fork = fork.children[0];
    }
    const isHigh = fork.depth * ROW_HEIGHT < this.element.clientHeight / 2;

    this.element.scrollTop = isHigh && !zoomed.depth ? 0 : (fork.depth - ROWS_ABOVE_ZOOM) * ROW_HEIGHT;
  }
}
