"""Times generated C and Rust beside the fastest peers, on one thread.

Times are processor time. Every answer of ours must have the bits of the model's own library.
"""

import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from common import TREECAST, Table, against, parser
from predict_cases import CASES, Workload
from predict_native import Cost, Engine, build, cached_build, load, measure
from predict_peers import PEERS, plain_library

# Each form of ours: its language, and the options of `compile`.
OURS = {
    "C": ("c", []),
    "Rust": ("rs", []),
    "C, AVX2": ("c", ["--no-avx512"]),
    "C, portable": ("c", ["--portable"]),
}
# A ratio is for the slower of these.
DEFAULTS = ["C", "Rust"]


@dataclass
class Result:
    """One case's nanoseconds per row for each engine, and what ours took to generate and build."""

    work: Workload
    batch: dict[str, float]
    single: dict[str, float]
    builds: dict[str, Cost]


def forms(work: Workload) -> list[str]:
    """The portable form is there to compare with if/else, which deep models are too large for."""
    return [form for form in OURS if work.case.kind != "deep" or "portable" not in form]


def built(work: Workload, form: str) -> tuple[Path, Cost]:
    """One of our forms as a library, which is kept until treecast changes, and what it took."""
    language, options = OURS[form]
    name = f"ours-{list(OURS).index(form)}"
    library = work.folder / f"{name}.so"
    if library.exists() and library.stat().st_mtime < TREECAST.stat().st_mtime:
        library.unlink()

    def make(path: Path) -> Cost:
        source = path.with_name(f"m.{language}")
        input_type = f"--input-type=f{8 * work.rows.itemsize}"
        first = measure(TREECAST, "compile", work.model, "-o", source, input_type, *options)
        second = build(work, source, path)
        peak = max(first.peak_bytes, second.peak_bytes)
        return Cost(second.seconds, peak, generating_seconds=first.seconds)

    return cached_build(library, make)


def checked(work: Workload, form: str, library: Path) -> Engine:
    engine = load(work, library)
    for found in (call() for call in (engine.batch, engine.one_by_one) if call):
        if not np.array_equal(found, work.margins[: len(found)]):
            sys.exit(f"{work.case.name}: {form} differs from {work.case.library}")
    return engine


def nanoseconds(calls: Mapping[str, Callable[[], Any]], rows: int) -> dict[str, float]:
    """Each call's best time per row. They take turns, and the far slower ones drop out early."""
    best = dict.fromkeys(calls, float("inf"))
    for turn in range(5):
        fastest_peer = min(seconds for name, seconds in best.items() if name in PEERS)
        for name, call in calls.items():
            if turn < 2 or best[name] < 1.5 * fastest_peer or name not in PEERS:
                start = time.process_time()
                own = call()
                seconds = own if isinstance(own, float) else time.process_time() - start
                best[name] = min(best[name], seconds)
    return {name: seconds / rows * 1e9 for name, seconds in best.items()}


def time_case(work: Workload) -> Result:
    print(f"timing {work.case.name}", file=sys.stderr)
    engines, builds = {}, {}
    for form in forms(work):
        library, builds[form] = built(work, form)
        engines[form] = checked(work, form, library)
    engines |= {name: engine for name, make in PEERS.items() if (engine := make(work))}
    batches = {name: engine.batch for name, engine in engines.items()}
    singles = {name: engine.one_by_one for name, engine in engines.items() if engine.one_by_one}
    batch, single = nanoseconds(batches, len(work.rows)), nanoseconds(singles, len(work.singles))
    return Result(work, batch, single, builds)


def label(result: Result) -> str:
    return result.work.case.name + (" †" if result.work.case.aside else "")


def cells(times: dict[str, float], names: list[str]) -> list[str]:
    return [f"{times[name]:,.0f}" if name in times else "–" for name in names]


def ratio(times: dict[str, float], peers: list[str], target: float | None) -> str:
    """How much faster the slower of our defaults is than the fastest of `peers`."""
    theirs = [times[name] for name in peers if name in times]
    if not theirs:
        return "–"
    gain = min(theirs) / max(times[name] for name in DEFAULTS)
    return against(gain, target) if target else f"{gain:.2f}×"


def print_batches(results: list[Result]) -> None:
    names = [*OURS, *PEERS]
    table = Table("Batches, in nanoseconds per row", ["model", *names])
    for result in results:
        table.row(label(result), *cells(result.batch, names))


def print_singles(results: list[Result]) -> None:
    names = [name for name in [*OURS, *PEERS] if any(name in result.single for result in results)]
    table = Table("One row at a time, in nanoseconds", ["model", *names])
    for result in results:
        table.row(label(result), *cells(result.single, names))


# For each kind of model, the target of each column of ratios.
TARGETS: dict[str, list[float | None]] = {
    "tree": [None, None, 2, None, 1],
    "boosted": [3, 2, 1, 2, 3],
    "deep": [2, 2, 1, 2, 3],
}


def print_ratios(results: list[Result]) -> None:
    peers = [name for name in PEERS if name != "if/else"]
    header = ["batch: best peer", "batch: YDF", "batch: if/else", "row: best peer", "row: if/else"]
    table = Table("The slower of our C and Rust against each", ["model", *header])
    for result in results:
        targets = TARGETS[result.work.case.kind]
        contests = [
            (result.batch, [name for name in peers if name != "YDF"]),
            (result.batch, ["YDF"]),
            (result.batch, ["if/else"]),
            (result.single, peers),
            (result.single, ["if/else"]),
        ]
        pairs = zip(contests, targets, strict=True)
        table.row(label(result), *[ratio(*contest, target) for contest, target in pairs])


def print_builds(results: list[Result]) -> None:
    header = ["model", "language", "generate", "build", "peak MB", "if/else", "ratio"]
    table = Table("Generating and building, in seconds", header)
    for result in results:
        for form in DEFAULTS:
            cost, name = result.builds[form], result.work.case.name
            times = [cost.generating_seconds, cost.seconds]
            figures = [name, form, *[f"{t:.2f}" for t in times], f"{cost.peak_bytes / 1e6:.0f}"]
            if name == "300xdepth6":
                plain = plain_library(result.work, OURS[form][0])[1].seconds
                table.row(*figures, f"{plain:.1f}", against(plain / sum(times), 10))
            elif name == "500xdepth10":
                table.row(*figures, "–", "–")


def main() -> None:
    options = parser(__doc__).parse_args()
    works = (
        Workload(case, options.data, options.cache) for case in CASES if options.only in case.name
    )
    results = [time_case(work) for work in works]
    print_ratios(results)
    print_batches(results)
    print_singles(results)
    print_builds(results)


if __name__ == "__main__":
    main()
