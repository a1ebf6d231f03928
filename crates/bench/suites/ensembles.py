"""Boosting beside XGBoost and LightGBM, and forests beside oneDAL and scikit-learn, on two threads.

The timed cases are tested on fresh synthetic rows, or on every fifth row of a real table. The
losses of the defaults follow the method of the accuracy suite.
"""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

import accuracy
import lightgbm
import numpy as np
import pandas as pd
import sklearn.ensemble
import sklearnex.ensemble
import xgboost
from common import TREECAST, Table, against, cached, data_set, parser, run, synthetic, synthetic_csv
from fitting import THREADS, fit_seconds, read, train_command

BOOSTING = ["--model", "boost", "--trees", 100, "--max-depth", 6, "--learning-rate", 0.1]
SHARED: dict[str, Any] = {
    "n_estimators": 100,
    "max_depth": 6,
    "learning_rate": 0.1,
    "n_jobs": THREADS,
}
BOOSTERS: dict[str, Callable[[], Any]] = {
    "XGBoost": lambda: xgboost.XGBClassifier(enable_categorical=True, **SHARED),
    "LightGBM": lambda: lightgbm.LGBMClassifier(num_leaves=64, verbose=-1, **SHARED),
}


@dataclass
class Fit:
    seconds: float
    error: float


class Split:
    """A table of classes in a column `y`, as training and test rows, in files and in memory."""

    def __init__(self, name: str, train: Path, test: Path) -> None:
        self.name, self.train, self.test = name, train, test
        (self.x, self.y), (self.test_x, self.test_y) = read(train), read(test)
        for column in self.x.select_dtypes("category"):
            levels = self.x[column].cat.categories
            self.test_x[column] = self.test_x[column].cat.set_categories(levels)

    def ours(self, *options: object) -> Fit:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder) / "model.json"
            command = train_command(self.train, "y", model, "--task", "classification", *options)
            seconds = fit_seconds(command)
            scores = json.loads(run(TREECAST, "eval", model, self.test, "--json").stdout)
        return Fit(seconds, 1 - scores["accuracy"])

    def peer(self, estimator: Any) -> Fit:
        start = time.perf_counter()
        estimator.fit(self.x, self.y)
        return Fit(time.perf_counter() - start, 1 - estimator.score(self.test_x, self.test_y))


def real_split(folder: Path, name: str, cache: Path) -> Split:
    def part(role: str) -> Path:
        def write(path: Path) -> None:
            x, y = read(data_set(folder, name))
            is_test = np.arange(len(x)) % 5 == 0
            x.assign(y=y)[is_test == (role == "test")].to_csv(path, index=False)

        return cached(cache / f"{name}-{role}.csv", write)

    return Split(name, part("train"), part("test"))


def synthetic_split(rows: int, cache: Path) -> Split:
    def write(path: Path) -> None:
        x, signal = synthetic(100_000, seed=1)
        pd.DataFrame(x).add_prefix("x").assign(y=1 * (signal > 0)).to_csv(path, index=False)

    test = cached(cache / "synthetic-test.csv", write)
    return Split(f"{rows:,} × 28", synthetic_csv(cache, rows), test)


def quickest(contenders: dict[str, Callable[[], Fit]], rounds: int) -> dict[str, Fit]:
    fits = [{name: fit() for name, fit in contenders.items()} for _ in range(rounds)]
    return {
        name: min((of[name] for of in fits), key=lambda fit: fit.seconds) for name in contenders
    }


def boosting(split: Split, table: Table, rounds: int) -> None:
    def peer(name: str) -> Callable[[], Fit]:
        return lambda: split.peer(BOOSTERS[name]())

    contenders = {"ours": lambda: split.ours(*BOOSTING)} | {name: peer(name) for name in BOOSTERS}
    ours, *peers = quickest(contenders, rounds).values()
    table.row(
        split.name,
        *(f"{fit.seconds:.2f}" for fit in (ours, *peers)),
        against(min(peer.seconds for peer in peers) / ours.seconds, 2),
        against(ours.error / min(peer.error for peer in peers), 1.01, at_most=True),
    )


def forest(split: Split, table: Table, cache: Path) -> None:
    def write(path: Path) -> None:
        peer = sklearn.ensemble.RandomForestClassifier(n_jobs=THREADS, random_state=0)
        path.write_text(str(split.peer(peer).error))

    reference = float(cached(cache / f"{split.train.stem}-forest-error.txt", write).read_text())
    contenders = {
        "ours": lambda: split.ours("--model", "forest"),
        "oneDAL": lambda: split.peer(sklearnex.ensemble.RandomForestClassifier(n_jobs=THREADS)),
    }
    ours, peer = quickest(contenders, 2).values()
    table.row(
        split.name,
        f"{ours.seconds:.2f}",
        f"{peer.seconds:.2f}",
        against(peer.seconds / ours.seconds, 2),
        against(ours.error / reference, 1.01, at_most=True),
    )


def default_losses(table: pd.DataFrame, task: str) -> dict[str, float]:
    """The loss of each peer's defaults on a table of numbers."""
    kind = "Regressor" if task == "regression" else "Classifier"
    peers = {
        "lightgbm": getattr(lightgbm, f"LGBM{kind}")(verbose=-1, n_jobs=1),
        "xgboost": getattr(xgboost, f"XGB{kind}")(n_jobs=1),
        "sklearn-forest": getattr(sklearn.ensemble, f"RandomForest{kind}")(random_state=0),
    }
    if task != "regression":
        table = table.assign(y=pd.factorize(table["y"], sort=True)[0])

    def loss(peer: Any, train: pd.DataFrame, test: pd.DataFrame) -> float:
        errors = peer.fit(train.iloc[:, :-1], train["y"]).predict(test.iloc[:, :-1]) - test["y"]
        return float(np.sqrt(np.mean(errors**2)) if task == "regression" else np.mean(errors != 0))

    folds = list(accuracy.folds(table))
    return {name: fmean(loss(peer, *fold) for fold in folds) for name, peer in peers.items()}


def with_peers(case: accuracy.Case, cache: Path) -> accuracy.Case:
    def write(path: Path) -> None:
        path.write_text(json.dumps(default_losses(case.table, case.task)))

    losses = json.loads(cached(cache / f"ensembles-{case.name}.json", write).read_text())
    case.peers |= {name: accuracy.Result(loss, 0) for name, loss in losses.items()}
    return case


def defaults(title: str, cases: Iterator[accuracy.Case]) -> None:
    header = ["data", "boost ÷ LightGBM", "boost ÷ XGBoost", "forest ÷ scikit-learn"]
    table, rows = Table(title, header), []
    for case in cases:
        if "lightgbm" in case.peers:
            boosted, bagged = (accuracy.treecast(case, "--model", m) for m in ("boost", "forest"))
            pairs = [(boosted, "lightgbm"), (boosted, "xgboost"), (bagged, "sklearn-forest")]
            rows.append([case.loss_ratio(ours, peer) for ours, peer in pairs])
            table.row(case.name, *(f"{ratio:.2f}" for ratio in rows[-1]))
    columns = zip(zip(*rows, strict=True), [1, 1, 1.01], strict=False)
    means = (against(geometric_mean(ratios), target, at_most=True) for ratios, target in columns)
    table.row("geometric mean", *means)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--peers", type=Path, help="the file of the peers' losses on --data")
    args = options.parse_args()
    cache, data = args.cache, args.data
    if args.only in "boosting":
        header = ["table", "treecast, s", "XGBoost, s", "LightGBM, s", "speed", "error ÷ best"]
        table = Table("100 boosted trees of depth 6", header)
        boosting(synthetic_split(1_000_000, cache), table, rounds=1)
        boosting(real_split(data, "flights", cache), table, rounds=3)
    if args.only in "forests":
        header = ["table", "treecast, s", "oneDAL, s", "speed", "error ÷ scikit-learn"]
        table = Table("A forest of 100", header)
        forest(synthetic_split(100_000, cache), table, cache)
        for name in ("magic", "letter"):
            forest(real_split(data, name, cache), table, cache)
    if args.only in "defaults":
        if args.peers:
            defaults("Test loss of the defaults", accuracy.listed_cases(data, args.peers, ""))
        further = (with_peers(case, cache) for case in accuracy.further_cases(cache, ""))
        defaults("The same, on sets from scikit-learn", further)


if __name__ == "__main__":
    main()
