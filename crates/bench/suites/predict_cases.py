"""The models that the `predict` suite times, and the rows that it times them on."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import treelite
import xgboost
from common import Floats, cached, data_set, synthetic


@dataclass(frozen=True)
class Case:
    """A model's shape, and what it is trained on."""

    name: str
    kind: str  # tree, boosted or deep: it decides the targets
    data: str | int  # a data set, or a number of synthetic columns
    rounds: int
    leaves: int
    depth: int = 0
    library: str = "lightgbm"
    train_rows: int = 30_000
    options: dict[str, Any] = field(default_factory=dict)
    aside: bool = False  # no kernel or cost was tuned on it

    @property
    def timed_rows(self) -> int:
        """Too many for a processor to learn their branches, which takes more with one tree."""
        return 65_536 if self.kind == "tree" else 16_384


FOREST = {"num_parallel_tree": 100, "subsample": 0.63, "colsample_bynode": 0.33, "eta": 1}
# Thresholds from every value, as scikit-learn takes them: thousands on each feature.
EXACT = {"tree_method": "exact", "max_leaves": 0, "colsample_bynode": 1, "colsample_bylevel": 0.33}
CASES = [
    Case("tree-depth10", "tree", 28, 1, 1024, 10, train_rows=200_000),
    Case("100x63", "boosted", 28, 100, 63),
    Case("300xdepth6", "boosted", 28, 300, 64, 6),
    Case("1000xdepth4", "boosted", 28, 1000, 16, 4),
    Case("letter-26x20x31", "boosted", "letter", 20, 31),
    Case("adult-200x31", "boosted", "adult", 200, 31),
    Case("flights-100x63", "boosted", "flights", 100, 63),
    Case("housing-xgb-200xdepth6", "boosted", "california-housing", 200, 64, 6, "xgboost"),
    Case("wide300-100x63", "boosted", 300, 100, 63, train_rows=8_000, options={"max_bin": 63}),
    Case("bins4095-150x63", "boosted", 6, 150, 63, options={"max_bin": 4095}),
    Case("forest-100xdepth12", "deep", 28, 1, 4096, 12, "xgboost", options=FOREST),
    Case("exact-forest-100xdepth12", "deep", 28, 1, 4096, 12, "xgboost", options=FOREST | EXACT),
    Case("500xdepth10", "deep", 28, 500, 1024, 10, options={"min_data_in_leaf": 5}),
    Case("tree-diamonds", "tree", "diamonds", 1, 500, 12, aside=True),
    Case("magic-60x127", "boosted", "magic", 60, 127, aside=True),
    Case("shuttle-xgb-7x50", "boosted", "shuttle", 50, 32, 5, "xgboost", aside=True),
    Case("diamonds-forest", "deep", "diamonds", 1, 16384, 14, "xgboost", 10_000, FOREST, True),
]


class Workload:
    """A case's trained model and rows, kept in a folder of the cache."""

    def __init__(self, case: Case, data: Path, cache: Path) -> None:
        self.case = case
        self.folder = cache / "predict" / case.name
        table = np.load(cached(self.folder / "table.npz", lambda to: write_table(case, data, to)))
        self.table = table
        self.categories: list[int] = table["categories"].tolist()
        self.classes = int(table["classes"])
        self.scores = self.classes if self.classes > 2 else 1
        # Each library gets the type that it computes in.
        self.rows = table["rows"].astype(np.float32 if case.library == "xgboost" else np.float64)
        self.singles = self.rows if case.kind == "tree" else self.rows[:4096]

    @property
    def model(self) -> Path:
        return self.xgboost_model if self.case.library == "xgboost" else self.lightgbm_model

    @property
    def lightgbm_model(self) -> Path:
        case = self.case
        options = {
            "objective": {0: "regression", 2: "binary"}.get(self.classes, "multiclass"),
            "num_class": self.scores,
            "num_leaves": case.leaves,
            "max_depth": case.depth,
            "num_threads": 1,
            "verbose": -1,
        }

        def train(path: Path) -> None:
            x, y = self.table["x"], self.table["y"]
            rows = lightgbm.Dataset(x, y, categorical_feature=self.categories)
            lightgbm.train(options | case.options, rows, case.rounds).save_model(path)

        return cached(self.folder / "lightgbm.txt", train)

    @property
    def xgboost_model(self) -> Path:
        """XGBoost reads only its own models, so for LightGBM's it trains one of the same shape."""
        case = self.case
        objectives = {0: "reg:squarederror", 2: "binary:logistic"}
        options = {
            "objective": objectives.get(self.classes, "multi:softprob"),
            "num_class": self.scores if self.scores > 1 else 0,
            "max_leaves": case.leaves,
            "max_depth": case.depth,
            "grow_policy": "depthwise" if case.depth else "lossguide",
            "eta": 0.1,
            "nthread": 1,
        }

        def train(path: Path) -> None:
            x, y = self.table["x"], self.table["y"]
            kinds = ["c" if column in self.categories else "q" for column in range(x.shape[1])]
            rows = xgboost.DMatrix(x, y, feature_types=kinds, enable_categorical=True, nthread=1)
            own = {key: value for key, value in case.options.items() if key != "min_data_in_leaf"}
            xgboost.train(options | own, rows, case.rounds).save_model(path)

        return cached(self.folder / "xgboost.json", train)

    @cached_property
    def booster(self) -> Any:
        if self.case.library == "xgboost":
            return xgboost.Booster({"nthread": 1}, model_file=self.model)
        return lightgbm.Booster(model_file=self.model)

    @cached_property
    def margins(self) -> Floats:
        """The raw scores of the timed rows, as the model's own library gives them."""

        def write(path: Path) -> None:
            if self.case.library == "xgboost":
                found = self.booster.inplace_predict(self.rows, predict_type="margin")
            else:
                found = self.booster.predict(self.rows, raw_score=True, num_threads=1)
            np.save(path, found.astype(np.float64).reshape(len(self.rows), self.scores))

        margins: Floats = np.load(cached(self.folder / "margins.npy", write))
        return margins

    @cached_property
    def treelite(self) -> Any:
        if self.case.library == "xgboost":
            return treelite.frontend.load_xgboost_model(self.model)
        return treelite.frontend.load_lightgbm_model(self.model)

    @cached_property
    def dump(self) -> Any:
        """The trees in one form, whichever library trained them."""
        return json.loads(self.treelite.dump_as_json(pretty_print=False))

    @cached_property
    def leaves(self) -> int:
        def count(path: Path) -> None:
            path.write_text(str(sum((tree["num_nodes"] + 1) // 2 for tree in self.dump["trees"])))

        return int(cached(self.folder / "leaves.txt", count).read_text())


def write_table(case: Case, data: Path, path: Path) -> None:
    """Saves rows to train on and rows to time. Small data sets have to use some rows for both."""
    categories: list[int] = []
    classes = 0
    if isinstance(case.data, int):
        x, y = synthetic(case.train_rows + case.timed_rows, case.data)
    else:
        frame = pd.read_csv(data_set(data, case.data)).sample(frac=1, random_state=0)
        for position, name in enumerate(frame.columns):
            if not pd.api.types.is_numeric_dtype(frame[name]):
                frame[name] = frame[name].astype("category").cat.codes.replace(-1, np.nan)
                categories.append(position)
        table = frame.to_numpy(np.float64)
        x, y = table[:, :-1], table[:, -1]
        if x.shape[1] in categories:
            categories.pop()
            classes = int(y.max()) + 1
    np.savez(
        path,
        x=x[: case.train_rows],
        y=y[: case.train_rows],
        rows=np.ascontiguousarray(x[-case.timed_rows :]),
        categories=np.array(categories, dtype=int),
        classes=classes,
    )
