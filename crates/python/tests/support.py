"""A table of mixed columns, and rows on which converters go wrong."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

NUMBERS = ["net amount", "age", "visits"]
COLOURS = ["O'Brien", "a,b", "grün", "NA", "x<5", "rare", "rarer"]


def table(seed=0, gaps=True, count=500):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "net amount": random.normal(size=count) * 1e3,
            "colour": random.choice(COLOURS, count, p=[0.3, 0.2, 0.2, 0.14, 0.1, 0.03, 0.03]),
            "age": random.integers(18, 80, count).astype(float),
            "zone": random.choice([10, 2, 31, 640], count),
            "visits": random.poisson(1.0, count).astype(float),
            "member": random.random(count) < 0.4,
        }
    )
    signal = frame["net amount"] / 1e3 + frame.age / 20 + 2 * (frame.visits == 0) + frame.member
    signal += 2 * frame.colour.isin(COLOURS[1::2]) + frame.zone % 3 + random.normal(size=count) / 2
    if gaps:
        for name in ["net amount", "colour", "age"]:
            is_gap = random.random(count) < 0.1
            frame.loc[is_gap, name] = np.nan
            signal += is_gap
    return frame, ((signal - signal.mean()) / signal.std()).to_numpy()


def target(signal, task):
    return {
        "number": signal,
        "positive": np.exp(signal),
        "binary": np.where(signal > 0.3, "yes", "no"),
        "classes": np.array([10, 2, -1])[np.digitize(signal, [-1, 0.5])],
    }[task]


def saved(model):
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder) / "model.json")
        return json.loads((Path(folder) / "model.json").read_text(encoding="utf-8"))


def awkward(frame, model, gaps=True, unseen=True):
    """Rows with numbers on and beside the model's thresholds, with gaps and with unseen levels.

    Each side of a threshold then has a row, so a threshold that is one double out shows.
    """
    random = np.random.default_rng(1)
    rows = frame.sample(3000, replace=True, random_state=1).reset_index(drop=True)
    nodes = [node for tree in saved(model)["trees"] for node in tree["nodes"]]
    for name, own_name in zip(frame.columns, model.feature_names, strict=True):
        if name in NUMBERS:
            cuts = [node.get("threshold") for node in nodes if node.get("feature") == own_name]
            cuts = np.array([cut for cut in cuts if isinstance(cut, int | float)] + [0.0, -0.0])
            pool = np.concatenate([cuts, np.nextafter(cuts, np.inf)])
            moved = random.random(len(rows)) < 0.7
            rows.loc[moved, name] = random.choice(pool, moved.sum())
        if gaps and name in [*NUMBERS, "colour"]:
            rows.loc[random.random(len(rows)) < 0.05, name] = np.nan
        if unseen and name in ("colour", "zone"):
            rows.loc[random.random(len(rows)) < 0.05, name] = "teal" if name == "colour" else 1
    return rows


def assert_same_bits(found, expected):
    np.testing.assert_array_equal(found.view(np.uint64), expected.astype(float).view(np.uint64))


def assert_agrees(model, theirs, rows, margins=None):
    """`margins` are the library's raw scores, if its public methods do not give them."""
    is_classifier = hasattr(theirs, "classes_")
    if margins is None and hasattr(theirs, "decision_function"):
        margins = theirs.decision_function(rows)
    elif margins is None:
        margins = theirs.predict_proba(rows) if is_classifier else theirs.predict(rows)
    assert_same_bits(model.predict_margin(rows), margins)

    close = 1e-6 if margins.dtype == np.float32 else 1e-14
    if is_classifier:
        np.testing.assert_array_equal(model.predict(rows), theirs.predict(rows))
        np.testing.assert_allclose(model.predict_proba(rows), theirs.predict_proba(rows), 0, close)
    else:
        np.testing.assert_allclose(model.predict(rows), theirs.predict(rows), close)
