"""Pruning and scores beside scikit-learn's."""

import json
import os
import subprocess

import numpy as np
import pytest
from sklearn import metrics
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

# Small nodes have tied splits, which the two libraries settle differently.
LIMITS = {"max_depth": 5, "min_samples_leaf": 25}


def treecast(*words):
    command = [os.environ["TREECAST"], *map(str, words)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def table(folder, criterion):
    """Returns rows whose numbers single precision holds exactly, their labels, and their file."""
    random = np.random.default_rng(1)
    x = np.column_stack([random.permutation(1000) for _ in range(3)]).astype(float)
    y = np.sin(x[:, 0] / 200) + x[:, 1] * x[:, 2] / 5e5 + random.normal(0, 0.6, 1000)
    if criterion != "mse":
        y = np.digitize(y, [0, 1])
    path = folder / "table.csv"
    np.savetxt(path, np.column_stack([x, y]), "%.17g", ",", header="a,b,c,y", comments="")
    return x, y, path


def train(path, criterion, *options):
    task, model = "regression" if criterion == "mse" else "classification", path.with_name("m.json")
    size = ["--max-depth", LIMITS["max_depth"], "--min-leaf", LIMITS["min_samples_leaf"]]
    learner = ["--task", task, "--criterion", criterion, "--search", "greedy", "--prune", "none"]
    treecast("train", path, "--target", "y", "-o", model, *size, *learner, *options)
    return model


def peer(criterion, alpha=0.0):
    if criterion == "mse":
        return DecisionTreeRegressor(ccp_alpha=alpha, random_state=0, **LIMITS)
    return DecisionTreeClassifier(criterion=criterion, ccp_alpha=alpha, random_state=0, **LIMITS)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "mse"])
def test_each_step_of_the_pruning_path_is_at_the_same_alpha(tmp_path, criterion):
    x, y, path = table(tmp_path, criterion)
    steps = peer(criterion).cost_complexity_pruning_path(x, y).ccp_alphas[1:]
    assert len(steps) >= 10
    for alpha in np.outer(steps, [1 - 1e-6, 1 + 1e-6]).flat:
        theirs, model = (
            peer(criterion, alpha).fit(x, y),
            train(path, criterion, "--ccp-alpha", alpha),
        )
        assert json.loads(treecast("show", model, "--json"))["leaves"] == theirs.get_n_leaves()
        ours = np.array(treecast("predict", model, path).split()[1:], dtype=float)
        assert ours == pytest.approx(theirs.predict(x))


def test_the_scores_of_a_classification_agree(tmp_path):
    x, y, path = table(tmp_path, "gini")
    ours, theirs = json.loads(treecast("eval", train(path, "gini"), path, "--json")), peer("gini")
    shares, classes = theirs.fit(x, y).predict_proba(x), theirs.predict(x)
    assert ours["confusion"] == metrics.confusion_matrix(y, classes).tolist()
    assert ours["auc"] == pytest.approx(metrics.roc_auc_score(y, shares, multi_class="ovr"))
    assert ours["log_loss"] == pytest.approx(metrics.log_loss(y, shares))


def test_the_scores_of_a_regression_agree(tmp_path):
    x, y, path = table(tmp_path, "mse")
    ours = json.loads(treecast("eval", train(path, "mse"), path, "--json"))
    values = peer("mse").fit(x, y).predict(x)
    assert ours["rmse"] == pytest.approx(metrics.root_mean_squared_error(y, values))
    assert ours["mae"] == pytest.approx(metrics.mean_absolute_error(y, values))
    assert ours["r2"] == pytest.approx(metrics.r2_score(y, values))
