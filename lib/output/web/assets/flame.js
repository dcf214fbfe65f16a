// Zoom, search, tooltips and keys for the flame graph. Only frames that are wide enough to see are
// ever drawn, so the size of the tree hardly matters. Names are set as text, never as markup.
(function () {
  "use strict";

  /**
   * @typedef {[name: string, module: string | null, kind: string, shade: number, brief?: string]} Frame
   */
  /** @typedef {{isTime: boolean, isDiff: boolean, total: number, frames: Frame[]}} Profile */
  /**
   * With `run`, it stands for that many narrow siblings from `node` on.
   * @typedef {{node: number, x: number, width: number, run: number}} Box
   */

  // In pixels, as in the graph that is drawn without scripts.
  const ROW_HEIGHT = 18;
  const NARROWEST = 1.5;
  const CHARACTER_WIDTH = 6.7;
  const CONTROLS_WIDTH = 560;
  const TOOLTIP_WIDTH = 520;

  const HELP = "Click or Enter: zoom. Arrows: move. Backspace: zoom out. /: search. Esc: reset.";

  const svg = /** @type {SVGSVGElement} */ (document.querySelector("#flame"));
  const canvas = /** @type {SVGGElement} */ (document.querySelector("#frames"));
  const { e: left, f: top } = canvas.transform.baseVal.getItem(0).matrix;
  /** @type {Profile} */
  const profile = JSON.parse(document.querySelector("#profile")?.textContent || "");
  const tree = readTree();

  /** @type {Map<Element, Box>} */
  const drawn = new Map();
  let zoomed = 0;
  let selected = -1;
  /** @type {Uint8Array | null} For each frame, whether the search matches it. */
  let matches = null;
  /** For each node, how many nodes before it match. */
  const matchesBefore = new Uint32Array(tree.count + 1);

  /** Nodes are in depth-first order: the subtree of a node runs up to its `end`. */
  function readTree() {
    const stride = profile.isDiff ? 6 : 4;
    /** @type {number[][]} */
    const pieces = Array.from(document.querySelectorAll(".nodes"), (piece) =>
      JSON.parse(piece.textContent || ""));
    const count = pieces.reduce((sum, piece) => sum + piece.length / stride, 0);
    const [depth, frame, parent, end, level] = Array.from({ length: 5 }, () => new Int32Array(count));
    const [samples, self, old] = Array.from({ length: 3 }, () => new Float64Array(count));
    const lastAtDepth = [0];
    let node = 0;

    for (const piece of pieces) {
      for (let at = 0; at < piece.length; at += stride, node++) {
        depth[node] = piece[at];
        frame[node] = piece[at + 1];
        samples[node] = piece[at + 2];
        self[node] = piece[at + 3];
        if (profile.isDiff) [old[node], level[node]] = [piece[at + 4], piece[at + 5]];
        parent[node] = node ? lastAtDepth[depth[node] - 1] : -1;
        end[node] = node + 1;
        lastAtDepth[depth[node]] = node;
      }
    }
    const weight = self.slice();
    while (--node > 0) {
      weight[parent[node]] += weight[node];
      samples[parent[node]] += samples[node];
      end[parent[node]] = Math.max(end[parent[node]], end[node]);
    }
    return { count, depth, frame, parent, end, samples, self, weight, old, level };
  }

  /** @param {number} node */
  function childrenOf(node) {
    const children = [];
    for (let child = node + 1; child < tree.end[node]; child = tree.end[child]) children.push(child);
    return children;
  }

  /**
   * @param {Element} parent
   * @param {string} name "html:div" for an HTML element
   * @param {Record<string, string | number>} attributes
   */
  function add(parent, name, attributes) {
    const [tag, isHtml] = [name.replace("html:", ""), name.startsWith("html:")];
    const namespace = isHtml ? "http://www.w3.org/1999/xhtml" : svg.namespaceURI;
    return parent.appendChild(set(document.createElementNS(namespace, tag), attributes));
  }

  /**
   * @param {Element} element
   * @param {Record<string, string | number>} attributes
   */
  function set(element, attributes) {
    for (const key in attributes) element.setAttribute(key, String(attributes[key]));
    return element;
  }

  const controlsBox = add(svg, "foreignObject", { y: top - 38, width: CONTROLS_WIDTH, height: 34 });
  const controls = add(controlsBox, "html:div", { id: "controls" });
  const matched = add(controls, "html:span", { id: "matched", role: "status" });
  const reset = add(controls, "html:button", { id: "reset", title: HELP });
  const search = /** @type {HTMLInputElement} */ (add(controls, "html:input", {
    id: "search", type: "search", placeholder: "Search (press /)", spellcheck: "false",
    "aria-label": "Search", title: "A regular expression. Letter case counts if it has a capital.",
  }));
  const tooltipBox = add(svg, "foreignObject", {
    width: TOOLTIP_WIDTH, height: 1, "pointer-events": "none", overflow: "visible",
  });
  const tooltip = add(tooltipBox, "html:div", { id: "tooltip", role: "status" });

  /**
   * Children come heaviest first, so those that are too narrow are one run at the end.
   * @param {number} width
   */
  function layOut(width) {
    const scale = width / tree.weight[zoomed];
    /** @type {Box[]} */
    const boxes = tree.weight[zoomed] ? [{ node: zoomed, x: 0, width, run: 0 }] : [];

    for (const box of boxes) {
      const children = box.run ? [] : childrenOf(box.node);
      const end = box.x + (tree.weight[box.node] - tree.self[box.node]) * scale;
      let x = box.x;

      for (const [index, node] of children.entries()) {
        if (tree.weight[node] * scale < NARROWEST) {
          if (end - x >= NARROWEST) boxes.push({ node, x, width: end - x, run: children.length - index });
          break;
        }
        boxes.push({ node, x, width: tree.weight[node] * scale, run: 0 });
        x += tree.weight[node] * scale;
      }
    }
    for (let node = tree.parent[zoomed]; node >= 0; node = tree.parent[node]) {
      boxes.push({ node, x: 0, width, run: 0 });
    }
    return boxes;
  }

  /** @param {Box} box */
  function classesOf({ node, run }) {
    if (run) {
      const holdsMatch = matches && matchesBefore[tree.end[tree.parent[node]]] > matchesBefore[node];
      return holdsMatch ? "frame narrow holds-match" : "frame narrow";
    }
    const [, , kind, shade] = profile.frames[tree.frame[node]];
    return [
      profile.isDiff ? `frame change${tree.level[node]}` : `frame ${kind} shade${shade}`,
      node < zoomed && "ancestor",
      node === selected && "selected",
      matches?.[tree.frame[node]] && "match",
    ].filter(Boolean).join(" ");
  }

  /** @param {Box} box */
  function drawBox(box) {
    const group = add(canvas, "g", { class: classesOf(box) });
    const y = tree.depth[box.node] * ROW_HEIGHT;
    const room = Math.floor((box.width - 7) / CHARACTER_WIDTH);

    add(group, "rect", { x: box.x, y, width: box.width - 0.5, height: ROW_HEIGHT - 1, rx: 2 });
    if (room >= 3 && !box.run) {
      const [whole, , , , brief = whole] = profile.frames[tree.frame[box.node]];
      const name = Array.from(whole.length > room ? brief : whole);
      const label = name.length > room ? [...name.slice(0, room - 1), "\u2026"] : name;
      add(group, "text", { x: box.x + 4, y: y + 13 }).textContent = label.join("");
    }
    drawn.set(group, box);
  }

  function draw() {
    const width = Math.max(svg.getBoundingClientRect().width - 2 * left, 200);
    const boxes = layOut(width);
    const rows = boxes.reduce((most, box) => Math.max(most, tree.depth[box.node] + 1), 0);
    // A graph that is a file of its own cannot have a tooltip hang out of it.
    const least = svg.parentElement ? 0 : window.innerHeight - 1;

    drawn.clear();
    canvas.replaceChildren();
    canvas.classList.toggle("searching", matches !== null);
    boxes.forEach(drawBox);
    set(svg, { height: Math.max(top + rows * ROW_HEIGHT + 16, least) });
    set(controlsBox, { x: left + width - CONTROLS_WIDTH });
    reset.toggleAttribute("disabled", !zoomed && !matches);
    tooltip.replaceChildren();
    // A new scroll bar takes some of the width.
    if (svg.getBoundingClientRect().width - 2 * left < width - 1 && width > 200) draw();
  }

  /** @param {number} weight */
  function formatWeight(weight) {
    if (!profile.isTime) return weight.toLocaleString("en");
    return weight >= 1e9 ? `${(weight / 1e9).toFixed(2)} s` : `${(weight / 1e6).toFixed(1)} ms`;
  }

  /** @param {number} weight */
  function formatShare(weight, whole = profile.total) {
    return `${(whole ? (100 * weight) / whole : 0).toFixed(2)}%`;
  }

  /** @param {number} node */
  function describeChange(node) {
    const [old, change] = [tree.old[node], tree.weight[node] - tree.old[node]];
    const noise = tree.level[node] ? "" : ", within noise";

    if (!old) return `New${noise}`;
    return `Was ${formatWeight(old)}: ${change < 0 ? "" : "+"}${formatShare(change, old)}${noise}`;
  }

  /**
   * @param {Box} box
   * @returns {string[]} a heading, then details
   */
  function describe({ node, run }) {
    if (run) return [`${run.toLocaleString("en")} narrow frames`, "Zoom in, or search, to see them"];

    const [name, module, kind] = profile.frames[tree.frame[node]];
    const [weight, samples] = [tree.weight[node], tree.samples[node]];
    return [
      name,
      module ? `${module} (${kind})` : "",
      `Total ${formatShare(weight)}: ${formatWeight(weight)}, ` +
        `${samples.toLocaleString("en")} sample${samples === 1 ? "" : "s"}`,
      module ? `Self ${formatShare(tree.self[node])}: ${formatWeight(tree.self[node])}` : "",
      zoomed && node > zoomed ? `${formatShare(weight, tree.weight[zoomed])} of the zoomed frame` : "",
      profile.isDiff ? describeChange(node) : "",
      node ? "" : HELP,
    ].filter(Boolean);
  }

  /**
   * @param {Box} box
   * @param {number} x
   * @param {number} y both in the window
   */
  function showTooltip(box, x, y) {
    const [heading, ...details] = describe(box);
    const origin = svg.getScreenCTM() || { e: 0, f: 0 };

    tooltip.replaceChildren();
    add(tooltip, "html:b", {}).textContent = heading;
    tooltip.append(details.join("\n"));

    const { width, height } = tooltip.getBoundingClientRect();
    set(tooltipBox, {
      x: Math.max(Math.min(x + 12, window.innerWidth - width - 24), 0) - origin.e,
      y: (y + 18 + height < window.innerHeight ? y + 18 : y - height - 12) - origin.f,
      height,
    });
  }

  /** @param {string} text */
  function matcherFor(text) {
    const ignoreCase = text === text.toLowerCase();
    /** @param {string} name */
    const contains = (name) => (ignoreCase ? name.toLowerCase() : name).includes(text);

    // "operator[]" and "[truncated]" are more likely names than regular expressions.
    if (profile.frames.some(([name]) => name === text)) return contains;
    try {
      const pattern = new RegExp(text, ignoreCase ? "i" : "");
      return (/** @type {string} */ name) => pattern.test(name) || contains(name);
    } catch {
      return contains;
    }
  }

  /** Counts a sample once, however many of its frames match. */
  function runSearch() {
    matches = null;
    matched.textContent = "";
    if (!search.value) return;

    const matcher = matcherFor(search.value);
    const found = Uint8Array.from(profile.frames, ([name, module, kind]) =>
      Number((module !== null || kind !== "thread") && matcher(name)));
    let weight = 0;

    for (let node = 0, counted = 0; node < tree.count; node++) {
      const isMatch = found[tree.frame[node]];
      matchesBefore[node + 1] = matchesBefore[node] + isMatch;
      if (isMatch && node >= counted) [weight, counted] = [weight + tree.weight[node], tree.end[node]];
    }
    matches = found;
    matched.textContent = weight ? `${formatShare(weight)} matched` : "No match";
  }

  /** Redraws, and keeps the view in the address, so that a link or a reload shows the same. */
  function update() {
    const view = new URLSearchParams();

    if (zoomed) view.set("zoom", String(zoomed));
    if (search.value) view.set("search", search.value);
    draw();
    try {
      history.replaceState(null, "", `#${view}`);
    } catch {
      // A sandboxed frame has no history.
    }
  }

  /** @param {number} node */
  function zoomTo(node) {
    zoomed = node;
    update();
  }

  function resetView() {
    search.value = "";
    selected = -1;
    runSearch();
    zoomTo(0);
  }

  /** @param {number | undefined} node */
  function select(node) {
    if (node === undefined || node < 0) return;
    selected = node;
    // A frame outside the zoomed one, or too narrow to see, is brought into view.
    if (!Array.from(drawn.values()).some((box) => box.node === node && !box.run)) zoomTo(node);
    for (const [group, box] of drawn) {
      const isIt = box.node === node && !box.run;
      group.classList.toggle("selected", isIt);
      if (!isIt) continue;
      group.scrollIntoView({ block: "nearest" });
      const place = group.getBoundingClientRect();
      showTooltip(box, place.left, place.top + 6);
    }
  }

  /** @param {number} step */
  function sibling(step) {
    const siblings = selected > 0 ? childrenOf(tree.parent[selected]) : [];
    return siblings[siblings.indexOf(selected) + step];
  }

  /** @type {Record<string, (() => void) | undefined>} */
  const graphKeys = {
    ArrowDown: () => select(selected < 0 ? zoomed : childrenOf(selected)[0]),
    ArrowUp: () => select(selected < 0 ? zoomed : tree.parent[selected]),
    ArrowLeft: () => select(selected < 0 ? zoomed : sibling(-1)),
    ArrowRight: () => select(selected < 0 ? zoomed : sibling(1)),
    Enter: () => zoomTo(selected < 0 ? zoomed : selected),
    Backspace: () => zoomTo(Math.max(tree.parent[zoomed], 0)),
  };

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const graphKey = event.target === svg && !event.altKey ? graphKeys[event.key] : undefined;

    if (event.key === "Escape") {
      resetView();
      svg.focus({ preventScroll: true });
    } else if (event.key === "/" && event.target !== search) {
      search.focus();
      search.select();
    } else if (graphKey) {
      graphKey();
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {MouseEvent} event */
  function boxAt(event) {
    return drawn.get(/** @type {Element} */ (event.target).closest(".frame") || svg);
  }

  function listen() {
    canvas.addEventListener("click", (event) => {
      const box = boxAt(event);
      if (!box) return;
      selected = box.node;
      zoomTo(box.run && tree.parent[box.node] !== zoomed ? tree.parent[box.node] : box.node);
      svg.focus({ preventScroll: true });
    });
    canvas.addEventListener("mousemove", (event) => {
      const box = boxAt(event);
      if (box) showTooltip(box, event.clientX, event.clientY);
    });
    canvas.addEventListener("mouseleave", () => tooltip.replaceChildren());
    search.addEventListener("input", () => {
      runSearch();
      update();
    });
    reset.addEventListener("click", resetView);
    document.addEventListener("keydown", onKey);
    window.addEventListener("resize", draw);
  }

  function start() {
    const view = new URLSearchParams(location.hash.slice(1));
    const node = Number(view.get("zoom"));

    zoomed = tree.weight[node] ? node : 0;
    search.value = view.get("search") || "";
    reset.textContent = "Reset";
    set(svg, { width: "100%", tabindex: 0, "aria-label": `Flame graph. ${HELP}` });
    runSearch();
    draw();
    listen();
    svg.focus({ preventScroll: true });
  }

  start();
})();
