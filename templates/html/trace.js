// Follows a typed row to its leaf, by the same rules as the model's evaluator.

const DECIMAL = /^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?)$/i;

/** A field's number or level code: NaN if it is missing, and undefined if it is no number. */
function readField(field, { spellings, band }) {
  const text = field.value.trim();
  const isSpelledMissing = field.tagName === "INPUT" && spellings.includes(text);
  if (text === "" || isSpelledMissing) return NaN;
  if (!DECIMAL.test(text)) return undefined;
  const value = Number(text.replace(/inf(inity)?/i, "Infinity"));
  return band && Number(band[0]) <= value && value <= Number(band[1]) ? NaN : value;
}

function branchOf(split, value) {
  if (Number.isNaN(value)) return split.missing;
  if (!split.groups) return value <= Number(split.threshold) ? 0 : 1;
  const branch = split.groups.findIndex((group) => group.includes(value));
  return branch < 0 ? split.unseen : branch;
}

/** The leaf reached by a row, which maps slots to values. */
function leafFor(nodes, row) {
  let node = nodes[0];
  while (node.split) {
    node = nodes[node.split.targets[branchOf(node.split, row.get(node.split.slot))]];
  }
  return node;
}
