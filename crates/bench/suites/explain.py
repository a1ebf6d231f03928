"""SHAP values and contributions beside XGBoost's and LightGBM's, and the page of a large tree.

treecast is timed as a whole command: it loads the peer's model file, reads CSV and prints CSV. The
peers are timed on a model and rows that are already in memory. All use every core.
"""

import io
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from browser import chromium, drawn
from common import (
    PLAIN_TREE,
    TREECAST,
    Floats,
    Table,
    against,
    best_seconds,
    cached,
    data_set,
    parser,
    run,
)

SHAP_ROWS = 2000
PAGE_LEAVES = 5000


@dataclass
class Case:
    """A peer's model of a data set. `size` is XGBoost's depth or LightGBM's number of leaves."""

    data: str
    library: str
    objective: str
    rounds: int
    size: int

    def __str__(self) -> str:
        size = f"depth {self.size}" if self.library == "XGBoost" else f"{self.size} leaves"
        return f"{self.data}, {self.library}, {self.rounds} rounds, {size}"


CASES = [
    Case("adult", "XGBoost", "binary:logistic", 200, 6),
    Case("adult", "LightGBM", "binary", 200, 31),
    Case("magic", "XGBoost", "binary:logistic", 500, 3),
    Case("california-housing", "XGBoost", "reg:squarederror", 30, 10),
    Case("diamonds", "LightGBM", "regression", 30, 255),
    Case("letter", "LightGBM", "multiclass", 10, 15),
]


def features_and_labels(path: Path) -> tuple[pd.DataFrame, pd.Series]:
    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    labels = table.iloc[:, -1]
    return table.iloc[:, :-1], labels.cat.codes if labels.dtype == "category" else labels


def peer_model(case: Case, x: pd.DataFrame, y: pd.Series, cache: Path) -> Path:
    def train(path: Path) -> None:
        options: dict[str, object] = {"objective": case.objective}
        if case.library == "XGBoost":
            matrix = xgboost.DMatrix(x, y, enable_categorical=True)
            xgboost.train(options | {"max_depth": case.size}, matrix, case.rounds).save_model(path)
        else:
            options |= {"num_leaves": case.size, "verbose": -1}
            options["num_class"] = y.nunique() if case.objective == "multiclass" else 1
            lightgbm.train(options, lightgbm.Dataset(x, y), case.rounds).save_model(path)

    extension = "json" if case.library == "XGBoost" else "txt"
    return cached(cache / f"explain/{case.data}-{case.rounds}x{case.size}.{extension}", train)


def peer_values(case: Case, model: Path, x: pd.DataFrame, flag: str) -> Callable[[], Floats]:
    """The peer's call that gives what treecast's `flag` does."""
    if case.library == "LightGBM":
        light = lightgbm.Booster(model_file=model)
        return lambda: np.asarray(light.predict(x, pred_contrib=True))
    booster, matrix = xgboost.Booster(model_file=model), xgboost.DMatrix(x, enable_categorical=True)
    return lambda: booster.predict(matrix, pred_contribs=True, approx_contribs=flag == "--explain")


def compare(table: Table, case: Case, model: Path, x: pd.DataFrame, flag: str) -> None:
    peer = peer_values(case, model, x, flag)
    with tempfile.TemporaryDirectory() as folder:
        x.to_csv(rows := Path(folder, "rows.csv"), index=False)
        command = [str(TREECAST), "predict", str(model), str(rows), flag]
        printed = pd.read_csv(io.StringIO(run(*command).stdout))
        answers: list[Floats] = []
        seconds = best_seconds(
            {
                "treecast": lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True),
                "peer": lambda: answers.append(peer()),
            },
            rounds=2,
        )
    if flag == "--shap":
        ours = printed.drop(columns="prediction")
    else:
        ours = printed.reindex(columns=[*(f"c_{name}" for name in x), "baseline"], fill_value=0)
    theirs = answers[0].reshape(ours.shape)
    difference = np.abs(ours.to_numpy() - theirs).max() / np.abs(theirs).max()
    times = [f"{1000 * seconds[name]:,.0f} ms" for name in ("treecast", "peer")]
    ratio = against(seconds["peer"] / seconds["treecast"], 2)
    table.row(case, f"{len(x):,}", *times, ratio, f"{difference:.0e}")


def large_page(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        model, file = Path(folder, "model.json"), Path(folder, "report.html")
        limit = ["--max-leaves", PAGE_LEAVES]
        run(TREECAST, "train", data, "--target", "income", *PLAIN_TREE, *limit, "-o", model)
        page = browser.new_page(viewport={"width": 1400, "height": 900})

        def open_page() -> None:
            page.goto(file.as_uri())
            drawn(page)

        def act(element: str, method: str = "click") -> None:
            page.evaluate(f"document.getElementById('{element}').{method}()")
            drawn(page)

        steps: dict[str, Callable[[], object]] = {
            "write the page": lambda: run(TREECAST, "show", model, "--data", data, "-o", file),
            "open it": open_page,
            "unfold every node": lambda: act("unfold-all"),
            "zoom": lambda: act("zoom-in"),
            "trace a row": lambda: act("row", "requestSubmit"),
        }
        seconds = best_seconds(steps)
        title = f"A page of {PAGE_LEAVES:,} leaves, {file.stat().st_size / 1e6:.1f} MB"
    table = Table(title, ["step", "time"])
    for step, time in seconds.items():
        table.row(step, f"{1000 * time:,.0f} ms")


def main() -> None:
    options = parser(__doc__).parse_args()
    header = ["model", "rows", "treecast", "peer", "speed", "difference"]
    for flag in ("--shap", "--explain"):
        # LightGBM has no contributions along a row's path.
        cases = [case for case in CASES if flag == "--shap" or case.library == "XGBoost"]
        cases = [case for case in cases if options.only in f"{flag} {case}"]
        if not cases:
            continue
        table = Table(f"predict {flag}", header)
        for case in cases:
            x, y = features_and_labels(data_set(options.data, case.data))
            rows = x.sample(SHAP_ROWS, random_state=0) if flag == "--shap" else x
            compare(table, case, peer_model(case, x, y, options.cache), rows, flag)
    if options.only in "page":
        large_page(data_set(options.data, "adult"))


if __name__ == "__main__":
    main()
