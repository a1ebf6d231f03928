"""One exact tree beside LightGBM's one binned tree, on two threads."""

import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from common import (
    PLAIN_TREE,
    Table,
    against,
    cached,
    data_set,
    parser,
    peak_bytes,
    synthetic,
    synthetic_csv,
)
from fitting import THREADS, fit_seconds, read, train_command
from sklearn.tree import DecisionTreeClassifier

ROUNDS = 3


@dataclass
class Case:
    name: str
    path: Path
    classes: int = 2
    """None of them make a regression."""
    depth: int | None = 10
    fit_target: float = 1
    command_target: float = 1


def shaped(cache: Path, shape: str, rows: int, columns: int) -> Path:
    """The synthetic table with another kind of target, or with a category of 5,000 levels."""

    def write(path: Path) -> None:
        x, signal = synthetic(rows, columns)
        table = pd.DataFrame(x).add_prefix("x")
        if shape == "levels":
            random = np.random.default_rng(1)
            level = random.integers(5000, size=rows)
            table["level"] = [f"L{code}" for code in level]
            signal += random.standard_normal(5000)[level]
        table["y"] = {
            "levels": (signal > 0).astype(int),
            "classes": pd.qcut(signal, 20, labels=[f"c{rank:02}" for rank in range(20)]),
            "values": signal.round(4),
        }[shape]
        table.to_csv(path, index=False)

    return cached(cache / f"synthetic-{rows}x{columns}-{shape}.csv", write)


def peer_seconds(case: Case, model: Path) -> tuple[float, float]:
    """The time of LightGBM's fit, and of that with reading by pandas and saving."""
    start = time.perf_counter()
    x, y = read(case.path)
    fit_start = time.perf_counter()
    # Its multi-class round is a tree per class, so one regression tree stands in as the cheaper.
    settings = {
        "objective": "binary" if case.classes == 2 else "regression",
        "max_depth": case.depth or -1,
        "num_leaves": 2 ** (case.depth or 14),
        "min_data_in_leaf": 1,
        "num_threads": THREADS,
        "verbose": -1,
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(x, y), 1)
    fit = time.perf_counter() - fit_start
    booster.save_model(model)
    return fit, time.perf_counter() - start


def measure(case: Case, folder: Path, table: Table, scikit_learn: bool) -> None:
    x, y = read(case.path)
    depth = ["--max-depth", case.depth] if case.depth else []
    command = train_command(case.path, x.shape[1] + 1, folder / "tree.json", *PLAIN_TREE, *depth)
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        fit = fit_seconds(command)
        times.append((fit, time.perf_counter() - start, *peer_seconds(case, folder / "tree.txt")))
    fit, whole, peer_fit, peer_whole = np.min(times, axis=0)
    doubles = 8 * len(x) * (x.shape[1] + 1)
    memory = peak_bytes(*command) / doubles
    table.row(
        case.name,
        f"{fit:.3f}",
        against(peer_fit / fit, case.fit_target),
        f"{whole:.3f}",
        against(peer_whole / whole, case.command_target),
        against(memory, 2.5, at_most=True) if case.command_target > 1 else f"{memory:.2f}×",
    )
    if scikit_learn and case.fit_target > 1:
        start = time.perf_counter()
        DecisionTreeClassifier(max_depth=case.depth).fit(x, y)
        table.row(
            "the same, against scikit-learn", "", f"{(time.perf_counter() - start) / fit:.0f}×"
        )


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--scikit-learn", action="store_true", help="time its slow fit too")
    args = options.parse_args()
    cache, data = args.cache, args.data
    cases = [
        Case("1,000,000 × 28", synthetic_csv(cache, 1_000_000), fit_target=3, command_target=2.5),
        Case("flights-1m", data_set(data, "flights-1m"), classes=0, command_target=2.5),
        Case("flights", data_set(data, "flights"), command_target=2.5),
        Case("adult", data_set(data, "adult")),
        Case("10,000 × 1,000", synthetic_csv(cache, 10_000, 1000)),
        Case("100,000 × 28, no depth limit", synthetic_csv(cache, 100_000), depth=None),
        Case("200,000 × 28, regression", shaped(cache, "values", 200_000, 28), classes=0),
        Case("200,000 × 28, 20 classes", shaped(cache, "classes", 200_000, 28), classes=20),
        Case("200,000 × 9, 5,000 levels", shaped(cache, "levels", 200_000, 8)),
    ]
    header = ["table", "fit, s", "against LightGBM", "command, s", "against pandas + LightGBM"]
    table = Table("One tree of depth 10", [*header, "peak memory ÷ table"])
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            if args.only in case.name:
                measure(case, Path(folder), table, args.scikit_learn)


if __name__ == "__main__":
    main()
