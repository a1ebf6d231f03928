"""Builds generated C and Rust as a user would, and calls it with no interpreter between rows."""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import cached, run
from predict_cases import Workload

EXPORTS = """
type Row = [{number}; FEATURE_COUNT];
#[unsafe(no_mangle)]
pub extern "C" fn m_margin_row(row: &Row, out: &mut [f64; SCORE_COUNT]) {{
    *out = margin_row(row);
}}
#[unsafe(no_mangle)]
pub unsafe extern "C" fn m_margin_batch(rows: *const Row, n: usize, out: *mut [f64; SCORE_COUNT]) {{
    use core::slice::{{from_raw_parts, from_raw_parts_mut}};
    unsafe {{ margin_batch(from_raw_parts(rows, n), from_raw_parts_mut(out, n)) }}
}}
"""

LOOPS = """
#include <stddef.h>
#define EACH(name, parameters, ...) \\
    void name(void (*call) parameters, char *rows, size_t count, size_t in_size, char *out, \\
              size_t out_size) { \\
        for (size_t i = 0; i < count; i++, rows += in_size, out += out_size) call(__VA_ARGS__); \\
    }
EACH(treecast, (void *, void *), rows, out)
EACH(lleaves, (void *, void *, int, int), rows, out, 0, 1)
EACH(tl2cgen, (void *, int, void *), rows, 1, out)
"""


@dataclass
class Engine:
    """Ways to score a workload's rows. Each returns raw scores, or the seconds that it measured."""

    batch: Callable[[], Any]
    one_by_one: Callable[[], Any] | None = None


@dataclass
class Cost:
    """What a command took: processor time, and the peak memory of its largest process."""

    seconds: float
    peak_bytes: int
    generating_seconds: float = 0.0


def cached_build(library: Path, make: Callable[[Path], Cost]) -> tuple[Path, Cost]:
    """A library that `make` builds if it is absent, and what that took."""
    record = library.with_suffix(".json")
    cached(library, lambda path: record.write_text(json.dumps(asdict(make(path)))))
    return library, Cost(**json.loads(record.read_text()))


def measure(*command: object) -> Cost:
    """Runs a command from a fresh interpreter, since a child's peak counts its parent's size."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    seconds, kibibytes = run(sys.executable, "-S", "-c", script, *command).stdout.split()
    return Cost(float(seconds), 1024 * int(kibibytes))


def build(work: Workload, source: Path, library: Path) -> Cost:
    """Builds with `cc -O2`, or with the flags of `cargo build --release`."""
    if source.suffix == ".c":
        return measure(os.environ.get("CC", "cc"), "-O2", "-fPIC", "-shared", source, "-o", library)
    with tempfile.TemporaryDirectory() as folder:
        crate = Path(folder) / "model.rs"
        exports = EXPORTS.format(number=f"f{8 * work.rows.itemsize}")
        crate.write_text(f'include!("{source.resolve()}");{exports}')
        flags = ["--edition=2024", "-Copt-level=3", "-Awarnings", "--crate-type=cdylib"]
        return measure("rustc", *flags, crate, "-o", library)


def address(array: Any) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def one_by_one(
    work: Workload, convention: str, function: Any, rows: Any, out_type: Any = np.float64
) -> Callable[[], Any]:
    """Calls `function` from C for each of the first rows."""

    def make(path: Path) -> None:
        command = ["cc", "-O2", "-fPIC", "-shared", "-xc", "-", "-o", str(path)]
        subprocess.run(command, input=LOOPS, text=True, check=True)

    loop = ctypes.CDLL(str(cached(work.folder.parent / "loops.so", make)))[convention]

    def call() -> Any:
        out = np.zeros((len(work.singles), work.scores), out_type)
        count, in_size, out_size = map(ctypes.c_size_t, (len(out), rows.strides[0], out.strides[0]))
        loop(function, address(rows), count, in_size, address(out), out_size)
        return out

    return call


def load(work: Workload, library: Path) -> Engine:
    code = ctypes.CDLL(str(library))
    out = np.zeros((len(work.rows), work.scores))

    def batch() -> Any:
        code.m_margin_batch(address(work.rows), ctypes.c_size_t(len(out)), address(out))
        return out

    return Engine(batch, one_by_one(work, "treecast", code.m_margin_row, work.rows))
