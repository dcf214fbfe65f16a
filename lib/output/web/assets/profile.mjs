// The embedded data, and its sums. page_data.c writes it. Every figure on the page comes from
// sumRows(), so a view of some of the samples is only another test of the rows.

/**
 * A function, a thread's name, or the mark of a cut stack. `briefs` are ever shorter ends of its name.
 * @typedef {{name: string, briefs?: string[], full?: string, module?: string, kind: string, shade: number}} Frame
 * @typedef {{frame: number, file: string, line: number, text?: string}} Line
 * @typedef {[address: string, column: number, samples: number, weight: number, names: string]} Card
 * @typedef {{address: string, apart: boolean, cards: Card[]}} CardLine
 * @typedef {{name: string, weight: number, count: number, lines: CardLine[]}} CardModule
 * @typedef {{size: number, hottest: number, holding: [number, number][], colder: number, modules: CardModule[]}} Cards
 */

/**
 * Samples that agree in all other columns. `line` is an index plus one, or 0.
 * The last three are there with a timeline. A wait is counted in `samples` in the step where it ends.
 * @typedef {{node: number[], line: number[], samples: number[], weight: number[],
 *   step: number[], track: number[], state: number[]}} Rows
 */

/**
 * In nanoseconds since the start of the run. `spans` are those that differ from the rest.
 * @typedef {{kind: string, from: number, to: number, name: string}} OddSpan
 * @typedef {{from: number, to: number, step: number, hasStates: boolean, tracks: string[], spans: OddSpan[]}} Times
 */

/**
 * A node's parent comes `back` places before it, and node 0 is the root.
 * @typedef {object} Data
 * @property {boolean} isTime
 * @property {number} total the weight that shares refer to
 * @property {Frame[]} frames
 * @property {Line[]} lines
 * @property {{back: number[], frame: number[]}} nodes
 * @property {Rows} rows
 * @property {Rows} [oldRows] in a comparison
 * @property {Times} [timeline] but in a comparison
 * @property {Cards} cards
 */

/**
 * The nodes in depth-first order: those below one run up to its `end`.
 * @typedef {{count: number, parent: Int32Array, frame: Int32Array, end: Int32Array}} Tree
 * @typedef {Data & {tree: Tree}} Profile
 * @typedef {{weight: number, samples: number, oldWeight: number, oldSamples: number}} Amount
 */

/** An amount for each of many things. */
export class Amounts {
  /** @param {number} count @param {boolean} hasOld */
  constructor(count, hasOld) {
    this.stride = hasOld ? 4 : 2;
    this.values = new Float64Array(count * this.stride);
  }

  /** @param {number} index */
  weight(index) {
    return this.values[index * this.stride];
  }

  /** Whether either side has samples there. @param {number} index */
  has(index) {
    const at = index * this.stride;

    return this.values[at] > 0 || this.values[at + 1] > 0 || this.values[at + this.stride - 1] > 0;
  }

  /** @param {number} index @param {Amounts} from @param {number} fromIndex */
  add(index, from, fromIndex) {
    for (let i = 0; i < this.stride; i++) {
      this.values[index * this.stride + i] += from.values[fromIndex * this.stride + i];
    }
  }

  /** @param {number} index @param {Amount} sum */
  addTo(index, sum) {
    const at = index * this.stride;

    sum.weight += this.values[at];
    sum.samples += this.values[at + 1];
    if (this.stride > 2) {
      sum.oldWeight += this.values[at + 2];
      sum.oldSamples += this.values[at + 3];
    }
    return sum;
  }

  /** @param {number} index */
  get(index) {
    return this.addTo(index, noAmount());
  }
}

/** @returns {Amount} */
export function noAmount() {
  return { weight: 0, samples: 0, oldWeight: 0, oldSamples: 0 };
}

/** Also renumbers the rows' nodes. @param {Data} data @returns {Tree} */
function orderDepthFirst(data) {
  const { back, frame } = data.nodes;
  const count = back.length;
  const [size, place, next] = [0, 1, 2].map(() => new Int32Array(count).fill(1));
  const [parent, frames, end] = [0, 1, 2].map(() => new Int32Array(count));

  for (let node = count - 1; node > 0; node--) size[node - back[node]] += size[node];
  place[0] = 0;
  end[0] = count;
  for (let node = 1; node < count; node++) {
    const above = node - back[node];
    const at = next[above];

    place[node] = at;
    next[above] += size[node];
    next[node] = at + 1;
    parent[at] = place[above];
    frames[at] = frame[node];
    end[at] = at + size[node];
  }
  for (const rows of [data.rows, data.oldRows]) {
    if (rows) rows.node = rows.node.map((node) => place[node]);
  }
  data.nodes = { back: [], frame: [] };
  return { count, parent, frame: frames, end };
}

/** @param {string} packed JSON, in gzip, in base64 @returns {Promise<Profile>} */
export async function unpackProfile(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {Data} */
  const data = await new Response(stream).json();
  const tree = orderDepthFirst(data);

  return { ...data, tree };
}

/**
 * `frameTotal` counts a sample once, however often its stack passes the frame.
 * @typedef {object} Sums
 * @property {Profile} profile
 * @property {number} whole the weight that shares refer to
 * @property {Amounts} self by node
 * @property {Amounts} total by node
 * @property {Amounts} frameSelf
 * @property {Amounts} frameTotal
 * @property {Amounts} lineSelf
 */

/**
 * @param {Profile} profile
 * @param {(rows: Rows, row: number) => boolean} [keeps] shares then refer to what it keeps
 * @returns {Sums}
 */
export function sumRows(profile, keeps) {
  const { tree, frames, lines } = profile;
  const [self, total, frameSelf, frameTotal, lineSelf] =
    [tree.count, tree.count, frames.length, frames.length, lines.length]
      .map((count) => new Amounts(count, Boolean(profile.oldRows)));

  [profile.rows, profile.oldRows].forEach((rows, side) => {
    /** @param {Amounts} amounts @param {number} index @param {number} row */
    const count = (amounts, index, row) => {
      amounts.values[index * amounts.stride + 2 * side] += rows?.weight[row] ?? 0;
      amounts.values[index * amounts.stride + 2 * side + 1] += rows?.samples[row] ?? 0;
    };

    rows?.node.forEach((node, row) => {
      if (keeps && !keeps(rows, row)) return;
      count(self, node, row);
      count(frameSelf, tree.frame[node], row);
      if (rows.line[row]) count(lineSelf, rows.line[row] - 1, row);
    });
  });
  total.values.set(self.values);
  for (let node = tree.count - 1; node > 0; node--) total.add(tree.parent[node], total, node);

  const countedUpTo = new Int32Array(frames.length);

  for (let node = 0; node < tree.count; node++) {
    if (node < countedUpTo[tree.frame[node]]) continue;
    countedUpTo[tree.frame[node]] = tree.end[node];
    frameTotal.add(tree.frame[node], total, node);
  }
  const whole = keeps ? total.weight(0) : profile.total;

  return { profile, whole, self, total, frameSelf, frameTotal, lineSelf };
}

/**
 * A function's direct callers and callees. Each counts a sample once.
 * @param {Sums} sums @param {number} frame
 */
export function neighboursOf(sums, frame) {
  const { tree } = sums.profile;
  /** @type {Map<number, Amount & {upTo: number}>[]} */
  const [callers, callees] = [new Map(), new Map()];
  /** @param {typeof callers} found @param {number} neighbour @param {number} node */
  const count = (found, neighbour, node) => {
    const sum = found.get(neighbour) ?? { ...noAmount(), upTo: 0 };

    if (node < sum.upTo) return;
    sum.upTo = tree.end[node];
    sums.total.addTo(node, sum);
    found.set(neighbour, sum);
  };

  for (let node = 1; node < tree.count; node++) {
    const above = tree.frame[tree.parent[node]];

    if (tree.frame[node] === frame) count(callers, above, node);
    if (above === frame) count(callees, tree.frame[node], node);
  }
  return { callers, callees };
}

/**
 * From -4, much less, to 4; 0 if sampling noise explains the change. As in flame_sums.c.
 * @param {Amount} amount
 */
export function changeLevel({ weight, samples, oldWeight, oldSamples }) {
  const variance = (samples && weight ** 2 / samples) + (oldSamples && oldWeight ** 2 / oldSamples);
  const change = weight - oldWeight;
  const share = Math.abs(change) / Math.max(weight, oldWeight);

  if (Math.abs(change) <= 2 * Math.sqrt(variance)) return 0;
  return Math.sign(change) * [0, 0.1, 0.25, 0.5].filter((bound) => share > bound).length;
}
