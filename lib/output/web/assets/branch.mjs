// The boxes of a graph, in either direction. They are made only when they are looked at, so the
// size of the tree hardly matters.
import { noAmount } from "./profile.mjs";

/**
 * @typedef {import("./profile.mjs").Sums} Sums
 * @typedef {import("./profile.mjs").Amounts} Amounts
 * @typedef {{sums: Sums, upward: boolean, amounts: Amounts}} Graph
 */

/** Nodes of the tree that one path through the graph leads to. */
export class Branch {
  /** @param {Graph} graph @param {Branch | null} parent @param {number} frame */
  constructor(graph, parent, frame) {
    this.graph = graph;
    this.parent = parent;
    this.frame = frame;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    this.amount = noAmount();
    /** @type {number[]} */
    this.nodes = [];
    /** @type {number[]} For each node, the one whose amount it brings: itself, or a callee. */
    this.sources = [];
    /** @type {Branch[] | undefined} */
    this.known = undefined;
  }

  /** @param {number} node @param {number} source */
  add(node, source) {
    this.nodes.push(node);
    this.sources.push(source);
    this.graph.amounts.addTo(source, this.amount);
  }

  /** @param {(node: number, source: number) => void} visit */
  visitNextNodes(visit) {
    const { parent, end } = this.graph.sums.profile.tree;

    this.nodes.forEach((node, i) => {
      if (!this.graph.upward) {
        for (let child = node + 1; child < end[node]; child = end[child]) visit(child, child);
      } else if (!this.frame) {
        visit(node, node);
      } else if (parent[node]) {
        visit(parent[node], this.sources[i]);
      }
    });
  }

  /** Heaviest first, without those that have no width. */
  get children() {
    if (this.known) return this.known;

    const { tree, frames } = this.graph.sums.profile;
    /** @type {Map<number, Branch>} */
    const byFrame = new Map();

    this.visitNextNodes((node, source) => {
      const child = byFrame.get(tree.frame[node]) ?? new Branch(this.graph, this, tree.frame[node]);

      byFrame.set(child.frame, child);
      child.add(node, source);
    });
    this.known = [...byFrame.values()].filter((child) => child.amount.weight).sort((a, b) =>
      b.amount.weight - a.amount.weight || (frames[a.frame].name < frames[b.frame].name ? -1 : 1));
    return this.known;
  }

  /** Of the samples that landed in this very box. */
  get self() {
    const sum = noAmount();

    for (const node of this.nodes) this.graph.sums.self.addTo(node, sum);
    return sum;
  }

  /** From the root down to this one. */
  get path() {
    /** @type {Branch[]} */
    const path = [];

    for (let /** @type {Branch | null} */ at = this; at; at = at.parent) path.push(at);
    return path.reverse();
  }

  /** As far down these frames as it goes. @param {number[]} frames */
  follow(frames) {
    /** @type {Branch} */
    let at = this;

    for (const frame of frames) {
      const child = at.children.find((one) => one.frame === frame);

      if (!child) break;
      at = child;
    }
    return at;
  }
}

/**
 * @param {Sums} sums
 * @param {boolean} upward callers stand below their callees
 * @param {number} frame the function that the graph starts from, or 0 for all samples
 */
export function rootBranch(sums, upward, frame) {
  const { tree } = sums.profile;
  const fromLeaves = upward && !frame;
  const root = new Branch({ sums, upward, amounts: fromLeaves ? sums.self : sums.total }, null, frame);

  for (let node = 0; node < tree.count; node++) {
    if (fromLeaves ? sums.self.has(node) : tree.frame[node] === frame) {
      root.add(node, node);
      if (!fromLeaves) node = tree.end[node] - 1;
    }
  }
  return root;
}
