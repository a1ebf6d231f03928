"""Synthetic training data, and rows made of the values on which importers go wrong."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]

AMOUNT, SIZE, CODE, COLOUR, SPARSE = range(5)
COLUMNS = ["net amount", "type", "1x %", "温度", "a_b"]
SIZES = ["small", "medium", "large"]
COLOURS = ["O'Brien", "a,b", "*/", "x<5", "-1"]
ACCENTED = ["grün", "é", "red", "温", "blue"]
CODES = [0, 1, 2, 30, 31, 32, 33, 63, 64, 70]

LIGHTGBM_ZERO = float(np.float32(1e-35))
ODD_NUMBERS = [np.nan, np.nan, 0.0, -0.0, 1e-36, -1e-36, np.inf, -np.inf, 1e300, -1e300, -999.0]
ODD_CODES = [np.nan, -1.0, -0.5, -0.0, 2.7, 0.999999999, 5.0, 65.0, 96.0, 2.0**24, 2.0**31, 1e300]


@dataclass
class Case:
    """A saved model, and what its library says of some rows."""

    model: bytes
    extension: str
    rows: Array
    margins: Array
    # Values, or a probability per class.
    outputs: Array
    labels: Array | None = None
    # The level names that an import must find, by slot.
    levels: dict[int, list[str]] = field(default_factory=dict)
    # What `--missing` must be told.
    missing: list[str] = field(default_factory=list)
    # The training frame with its raw scores, as a user would save it.
    table: pd.DataFrame | None = None


class Sample:
    """A table with a number, an ordered category, integer codes, named levels and many zeros."""

    def __init__(self, seed: int, traits: Collection[str], small: bool) -> None:
        self.random = random = np.random.default_rng(seed)
        self.traits, self.small = traits, small
        count = 400
        amount = random.normal(size=count)
        size, colour = random.integers(0, 3, count), random.integers(0, 5, count)
        code = random.choice(CODES, count)
        sparse = random.integers(-2, 3, count) * (random.random(count) < 0.7)
        effects = [amount, size - 1, 2 * np.isin(code, [1, 31, 32, 64]), 2 * (colour % 2), sparse]
        signal = sum(effects) + 2 * (sparse == 0) + random.normal(size=count) / 3
        self.signal = (signal - signal.mean()) / signal.std()
        scale = 1.0 if small else random.choice([1e-9, 1.0, 1.0, 1e12])
        self.matrix = np.column_stack([amount * scale, size, code, colour, sparse])
        if "gaps" in traits:
            self.matrix[random.random(self.matrix.shape) < 0.12] = np.nan
        if "constant" in traits:
            self.matrix[:] = 1.0

        self.colours = ACCENTED if "accents" in traits else COLOURS
        self.depth = 3 if small else int(random.integers(1, 7))
        self.rounds = 2 if small else int(random.integers(1, 12))
        self.rate = 0.5 if small else float(random.uniform(0.05, 0.9))

    def target(self, kind: str) -> Array:
        """Labels of the `kind` that an objective takes. Classes are unbalanced."""
        return {
            "number": self.signal * 3 + 1,
            "positive": np.exp(self.signal),
            "share": 1 / (1 + np.exp(-self.signal)),
            "binary": (self.signal > 0.4).astype(int),
            "classes": np.digitize(self.signal, [-1.0, 0.6]),
        }[kind]

    def frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.matrix, columns=COLUMNS)
        for slot, names in self.levels().items():
            codes = np.nan_to_num(self.matrix[:, slot], nan=-1).astype(int)
            frame[COLUMNS[slot]] = pd.Categorical.from_codes(codes, names, ordered=slot == SIZE)
        return frame

    def levels(self) -> dict[int, list[str]]:
        return {SIZE: SIZES, COLOUR: self.colours}

    def table(self, margins: Array) -> pd.DataFrame:
        """The frame with its first raw score, as `to_csv` will write them."""
        table = self.frame().assign(margin=margins.reshape(len(self.matrix), -1)[:, 0])
        return table.head(20) if self.small else table

    def rows(self, cuts: list[tuple[int, float]], categories: Collection[int]) -> Array:
        """Training rows, with some slots moved onto and beside the cuts, or to odd values."""
        random = self.random
        rows = self.matrix[random.integers(0, len(self.matrix), 40 if self.small else 1000)]
        rows = rows.astype(np.float32).astype(float).round(3) if self.small else rows
        for slot in range(len(COLUMNS)):
            near = [x for feature, cut in cuts if feature == slot for x in around(cut)]
            odd = ODD_NUMBERS + around(LIGHTGBM_ZERO)[:3] + around(-LIGHTGBM_ZERO)[:3]
            pools = [ODD_CODES] if slot in categories else [odd, near or odd, near or odd]
            for pool in pools:
                moved = random.random(len(rows)) < 0.2
                rows[moved, slot] = random.choice(pool, moved.sum())
        return rows


def around(cut: float) -> list[float]:
    """A cut, the singles beside it, where rounding flips between those, and their neighbours."""
    with np.errstate(over="ignore"):
        single = np.float32(cut)
        beside = [float(np.nextafter(single, np.float32(end))) for end in (-np.inf, np.inf)]
    marks = [cut, float(single), *beside, *((float(single) + other) / 2 for other in beside)]
    return [x for at in marks for x in (np.nextafter(at, -np.inf), at, np.nextafter(at, np.inf))]
