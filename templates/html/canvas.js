// Draws the visible nodes, and pans and zooms over them.
//
// Edges and plain blocks are merged into a few paths, and whole cards exist only for the nodes in
// view. So the work of a frame does not grow with the tree.

const MOST_CARDS = 400;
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
  // A point of the tree is drawn at `origin + scale × point`.
  origin = { x: 0, y: 0 };
  scale = 1;
  #cards = new Map();
  #isDue = false;

  constructor(tree) {
    this.tree = tree;
    new ResizeObserver(() => this.#schedule()).observe(this.element);
  }

  /** Lays the tree out again, keeping `anchor` where it is on the screen. */
  arrange(anchor) {
    const before = anchor?.x;
    this.shown = layOut(this.tree);
    if (before !== undefined) this.origin.x += this.scale * (before - anchor.x);
    this.#drawSkeleton();
    this.#schedule();
  }

  /** The scale and origin that bring all of `nodes` into view. */
  framing(nodes) {
    let [left, right, bottom] = [Infinity, -Infinity, 0];
    for (const node of nodes) {
      left = Math.min(left, node.x - node.width / 2);
      right = Math.max(right, node.x + node.width / 2);
      bottom = Math.max(bottom, node.y + this.tree.cardHeight);
    }
    const { width, height } = this.element.getBoundingClientRect();
    const room = (length) => Math.max(length - 2 * PADDING, 1);
    const scale = Math.min(room(width) / (right - left), room(height) / bottom, 1.2);
    return { scale, origin: { x: (width - scale * (left + right)) / 2, y: (height - scale * bottom) / 2 - 6 } };
  }

  fit(nodes = this.shown) {
    Object.assign(this, this.framing(nodes));
    this.#schedule();
  }

  /** Moves just far enough, and zooms in if need be, for `node` to be read. */
  reveal(node) {
    const { width, height } = this.element.getBoundingClientRect();
    if (this.scale < 1.5 * LEGIBLE_SCALE) {
      this.scale = COMFORTABLE_SCALE;
      this.origin = { x: width / 2 - this.scale * node.x, y: height / 2 - this.scale * node.y };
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
    const least = Math.min(this.framing(this.shown).scale / 2, this.scale);
    const change = Math.min(Math.max(this.scale * factor, least), 3) / this.scale;
    this.scale *= change;
    this.pan((change - 1) * (this.origin.x - x), (change - 1) * (this.origin.y - y));
  }

  /** The node under a point of the window, if any. */
  nodeAt({ clientX, clientY }) {
    const box = this.element.getBoundingClientRect();
    const x = (clientX - box.left - this.origin.x) / this.scale;
    const y = (clientY - box.top - this.origin.y) / this.scale;
    const height = this.tree.cardHeight + 20;
    return this.shown.find((node) => Math.abs(node.x - x) <= node.width / 2 && y >= node.y && y <= node.y + height);
  }

  /** Rings the last node of `path`, and draws the way there. */
  highlight(path) {
    const d = path.slice(1).map((node) => edgeInto(node, this.tree.spacing)).join("");
    document.getElementById("trail").replaceChildren(svgElement("path", { d }));
    const node = path.at(-1);
    const box = { x: node.x - node.width / 2 - 3, y: node.y - 3, width: node.width + 6, height: this.tree.cardHeight + 6 };
    document.getElementById("ring").replaceWith(svgElement("rect", { id: "ring", rx: 11, ...box }));
  }

  #drawSkeleton() {
    const edges = Map.groupBy(this.shown.slice(1), (node) => `${node.colour} ${node.flow}`);
    const blocks = Map.groupBy(this.shown, (node) => node.colour);
    const edgePath = (nodes) => {
      const d = nodes.map((node) => edgeInto(node, this.tree.spacing)).join("");
      return svgElement("path", { class: "edge", stroke: nodes[0].colour, "stroke-width": nodes[0].flow, d });
    };
    // Inset, so that a block does not show at the round corners of its card.
    const block = ({ x, y, width }) => `M${x - width / 2 + 3} ${y + 3}h${width - 6}v${this.tree.cardHeight - 6}h${6 - width}z`;
    const blockPath = (nodes) => svgElement("path", { class: "block", fill: nodes[0].colour, d: nodes.map(block).join("") });
    document.getElementById("skeleton").replaceChildren(...[...edges.values()].map(edgePath), ...[...blocks.values()].map(blockPath));
  }

  #schedule() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      const { origin, scale } = this;
      document.getElementById("world").setAttribute("transform", `translate(${origin.x} ${origin.y}) scale(${scale})`);
      this.#drawCards();
    });
  }

  #drawCards() {
    const { width, height } = this.element.getBoundingClientRect();
    const { origin, scale } = this;
    const reach = scale * (this.tree.cardHeight + 140);
    const isNear = (at, length) => at > -reach && at < length + reach;
    const isInView = (node) => isNear(origin.x + scale * node.x, width) && isNear(origin.y + scale * node.y, height);
    const wanted = new Set(scale < LEGIBLE_SCALE ? [] : this.shown.filter(isInView).slice(0, MOST_CARDS));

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
