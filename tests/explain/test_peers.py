"""SHAP values and contributions equal those of the library that made the model."""

import io

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost

ROWS = 600


def table(classes):
    """Numbers, a category and gaps in both, with labels that depend on all of them."""
    random = np.random.default_rng(classes)
    x = pd.DataFrame(random.normal(size=(ROWS, 9)).round(2), columns=list("abcdefghi"))
    codes = random.integers(-1, 7, ROWS)
    signal = x.a * x.b + x.sum(axis=1) / 2 + codes % 3
    x = x.mask(random.random(x.shape) < 0.1)
    x["kind"] = pd.Categorical.from_codes(codes, list("stuvwxy"))
    return x, pd.qcut(signal, classes, labels=False) if classes else signal


def printed(treecast, tmp_path, x, model, flag):
    x.to_csv(tmp_path / "rows.csv", index=False)
    return pd.read_csv(io.StringIO(treecast("predict", model, "rows.csv", flag)))


@pytest.mark.parametrize(
    ("classes", "options"),
    [
        (0, {"objective": "reg:squarederror", "max_depth": 12}),
        (0, {"objective": "reg:squarederror", "num_parallel_tree": 3, "subsample": 0.7}),
        (2, {"objective": "binary:logistic"}),
        (2, {"objective": "binary:logistic", "booster": "dart", "rate_drop": 0.3}),
        (3, {"objective": "multi:softprob", "num_class": 3}),
    ],
)
def test_xgboost(treecast, tmp_path, classes, options):
    x, y = table(classes)
    matrix = xgboost.DMatrix(x, y, enable_categorical=True)
    booster = xgboost.train(options | {"nthread": 1}, matrix, 4)
    booster.save_model(tmp_path / "model.json")

    ours = printed(treecast, tmp_path, x, "model.json", "--shap").drop(columns="prediction")
    theirs = booster.predict(matrix, pred_contribs=True).reshape(ROWS, -1)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-5)

    ours = printed(treecast, tmp_path, x, "model.json", "--explain")
    theirs = booster.predict(matrix, pred_contribs=True, approx_contribs=True)
    if classes > 2:
        theirs = theirs[np.arange(ROWS), ours.prediction]
    ours = ours.reindex(columns=[*(f"c_{name}" for name in x), "baseline"], fill_value=0)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-5)


@pytest.mark.parametrize(
    ("classes", "options"),
    [
        (0, {"objective": "regression", "num_leaves": 100, "min_data_in_leaf": 2}),
        (0, {"objective": "regression", "boosting": "rf", "feature_fraction": 0.6}),
        (2, {"objective": "binary", "zero_as_missing": True}),
        (3, {"objective": "multiclass", "num_class": 3}),
    ],
)
def test_lightgbm(treecast, tmp_path, classes, options):
    x, y = table(classes)
    options = options | {"num_threads": 1, "min_data_per_group": 5, "verbose": -1}
    booster = lightgbm.train(options, lightgbm.Dataset(x, y), 4)
    booster.save_model(tmp_path / "model.txt")

    ours = printed(treecast, tmp_path, x, "model.txt", "--shap").drop(columns="prediction")
    theirs = booster.predict(x, pred_contrib=True, num_threads=1)
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-12)
