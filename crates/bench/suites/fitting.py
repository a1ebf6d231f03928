"""What the training suites share: tables as the peers take them, and the time of our own fit."""

import re
from pathlib import Path

import pandas as pd
from common import TREECAST, run

THREADS = 2


def read(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    """The features, with text as categories, and the last column, with text as codes."""
    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    for name in table.columns:
        if not pd.api.types.is_numeric_dtype(table[name]):
            table[name] = table[name].astype("category")
    target = table.pop(table.columns[-1])
    return table, target.cat.codes if target.dtype == "category" else target


def train_command(path: Path, target: object, model: Path, *options: object) -> list[object]:
    return [
        TREECAST,
        "train",
        path,
        "--target",
        target,
        "-o",
        model,
        "--threads",
        THREADS,
        *options,
    ]


def fit_seconds(command: list[object]) -> float:
    """Runs `train`, and returns the time from the table in memory to the model."""
    found = re.search(r"learning ([\d.]+) s", run(*command, "--timings").stderr)
    assert found, "train printed no timings"
    return float(found[1])
