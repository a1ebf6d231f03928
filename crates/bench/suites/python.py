"""Batch prediction from Python, beside each library's own `predict` on the same model and rows."""

import os
import pickle
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import common
import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn import compose, ensemble, impute, preprocessing, tree
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

TARGET = 3
TRAINING_ROWS = 20_000
THREADS = os.cpu_count() or 1

ESTIMATORS: dict[str, Callable[[], Any]] = {
    "tree, depth 10": lambda: tree.DecisionTreeClassifier(max_depth=10, random_state=0),
    "random forest": lambda: ensemble.RandomForestClassifier(max_depth=12, random_state=0),
    "gradient boosting": lambda: ensemble.GradientBoostingClassifier(
        max_features=6, random_state=0
    ),
    "histogram boosting": lambda: ensemble.HistGradientBoostingClassifier(early_stopping=False),
    "XGBoost": xgboost.XGBClassifier,
    "LightGBM": lambda: lightgbm.LGBMClassifier(verbose=-1),
}


def fitted(cache: Path, name: str, make: Callable[[], Any], rows: Any, labels: Any) -> Any:
    def write(path: Path) -> None:
        path.write_bytes(pickle.dumps(make().fit(rows, labels)))

    stem = "".join(filter(str.isalnum, name))
    return pickle.loads(common.cached(cache / f"python-{stem}.pickle", write).read_bytes())


def pipeline(frame: pd.DataFrame) -> Any:
    numbers = list(frame.select_dtypes("number").columns)
    scaled = make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler())
    encoder = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = compose.make_column_transformer((scaled, numbers), remainder=encoder)
    return make_pipeline(columns, ensemble.HistGradientBoostingClassifier(early_stopping=False))


def compare(theirs: Any, ours: Any, rows: Any, threads: int) -> list[float]:
    """The seconds that the library and treecast take for one call."""
    if "n_jobs" in theirs.get_params():
        theirs.set_params(n_jobs=threads)
    with threadpool_limits(threads):
        if not np.array_equal(ours.predict(rows), theirs.predict(rows)):
            sys.exit(f"treecast and {type(theirs).__name__} disagree")
        calls = {
            "theirs": partial(theirs.predict, rows),
            "ours": partial(ours.predict, rows, threads=threads),
        }
        return list(common.best_seconds(calls, rounds=3 if len(rows) > 1 else 20).values())


def main() -> None:
    options = common.parser(__doc__).parse_args()
    package = common.ROOT / "crates/python"
    common.run(sys.executable, "-m", "pip", "install", "--force-reinstall", "--no-deps", package)
    import treecast

    training, signal = common.synthetic(TRAINING_ROWS)
    array, _ = common.synthetic(100_000, seed=1)
    adult = pd.read_csv(common.data_set(options.data, "adult"))
    people, incomes = adult.iloc[:, :-1], adult.iloc[:, -1]

    header = ["model", "library, ns/row", "treecast, ns/row", "1 thread", f"{THREADS} threads"]
    table = common.Table("Speed of `predict` against the library's", [*header, "frame", "one row"])
    cases = [(name, make, training, signal > 0, array) for name, make in ESTIMATORS.items()]
    cases.append(("pipeline on adult", partial(pipeline, people), people, incomes, people))
    for name, make, rows, labels, batch in cases:
        if options.only not in name:
            continue
        theirs = fitted(options.cache, name, make, rows, labels)
        ours = treecast.convert(theirs)
        frame = batch if batch is people else pd.DataFrame(batch, columns=ours.feature_names)
        runs = [(batch, 1), (batch, THREADS), (frame, 1), (batch[:1], 1)]
        times = [compare(theirs, ours, given, threads) for given, threads in runs]
        *ratios, one_row = (library / own for library, own in times)
        per_row = (f"{seconds / len(batch) * 1e9:,.0f}" for seconds in times[0])
        marked = (common.against(ratio, TARGET) for ratio in ratios)
        table.row(name, *per_row, *marked, f"{one_row:.0f}×")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", message=".*feature names")
    main()
