// Draws the visible nodes, and pans and zooms over them.
//
// From afar, all nodes are merged into a few paths. From near, only the cards and edges in view
// exist. So the page has few elements, however large the tree.

const LEGIBLE_SCALE = 0.3;
const COMFORTABLE_SCALE = 0.75;
const PADDING = 28;

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

class Canvas {
  element = document.getElementById("canvas");
  shown = [];
  // A point of the tree is drawn at `origin + (scale × x, rise × y)`.
  origin = { x: 0, y: 0 };
  scale = 1;
  #cards = new Map();
  #isDue = false;
  #bottom = 1;

  constructor(tree) {
    this.tree = tree;
    new ResizeObserver(() => this.#schedule()).observe(this.element);
  }

  /** The vertical scale. From afar a wide tree keeps its height, or it would shrink to a line. */
  get rise() {
    const filling = (this.element.getBoundingClientRect().height - 2 * PADDING) / this.#bottom;
    return Math.max(this.scale, Math.min(filling, LEGIBLE_SCALE));
  }

  /** Lays the tree out again, keeping `anchor` where it is on the screen. */
  arrange(anchor) {
    const before = anchor?.x;
    this.shown = layOut(this.tree);
    this.#bottom = this.#extent(this.shown).bottom;
    if (before !== undefined) this.origin.x += this.scale * (before - anchor.x);
    this.#drawMap();
    this.#schedule();
  }

  fit(nodes = this.shown) {
    const { width, height } = this.element.getBoundingClientRect();
    const { left, right, bottom, scale } = this.#extent(nodes);
    this.scale = scale;
    this.origin = { x: (width - scale * (left + right)) / 2, y: (height - this.rise * bottom) / 2 - 6 };
    this.#schedule();
  }

  /** Moves just far enough, and zooms in if need be, for `node` to be read. */
  reveal(node) {
    const { width, height } = this.element.getBoundingClientRect();
    if (this.scale < 1.5 * LEGIBLE_SCALE) {
      this.scale = COMFORTABLE_SCALE;
      // Low on the canvas, which leaves room for the way there.
      this.origin = { x: width / 2 - this.scale * node.x, y: Math.min(0.7 * height - this.scale * node.y, PADDING) };
    }
    const excess = (from, to, length) => Math.max(PADDING - from, 0) + Math.min(length - PADDING - to, 0);
    const [x, y] = [this.origin.x + this.scale * node.x, this.origin.y + this.scale * node.y];
    const [halfWidth, cardHeight] = [(this.scale * node.width) / 2, this.scale * this.tree.cardHeight];
    this.pan(excess(x - halfWidth, x + halfWidth, width), excess(y - (node.parent ? 30 : 0), y + cardHeight, height));
  }

  pan(across, down) {
    this.origin = { x: this.origin.x + across, y: this.origin.y + down };
    this.#schedule();
  }

  /** Zooms about a point of the window, by default the middle of the canvas. */
  zoom(factor, pointer) {
    const box = this.element.getBoundingClientRect();
    const x = pointer ? pointer.clientX - box.left : box.width / 2;
    const y = pointer ? pointer.clientY - box.top : box.height / 2;
    const least = Math.min(this.#extent(this.shown).scale / 2, this.scale);
    const { scale, rise, origin } = this;
    this.scale = Math.min(Math.max(scale * factor, least), 3);
    this.pan((this.scale / scale - 1) * (origin.x - x), (this.rise / rise - 1) * (origin.y - y));
  }

  /** The node under a point of the window, if any. */
  nodeAt({ clientX, clientY }) {
    const box = this.element.getBoundingClientRect();
    const x = (clientX - box.left - this.origin.x) / this.scale;
    const y = (clientY - box.top - this.origin.y) / this.rise;
    const gap = (node) => Math.abs(node.x - x) - node.width / 2;
    const isHit = (node) => gap(node) * this.scale <= 3 && y >= node.y && y <= node.y + this.tree.cardHeight + 20;
    return this.shown.filter(isHit).sort((a, b) => gap(a) - gap(b))[0];
  }

  /** Rings the last node of `path`, and draws the way there. */
  highlight(path) {
    const d = path.slice(1).map((node) => edgeInto(node, this.tree.spacing)).join("");
    document.getElementById("trail").replaceChildren(svgElement("path", { d }));
    const node = path.at(-1);
    const box = { x: node.x - node.width / 2 - 3, y: node.y - 3, width: node.width + 6, height: this.tree.cardHeight + 6 };
    document.getElementById("ring").replaceWith(svgElement("rect", { id: "ring", rx: 11, ...box }));
  }

  /** The edges of `nodes`, and the scale that brings them all into view. */
  #extent(nodes) {
    let [left, right, bottom] = [Infinity, -Infinity, 0];
    for (const node of nodes) {
      left = Math.min(left, node.x - node.width / 2);
      right = Math.max(right, node.x + node.width / 2);
      bottom = Math.max(bottom, node.y + this.tree.cardHeight);
    }
    const { width, height } = this.element.getBoundingClientRect();
    const room = (length) => Math.max(length - 2 * PADDING, 1);
    return { left, right, bottom, scale: Math.min(room(width) / (right - left), room(height) / bottom, 1.2) };
  }

  /** One path for all of `nodes` that have the same `look`. */
  #merged(nodes, look, shape) {
    const groups = Map.groupBy(nodes, (node) => JSON.stringify(look(node)));
    return [...groups.values()].map((group) => svgElement("path", { ...look(group[0]), d: group.map(shape).join("") }));
  }

  /** From afar: a block for each node, solid for a leaf, and a line for each edge. */
  #drawMap() {
    const { cardHeight, spacing } = this.tree;
    const block = ({ x, y, width }) => `M${x - 0.45 * width} ${y}h${0.9 * width}v${cardHeight}h${-0.9 * width}z`;
    const line = (node) => `M${node.parent.x} ${node.y - spacing.down}L${node.x} ${node.y}`;
    document.getElementById("map").replaceChildren(
      ...this.#merged(this.shown.slice(1), () => ({ class: "line" }), line),
      ...this.#merged(this.shown, (node) => ({ class: node.split ? "split" : "leaf", color: node.colour }), block),
    );
  }

  #schedule() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      const { origin, scale, rise } = this;
      document.getElementById("world").setAttribute("transform", `translate(${origin.x} ${origin.y}) scale(${scale} ${rise})`);
      const isFar = scale < LEGIBLE_SCALE;
      this.element.classList.toggle("far", isFar);
      this.#drawNear(isFar ? [] : this.shown);
    });
  }

  /** The edges and cards of those `nodes` that are in view. */
  #drawNear(nodes) {
    const { width, height } = this.element.getBoundingClientRect();
    const { origin, scale } = this;
    const { cardHeight, spacing } = this.tree;
    const spans = (from, to, start, length) => start + scale * to > 0 && start + scale * from < length;
    const inLevels = nodes.filter((node) => spans(node.y - spacing.down, node.y + cardHeight + 20, origin.y, height));
    const spansAcross = (node, other) =>
      spans(Math.min(node.x, other.x) - node.width / 2, Math.max(node.x, other.x) + node.width / 2, origin.x, width);

    const edges = inLevels.filter((node) => node.parent && spansAcross(node, node.parent));
    const look = (node) => ({ class: "edge", stroke: node.colour, "stroke-width": node.flow });
    document.getElementById("edges").replaceChildren(...this.#merged(edges, look, (node) => edgeInto(node, spacing)));

    const wanted = new Set(inLevels.filter((node) => spansAcross(node, node)));
    for (const [node, card] of this.#cards) {
      if (!wanted.has(node)) {
        card.remove();
        this.#cards.delete(node);
      }
    }
    for (const node of wanted) {
      if (!this.#cards.has(node)) {
        const card = document.getElementById("cards").appendChild(svgElement("g", {}));
        card.innerHTML = node.card;
        this.#cards.set(node, card);
      }
      const card = this.#cards.get(node);
      card.setAttribute("transform", `translate(${node.x - node.width / 2} ${node.y})`);
      card.classList.toggle("open", node.isOpen);
    }
  }
}
