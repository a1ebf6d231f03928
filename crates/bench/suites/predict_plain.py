"""Writes a model as plain nested if/else, the baseline for generated code."""

from collections.abc import Iterator
from typing import Any

from predict_cases import Workload


def source(work: Workload, language: str) -> str:
    """A file in `c` or `rs` with `margin_row` and `margin_batch`, shaped as treecast's are."""
    single, slots, scores = work.rows.itemsize == 4, work.rows.shape[1], work.scores
    rust = language == "rs"
    number = ("f32" if single else "f64") if rust else ("float" if single else "double")
    suffix = "f" if single and not rust else ""

    def test(node: Any) -> tuple[str, int, int]:
        """The condition, the child that passes it and the other. NaN takes its proper side."""
        x, left, right = f"x[{node['split_feature_id']}]", node["left_child"], node["right_child"]
        if "category_list" in node:
            words = [0] * (max(node["category_list"], default=0) // 64 + 1)
            for level in node["category_list"]:
                words[level // 64] |= 1 << level % 64
            listed = ", ".join(map(hex, words))
            bits = f"&[{listed}]" if rust else f"{len(words)}, (const uint64_t[]){{{listed}}}"
            to_right = node["category_list_right_child"]
            condition = f"among({x}, {bits})"
            if node["default_left"] != to_right:
                condition += f" || {x} != {x}"
            return (condition, right, left) if to_right else (condition, left, right)
        operator = node["comparison_op"]
        cut = f"{max(min(float(node['threshold']), 3e38), -3e38)!r}{suffix}"
        if node["default_left"]:
            return f"{x} {'>' if operator == '<=' else '>='} {cut}", right, left
        return f"{x} {operator} {cut}", left, right

    def lines(nodes: Any, index: int) -> Iterator[str]:
        if "leaf_value" in nodes[index]:
            yield f"return {float(nodes[index]['leaf_value'])!r}{suffix};"
            return
        condition, passed, failed = test(nodes[index])
        yield f"if ({condition}) {{"
        yield from lines(nodes, passed)
        yield "} else {"
        yield from lines(nodes, failed)
        yield "}"

    trees, sums = [], []
    for index, (tree, score) in enumerate(
        zip(work.dump["trees"], work.dump["class_id"], strict=True)
    ):
        body = "\n".join(lines({node["node_id"]: node for node in tree["nodes"]}, 0))
        if rust:
            trees.append(f"fn tree{index}(x: &[{number}; {slots}]) -> {number} {{\n{body}\n}}")
        else:
            trees.append(f"static {number} tree{index}(const {number} *x) {{\n{body}\n}}")
        sums.append(f"sums[{score}] += tree{index}(x);")
    bases = ", ".join(f"{float(base)!r}{suffix}" for base in work.dump["base_scores"])
    parts = {"trees": "\n".join(trees), "sums": "\n".join(sums), "bases": bases}
    return (RUST if rust else C).format(number=number, slots=slots, scores=scores, **parts)


C = """\
#include <stddef.h>
#include <stdint.h>
static inline int among({number} x, int words, const uint64_t *bits) {{
    return x >= 0 && x < 64 * words && bits[(int)x / 64] >> (int)x % 64 & 1;
}}
{trees}
void m_margin_row(const {number} *x, double *out) {{
    {number} sums[] = {{{bases}}};
    {sums}
    for (int i = 0; i < {scores}; i++) out[i] = sums[i];
}}
void m_margin_batch(const {number} *rows, size_t count, double *out) {{
    for (size_t i = 0; i < count; i++) m_margin_row(rows + i * {slots}, out + i * {scores});
}}
"""

RUST = """\
const FEATURE_COUNT: usize = {slots};
const SCORE_COUNT: usize = {scores};
fn among(x: {number}, bits: &[u64]) -> bool {{
    x >= 0.0 && bits.get(x as usize / 64).is_some_and(|word| word >> (x as usize % 64) & 1 == 1)
}}
{trees}
fn margin_row(x: &[{number}; {slots}]) -> [f64; {scores}] {{
    let mut sums: [{number}; {scores}] = [{bases}];
    {sums}
    sums.map(f64::from)
}}
fn margin_batch(rows: &[[{number}; {slots}]], out: &mut [[f64; {scores}]]) {{
    rows.iter().zip(out).for_each(|(row, out)| *out = margin_row(row));
}}
"""
