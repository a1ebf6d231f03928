"""The loss and size of the default tree, and of one with 16 leaves, beside the peers'.

Row i is a test row of fold i mod 5. A figure is the mean over the five folds, or fold 0 alone for
a set of over 15,000 rows. The peers' figures are read from a file with the columns data, task,
peer, loss and leaves. Further sets from scikit-learn, on which it is run here, check that the
result carries over.
"""

import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import Any

import common
import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

FOLDS = 5
MOST_ROWS_FOR_ALL_FOLDS = 15_000
# Keeps a set on which trees make almost no errors from deciding a mean of ratios.
ERROR_OFFSET = 0.005
TUNED, SIXTEEN = "sklearn-tuned", "sklearn-16-leaves"


@dataclass
class Result:
    loss: float
    leaves: float


@dataclass
class Case:
    name: str
    task: str
    table: pd.DataFrame
    peers: dict[str, Result]

    def loss_ratio(self, ours: Result, peer: str) -> float:
        offset = ERROR_OFFSET if self.task == "classification" else 0
        return (ours.loss + offset) / (self.peers[peer].loss + offset)


def folds(table: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    """The training and test rows of each fold."""
    for fold in range(1 if len(table) > MOST_ROWS_FOR_ALL_FOLDS else FOLDS):
        is_test = np.arange(len(table)) % FOLDS == fold
        yield table[~is_test], table[is_test]


def mean(results: list[Result]) -> Result:
    return Result(fmean(r.loss for r in results), fmean(r.leaves for r in results))


def treecast(case: Case, *options: object) -> Result:
    results = []
    with tempfile.TemporaryDirectory() as folder:
        train, test, model = (Path(folder) / name for name in ("train.csv", "test.csv", "m.json"))
        for training_rows, test_rows in folds(case.table):
            training_rows.to_csv(train, index=False)
            test_rows.to_csv(test, index=False)
            roles = ["--target", case.table.columns[-1], "--task", case.task]
            common.run(common.TREECAST, "train", train, *roles, "-o", model, *options)
            scores = json.loads(common.run(common.TREECAST, "eval", model, test, "--json").stdout)
            shape = json.loads(common.run(common.TREECAST, "show", model, "--json").stdout)
            loss = scores["rmse"] if case.task == "regression" else 1 - scores["accuracy"]
            results.append(Result(loss, shape["leaves"]))
    return mean(results)


def scikit_learn(table: pd.DataFrame, task: str, peer: str) -> Result:
    kind = DecisionTreeRegressor if task == "regression" else DecisionTreeClassifier
    grid = {"max_leaf_nodes": [4, 8, 16, 32, 64, 128, 256], "min_samples_leaf": [1, 5, 20]}
    results = []
    for train, test in folds(table):
        x, y = train.iloc[:, :-1].to_numpy(), train.iloc[:, -1].to_numpy()
        tree = kind(max_leaf_nodes=16, random_state=0)
        if peer == TUNED:
            search = GridSearchCV(tree, grid, cv=KFold(3, shuffle=True, random_state=0))
            tree = search.fit(x, y).best_estimator_
        errors = tree.fit(x, y).predict(test.iloc[:, :-1].to_numpy()) - test.iloc[:, -1].to_numpy()
        loss = np.sqrt(np.mean(errors**2)) if task == "regression" else np.mean(errors != 0)
        results.append(Result(float(loss), int(tree.get_n_leaves())))
    return mean(results)


def listed_cases(folder: Path, peers: Path, only: str) -> Iterator[Case]:
    for (name, task), rows in pd.read_csv(peers, sep="\t").groupby(["data", "task"], sort=False):
        if only in name:
            table = pd.read_csv(common.data_set(folder, name), dtype=str, keep_default_na=False)
            results = {row.peer: Result(row.loss, row.leaves) for row in rows.itertuples()}
            yield Case(name, task, table, results)


def further_cases(cache: Path, only: str) -> Iterator[Case]:
    sets: dict[str, tuple[Any, Any]] = {
        "wine": datasets.load_wine(return_X_y=True),
        "diabetes": datasets.load_diabetes(return_X_y=True, scaled=False),
        "digits": datasets.load_digits(return_X_y=True),
        "friedman1": datasets.make_friedman1(1500, noise=1, random_state=0),
        "friedman2": datasets.make_friedman2(800, noise=60, random_state=0),
        "moons": datasets.make_moons(600, noise=0.3, random_state=0),
        "clusters": datasets.make_classification(
            1500, 15, n_informative=6, n_classes=3, random_state=0
        ),
        "hastie": datasets.make_hastie_10_2(2000, random_state=0),
    }
    for name, (x, y) in sets.items():
        if only in name:
            task = "regression" if len(set(y)) > 10 else "classification"
            table = pd.DataFrame(x.round(4)).add_prefix("x").assign(y=y)
            yield Case(
                name, task, table, cached_peers(cache / f"accuracy-{name}.json", table, task)
            )


def cached_peers(path: Path, table: pd.DataFrame, task: str) -> dict[str, Result]:
    def write(path: Path) -> None:
        results = {peer: vars(scikit_learn(table, task, peer)) for peer in (TUNED, SIXTEEN)}
        path.write_text(json.dumps(results))

    results = json.loads(common.cached(path, write).read_text())
    return {peer: Result(**result) for peer, result in results.items()}


def compare(title: str, cases: Iterator[Case]) -> None:
    peers = {TUNED: 0.97, "leaves": 0.7, "rpart": 1, "c5.0": 1, SIXTEEN: 0.93}
    header = ["data", "loss", "leaves", "÷ tuned", "leaves ÷ tuned", "÷ rpart", "÷ C5.0", "16 ÷ 16"]
    table = common.Table(title, header)
    columns: dict[str, list[float]] = {peer: [] for peer in peers}
    for case in cases:
        ours = treecast(case)
        ratios = {peer: case.loss_ratio(ours, peer) for peer in peers if peer in case.peers}
        ratios["leaves"] = ours.leaves / case.peers[TUNED].leaves
        ratios[SIXTEEN] = case.loss_ratio(treecast(case, "--max-leaves", 16), SIXTEEN)
        for peer, ratio in ratios.items():
            columns[peer].append(ratio)
        cells = [f"{ratios[peer]:.2f}" if peer in ratios else "" for peer in peers]
        table.row(case.name, f"{round(ours.loss, 4):.5g}", f"{ours.leaves:.0f}", *cells)
    means = [
        common.against(geometric_mean(ratios), peers[peer], at_most=True) if ratios else ""
        for peer, ratios in columns.items()
    ]
    table.row("geometric mean", "", "", *means)


def time_defaults(cache: Path) -> None:
    """The whole default command, against a second and against scikit-learn's fit alone."""
    table = common.Table("The default run", ["rows × 28", "seconds", "limit", "ratio"])
    for rows in (5_000, 1_000_000):
        path = common.synthetic_csv(cache, rows)
        command = partial(common.run, common.TREECAST, "train", path, "--target", "y")
        ours = common.best_seconds({"ours": command}, rounds=2)["ours"]
        limit = 1.0 if rows == 5_000 else one_fit(path)
        ratio = common.against(ours / limit, 1, at_most=True)
        table.row(f"{rows:,}", f"{ours:.2f}", f"{limit:.1f}", ratio)


def one_fit(path: Path) -> float:
    """The seconds of a scikit-learn tree of depth 10, which is quicker than its default one."""
    table = pd.read_csv(path)
    tree, y = DecisionTreeClassifier(max_depth=10), table.pop("y")
    return common.best_seconds({"fit": lambda: tree.fit(table, y)}, rounds=1)["fit"]


def main() -> None:
    options = common.parser(__doc__)
    options.add_argument("--peers", type=Path, help="the file of the peers' losses and leaves")
    parts = ["listed", "further", "time"]
    options.add_argument("--parts", nargs="+", choices=parts, default=parts)
    args = options.parse_args()
    if "listed" in args.parts:
        if not args.peers:
            sys.exit("the listed sets need --peers FILE; --parts further time runs without it")
        compare("The listed sets", listed_cases(args.data, args.peers, args.only))
    if "further" in args.parts:
        compare("Further sets", further_cases(args.cache, args.only))
    if "time" in args.parts:
        time_defaults(args.cache)


if __name__ == "__main__":
    main()
