// Joins the buttons, keys, pointer and form to the tree.

const ZOOM_STEP = 1.4;
const LEAST_FIRST_SCALE = 0.65;
const byId = (id) => document.getElementById(id);

const tree = JSON.parse(byId("tree-data").textContent);
const { nodes } = tree;
nodes[0].depth = 0;
for (const node of nodes) {
  node.children = node.children.map((position) => nodes[position]);
  for (const child of node.children) Object.assign(child, { parent: node, depth: node.depth + 1 });
}

const canvas = new Canvas(tree);
const fields = [...byId("row").querySelectorAll("[data-slot]")];
let selected = nodes[0];

function pathTo(node) {
  const path = [];
  for (let step = node; step; step = step.parent) path.push(step);
  return path.reverse();
}

/** Unfolds the way to `node`, and describes it. */
function select(node) {
  const path = pathTo(node);
  if (!node.isShown) {
    for (const above of path.slice(0, -1)) above.isOpen = true;
    canvas.arrange(selected);
  }
  selected = node;
  canvas.highlight(path);
  byId("heading").textContent = node.heading;
  // A later condition on a feature includes the earlier ones.
  const conditions = new Map(path.slice(1).map((step) => [step.parent.split.slot, step.condition]));
  const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
  byId("rule").replaceChildren(...[...conditions.values()].filter(Boolean).map(item));
  byId("facts").textContent = node.facts.join("\n");
  for (const field of fields) {
    field.parentElement.classList.toggle("asked", conditions.has(Number(field.dataset.slot)));
  }
}

function toggle(node) {
  node.isOpen = !node.isOpen;
  canvas.arrange(node);
  select(node);
}

function unfoldTo(depth) {
  for (const node of nodes) node.isOpen = node.depth < depth;
  canvas.arrange();
  select(pathTo(selected).findLast((node) => node.isShown));
  canvas.fit();
}

const shownDepth = () => canvas.shown.reduce((depth, node) => Math.max(depth, node.depth), 0);

/** Unfolds level after level for as long as the cards stay large enough to read. */
function unfoldWhatFits() {
  let depth = 0;
  do unfoldTo(++depth);
  while (canvas.scale >= LEAST_FIRST_SCALE && canvas.shown.length < nodes.length);
  if (canvas.scale < LEAST_FIRST_SCALE && depth > 1) unfoldTo(depth - 1);
}

function walkTo(node) {
  if (!node) return;
  select(node);
  canvas.reveal(node);
}

function neighbour(step) {
  const level = canvas.shown.filter((node) => node.depth === selected.depth);
  return level[level.indexOf(selected) + step];
}

function trace() {
  const row = new Map();
  let problem = "";
  for (const field of fields) {
    const slot = Number(field.dataset.slot);
    row.set(slot, readField(field, tree.features[slot]));
    field.setAttribute("aria-invalid", row.get(slot) === undefined);
    if (row.get(slot) === undefined) problem ||= `“${field.value}” is not a number, such as 1234.5.`;
  }
  byId("problem").textContent = problem;
  if (problem) return;
  const leaf = leafFor(nodes, row);
  const wasShown = leaf.isShown;
  select(leaf);
  if (!wasShown) canvas.fit(pathTo(leaf));
  canvas.reveal(leaf);
}

const buttons = {
  shallower: () => unfoldTo(shownDepth() - 1),
  deeper: () => unfoldTo(shownDepth() + 1),
  "unfold-all": () => unfoldTo(Infinity),
  "zoom-in": () => canvas.zoom(ZOOM_STEP),
  "zoom-out": () => canvas.zoom(1 / ZOOM_STEP),
  fit: () => canvas.fit(),
};
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);

const keys = {
  ArrowUp: () => walkTo(selected.parent),
  ArrowDown: () => walkTo(selected.children[0]),
  ArrowLeft: () => walkTo(neighbour(-1)),
  ArrowRight: () => walkTo(neighbour(1)),
  Home: () => walkTo(nodes[0]),
  Enter: () => toggle(selected),
  " ": () => toggle(selected),
  "+": buttons["zoom-in"],
  "=": buttons["zoom-in"],
  "-": buttons["zoom-out"],
  0: buttons.fit,
};
canvas.element.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});

// The wheel scrolls the page until the tree has the focus. A pinch arrives with `ctrlKey`.
canvas.element.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && document.activeElement !== canvas.element) return;
  event.preventDefault();
  canvas.zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 150 : 500)), event);
}, { passive: false });

let drag = null;
canvas.element.addEventListener("pointerdown", (event) => {
  if (!event.isPrimary || event.button !== 0) return;
  drag = { last: event, distance: 0 };
  canvas.element.setPointerCapture(event.pointerId);
});
canvas.element.addEventListener("pointermove", (event) => {
  if (!drag || !event.isPrimary) return;
  const [across, down] = [event.clientX - drag.last.clientX, event.clientY - drag.last.clientY];
  drag = { last: event, distance: drag.distance + Math.hypot(across, down) };
  canvas.pan(across, down);
});
canvas.element.addEventListener("pointerup", (event) => {
  const node = drag?.distance < 4 && canvas.nodeAt(event);
  if (node && (node === selected || !node.isOpen)) toggle(node);
  else if (node) select(node);
});
canvas.element.addEventListener("lostpointercapture", () => (drag = null));

byId("row").addEventListener("input", trace);
byId("row").addEventListener("submit", (event) => {
  event.preventDefault();
  trace();
});
byId("row").addEventListener("reset", () => {
  for (const field of fields) field.removeAttribute("aria-invalid");
  byId("problem").textContent = "";
  select(nodes[0]);
  start();
});

function start() {
  if (tree.firstDepth === null) unfoldWhatFits();
  else unfoldTo(tree.firstDepth);
}

start();
