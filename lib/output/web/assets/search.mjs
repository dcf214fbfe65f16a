// What a search matches, and where that is in a graph.

/**
 * @typedef {import("./profile.mjs").Frame} Frame
 * @typedef {import("./branch.mjs").Branch} Branch
 */

const MOST_MATCHES = 1000;

/** @param {string} text @param {boolean} ignoresCase */
function expressionOf(text, ignoresCase) {
  try {
    return new RegExp(text, ignoresCase ? "i" : "");
  } catch {
    return null; // such as "operator(": it is still plain text
  }
}

/**
 * For each frame, whether it matches. A name can be given as it is drawn, cut short or not.
 * @param {Frame[]} frames @param {string} query
 */
export function matchFrames(frames, query) {
  const text = query.trim().replace(/(?<=.)…$/, "");
  const ignoresCase = text === text.toLowerCase();
  const expression = expressionOf(text, ignoresCase);
  /** @param {string} name */
  const holdsText = (name) => (ignoresCase ? name.toLowerCase() : name).includes(text);
  /** @type {((frame: Frame) => boolean)[]} Plain text first: "a|b" can be a name. */
  const tests = [
    (frame) => holdsText(frame.name),
    (frame) => [frame.name, ...frame.briefs ?? []].some((name) => expression?.test(name)),
    (frame) => holdsText(frame.full ?? ""),
  ];
  let matches = frames.map(() => false);

  for (const test of tests) {
    if (!matches.includes(true)) matches = frames.map((frame, id) => id > 0 && test(frame));
  }
  return matches;
}

/** Some frames, as one graph holds them. */
export class Matches {
  /** @param {Branch} root @param {boolean[]} frames */
  constructor(root, frames) {
    const { sums, upward } = root.graph;
    const { count, parent, frame } = sums.profile.tree;
    /** Downward, the weight with a match at or below each node. Upward, 1 if one is at or above. */
    const reach = new Float64Array(count);

    if (upward) {
      for (let node = 1; node < count; node++) reach[node] = frames[frame[node]] ? 1 : reach[parent[node]];
    } else {
      for (let node = count - 1; node > 0; node--) {
        if (frames[frame[node]]) reach[node] = sums.total.weight(node);
        reach[parent[node]] += reach[node];
      }
    }
    this.root = root;
    this.frames = frames;
    this.reach = reach;
    /** @type {Branch[] | undefined} */
    this.known = undefined;
  }

  /** The weight of its samples that match in it or below it. @param {Branch} branch */
  below({ nodes, sources, graph }) {
    return nodes.reduce((sum, node, i) =>
      sum + this.reach[node] * (graph.upward ? graph.amounts.weight(sources[i]) : 1), 0);
  }

  /** The weight of its samples that match anywhere. @param {Branch} branch */
  within(branch) {
    return branch.path.some((one) => this.frames[one.frame]) ? branch.amount.weight : this.below(branch);
  }

  /** The outermost boxes that match, widest first. Of very many, those on the heaviest paths. */
  get branches() {
    if (this.known) return this.known;

    const waiting = [this.root];

    this.known = [];
    for (let branch; this.known.length < MOST_MATCHES && (branch = waiting.pop());) {
      if (this.frames[branch.frame]) this.known.push(branch);
      else if (this.below(branch)) for (const child of [...branch.children].reverse()) waiting.push(child);
    }
    return this.known.sort((a, b) => b.amount.weight - a.amount.weight);
  }
}
