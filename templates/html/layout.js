// The tidy layout of the still picture, over the nodes that are not folded away.

/** Gives each visible node its `x` (centre) and `y` (top), and returns them in reading order. */
function layOut({ nodes, spacing, cardHeight }) {
  const shown = [];
  for (const node of nodes) {
    node.isShown = !node.parent || (node.parent.isShown && node.parent.isOpen);
    if (node.isShown) shown.push(node);
  }

  // A subtree's left and right edge at each level, measured from its root.
  const contours = new Map();
  for (const node of shown.toReversed()) {
    const children = node.isOpen ? node.children : [];
    const joined = [];
    for (const child of children) {
      const contour = contours.get(child);
      contours.delete(child);
      child.offset = 0;
      for (let level = 0; level < Math.min(joined.length, contour.length); level++) {
        child.offset = Math.max(child.offset, joined[level][1] + spacing.across - contour[level][0]);
      }
      contour.forEach(([left, right], level) => {
        joined[level] = [joined[level]?.[0] ?? left + child.offset, right + child.offset];
      });
    }
    const middle = Math.round((children.at(-1)?.offset ?? 0) / 2);
    for (const child of children) child.offset -= middle;
    const below = joined.map(([left, right]) => [left - middle, right - middle]);
    contours.set(node, [[-node.width / 2, node.width / 2], ...below]);
  }

  for (const node of shown) {
    node.x = node.parent ? node.parent.x + node.offset : 0;
    node.y = node.depth * (cardHeight + spacing.down);
    // The edges leave side by side, like the arms of a river.
    let bank = node.x - node.children.reduce((sum, child) => sum + child.flow, 0) / 2;
    for (const child of node.children) {
      child.source = bank + child.flow / 2;
      bank += child.flow;
    }
  }
  return shown;
}

/** The path data of the edge into `node`. */
function edgeInto(node, spacing) {
  const top = node.y - spacing.down;
  const [bend, straight] = [0.35, 0.7].map((part) => Math.round(top + part * spacing.down));
  return `M${node.source} ${top}C${node.source} ${bend} ${node.x} ${bend} ${node.x} ${straight}V${node.y}`;
}
