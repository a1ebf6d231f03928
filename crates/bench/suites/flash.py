"""Flash and instructions for one label prediction on a Cortex-M0, beside emlearn.

Both compile the same scikit-learn trees, trained on the same 16-bit columns. It needs clang and
arm-none-eabi-gcc.
"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import emlearn
import numpy as np
import numpy.typing as npt
import pandas as pd
from common import TREECAST, Table, against, data_set, parser, run
from elftools.elf.elffile import ELFFile
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from unicorn import UC_ARCH_ARM, UC_HOOK_CODE, UC_MODE_MCLASS, UC_MODE_THUMB, Uc, arm_const

Rows = npt.NDArray[np.int16]

GCC = ["arm-none-eabi-gcc", "-mcpu=cortex-m0", "-mthumb"]
COMPILERS = {"clang": ["clang", "--target=thumbv6m-none-eabi"], "gcc": GCC}
FLAGS = ["-Os", "-ffreestanding", "-ffunction-sections", "-fdata-sections", "-w"]
ROWS_RUN = 100
LARGE_NODES = 500

# The data set, the number of trees, the most leaves in each, and whether treecast's leaves hold
# votes, as emlearn's always do, in place of scikit-learn's shares.
CASES = [
    ("iris", 1, None, False),
    ("breast-cancer", 1, None, False),
    ("shuttle", 1, None, False),
    ("magic", 1, 400, False),
    ("letter", 1, None, False),
    ("shuttle", 10, None, False),
    ("breast-cancer", 30, None, False),
    ("letter", 5, None, False),
    ("magic", 3, None, False),
    ("magic", 10, 64, False),
    ("letter", 10, 128, True),
    ("letter", 10, 128, False),
]

# emlearn's code calls memset, and its headers ask for a C library that nothing here uses.
MEMSET = """
#include <stddef.h>
void *memset(void *to, int byte, size_t size) {
    while (size) ((char *)to)[--size] = (char)byte;
    return to;
}
void __aeabi_memclr4(void *to, size_t size) { memset(to, 0, size); }
void __aeabi_memclr8(void *to, size_t size) __attribute__((alias("__aeabi_memclr4")));
"""
ABSENT_HEADERS = ["stdio.h", "stdlib.h", "string.h"]


@dataclass
class Built:
    """What one form of a model takes and answers."""

    flash: int
    instructions: float
    labels: list[int]


def table(folder: Path, name: str) -> tuple[Rows, npt.NDArray[np.intp]]:
    """The columns as 16-bit integers, where one with fractions fills the range, and the classes."""
    frame = pd.read_csv(data_set(folder, name))
    x = frame.iloc[:, :-1].to_numpy(dtype=float)
    scales = np.where((x == x.round()).all(axis=0), 1, 32000 / np.abs(x).max(axis=0))
    return (x * scales).round().astype(np.int16), pd.factorize(frame.iloc[:, -1], sort=True)[0]


def fit(x: Rows, y: npt.NDArray[np.intp], trees: int, leaves: int | None) -> Any:
    if trees == 1:
        return DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(x, y)
    return RandomForestClassifier(trees, max_leaf_nodes=leaves, random_state=0).fit(x, y)


def members(model: Any) -> list[Any]:
    return [member.tree_ for member in getattr(model, "estimators_", [model])]


def keep_votes(model: Any) -> None:
    """Gives each leaf wholly to its commonest class."""
    for tree in members(model):
        tree.value[:, 0] = np.eye(model.n_classes_)[tree.value[:, 0].argmax(axis=1)]


def model_file(model: Any) -> str:
    """The same trees as a treecast model."""

    def node(tree: Any, at: int) -> dict[str, object]:
        left, right = int(tree.children_left[at]), int(tree.children_right[at])
        known = {"id": at, "stats": {"weight": tree.weighted_n_node_samples[at]}}
        if left < 0:
            return {**known, "values": tree.value[at, 0].tolist()}
        test = {"feature": f"x{tree.feature[at]}", "threshold": tree.threshold[at]}
        return {**known, **test, "left": left, "right": right, "missing": right}

    trees = members(model)
    return json.dumps(
        {
            "treecast_format": 1,
            "target": {"name": "y", "classes": [str(each) for each in model.classes_]},
            "features": [{"name": f"x{i}", "type": "number"} for i in range(model.n_features_in_)],
            "sum": {"divisor": len(trees)},
            "trees": [{"nodes": [node(t, at) for at in range(t.node_count)]} for t in trees],
        }
    )


def emulate(elf: Path, rows: Rows) -> Built:
    """Counts the bytes that were linked, and the instructions that `predict` runs."""
    flash_size, ram, ram_size, way_out = 0x80_0000, 0x2000_0000, 0x8000, 0x100
    cpu = Uc(UC_ARCH_ARM, UC_MODE_THUMB | UC_MODE_MCLASS)
    cpu.mem_map(0, flash_size)
    cpu.mem_map(ram, ram_size)
    with elf.open("rb") as file:
        program = ELFFile(file)
        loaded = [part for part in program.iter_sections("SHT_PROGBITS") if part["sh_addr"]]
        for part in loaded:
            cpu.mem_write(part["sh_addr"], part.data())
        entry, size = program["e_entry"], sum(part["sh_size"] for part in loaded)
    steps: list[int] = []
    cpu.hook_add(UC_HOOK_CODE, lambda _cpu, address, _size, _user: steps.append(address))
    labels = []
    for row in rows:
        cpu.mem_write(ram, row.tobytes())
        cpu.reg_write(arm_const.UC_ARM_REG_R0, ram)
        cpu.reg_write(arm_const.UC_ARM_REG_SP, ram + ram_size)
        cpu.reg_write(arm_const.UC_ARM_REG_LR, way_out | 1)
        cpu.emu_start(entry | 1, way_out)
        labels.append(cpu.reg_read(arm_const.UC_ARM_REG_R0))
    return Built(size, len(steps) / len(rows), labels)


def build(folder: Path, compiler: list[str], call: str, rows: Rows) -> Built:
    """Links what `call` needs of the folder's m.h, and nothing else."""
    source, code, library, elf = (folder / name for name in ("m.c", "m.o", "memset.o", "m.elf"))
    source.write_text(f'#include "m.h"\nint32_t predict(const int16_t *row) {{ return {call}; }}')
    run(*compiler, *FLAGS, "-I", folder, "-I", emlearn.includedir, "-c", source, "-o", code)
    run(*GCC, "-nostdlib", "-Wl,--gc-sections,-e,predict", code, library, "-lgcc", "-o", elf)
    return emulate(elf, rows)


def ours(folder: Path, compiler: list[str], goal: str, rows: Rows) -> Built:
    options = ["--input-type", "i16", "--optimize", goal, "--force"]
    run(TREECAST, "compile", folder / "m.json", "-o", folder / "m.h", *options)
    return build(folder, compiler, "m_predict_row(row)", rows)


def peers(folder: Path, compiler: list[str], model: Any, rows: Rows) -> list[Built]:
    forms = []
    for method, call in (("inline", "m_predict("), ("loadable", "eml_trees_predict(&m, ")):
        converted = emlearn.convert(model, method=method, dtype="int16_t")
        converted.save(name="m", file=str(folder / "m.h"))
        forms.append(build(folder, compiler, f"{call}row, {rows.shape[1]})", rows))
    return forms


def prepare(folder: Path) -> None:
    for header in ABSENT_HEADERS:
        (folder / header).touch()
    (folder / "math.h").write_text("#define NAN (0.0f / 0.0f)\n")
    (folder / "memset.c").write_text(MEMSET)
    run(*GCC, *FLAGS, "-c", folder / "memset.c", "-o", folder / "memset.o")


def compare(folder: Path, compiler: list[str], model: Any, rows: Rows) -> list[object]:
    (folder / "m.json").write_text(model_file(model))
    small, fast = (ours(folder, compiler, goal, rows) for goal in ("size", "speed"))
    forms = peers(folder, compiler, model, rows)
    flash = min(form.flash for form in forms)
    instructions = min(form.instructions for form in forms)
    nodes = sum(tree.node_count for tree in members(model))
    expected = model.predict(rows)
    wrong = [max(int((expected != f.labels).sum()) for f in own) for own in ([small, fast], forms)]
    return [
        nodes,
        f"{small.flash} / {flash}",
        against(small.flash / flash, 0.5 if nodes >= LARGE_NODES else 1, at_most=True),
        f"{fast.instructions:.0f} / {instructions:.0f}",
        against(fast.instructions / instructions, 1, at_most=True),
        f"{wrong[0]} / {wrong[1]}",
    ]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--compiler", choices=COMPILERS, default="clang")
    arguments = options.parse_args()
    results = Table(
        f"Cortex-M0, {arguments.compiler} -Os. Each pair is treecast / emlearn's better form.",
        ["model", "nodes", "flash", "ratio", "instructions", "ratio", f"wrong of {ROWS_RUN}"],
    )
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch))
        for name, trees, leaves, votes in CASES:
            title = f"{name}, {trees} × {leaves or 'all'} leaves{', votes' if votes else ''}"
            if arguments.only not in title:
                continue
            x, y = table(arguments.data, name)
            rows = x[np.random.default_rng(0).choice(len(x), ROWS_RUN, replace=False)]
            model = fit(x, y, trees, leaves)
            if votes:
                keep_votes(model)
            results.row(title, *compare(Path(scratch), COMPILERS[arguments.compiler], model, rows))


if __name__ == "__main__":
    main()
