"""Cases made by the installed LightGBM."""

from typing import Any

import lightgbm
import numpy as np
from sample import CODE, COLOUR, SIZE, Case, Sample, around

# Each objective, with the kind of target that it takes.
OBJECTIVES = {
    "regression": "number",
    "regression_l1": "number",
    "huber": "number",
    "fair": "number",
    "quantile": "number",
    "mape": "number",
    "poisson": "positive",
    "gamma": "positive",
    "tweedie": "positive",
    "cross_entropy": "share",
    "binary": "binary",
    "multiclass": "classes",
    "multiclassova": "classes",
    "lambdarank": "classes",
    "rank_xendcg": "classes",
}

# A random case takes one trait from each group.
TRAITS = [
    ["", "gaps", "gaps"],
    ["", "", "zeros", "unused"],
    ["", "", "codes", "codes", "frame", "accents", "constant"],
    ["", "", "dart", "rf", "goss", "early", "steep"],
    ["", "scaled"],
]

SETTINGS: dict[str, dict[str, Any]] = {
    "zeros": {"zero_as_missing": True},
    "unused": {"use_missing": False},
    "dart": {"boosting_type": "dart", "drop_rate": 0.5, "skip_drop": 0.0},
    "rf": {"boosting_type": "rf", "subsample": 0.6, "subsample_freq": 1},
    "goss": {"boosting_type": "goss"},
    "scaled": {"sigmoid": 2.0, "reg_sqrt": True},
}


def make(objective: str, sample: Sample) -> Case:
    traits, target = sample.traits, sample.target(OBJECTIVES[objective])
    classifies = objective.startswith(("binary", "multiclass"))
    chosen: dict[str, Any] = {"objective": objective, "n_jobs": 1, "verbose": -1}
    chosen |= {"n_estimators": sample.rounds, "num_leaves": 2**sample.depth}
    chosen |= {"learning_rate": 1000 if "steep" in traits and classifies else sample.rate}
    chosen |= {"min_child_samples": 5, "min_data_per_group": 5, "cat_smooth": 1}
    for trait in traits:
        chosen |= SETTINGS.get(trait, {})

    named = "frame" in traits or "accents" in traits
    data = sample.frame() if named else sample.matrix
    categories = [CODE, COLOUR] if named or "codes" in traits else []
    fitting: dict[str, Any] = {"categorical_feature": categories}
    if classifies:
        estimator = lightgbm.LGBMClassifier(**chosen)
    elif "rank" in objective:
        estimator = lightgbm.LGBMRanker(**chosen)
        fitting["group"] = [20] * (len(target) // 20)
    else:
        estimator = lightgbm.LGBMRegressor(**chosen)
    if "early" in traits and "rank" not in objective:
        # Labels in another order only get worse, so that training stops early.
        stopping = lightgbm.early_stopping(2, verbose=False)
        fitting |= {"eval_set": [(data, target[::-1])], "callbacks": [stopping]}
    booster = estimator.fit(data, target, **fitting).booster_
    if "ties" in traits:
        cut = 1.5 * 2.0**-53 / chosen.get("sigmoid", 1.0)
        scores = [0.0, *around(cut)[:3]]
        for index, tree in enumerate(booster.dump_model()["tree_info"]):
            for leaf in range(tree["num_leaves"]):
                booster.set_leaf_output(index, leaf, 0.0 if index else scores[leaf % len(scores)])

    saved = booster.model_to_string()
    rows = sample.rows(cuts(saved), categories)
    if named:
        # An ordered column is split as a number, but a frame can only give it its codes.
        rows[:, SIZE] = sample.random.choice([0, 1, 2, np.nan], len(rows))
    return Case(
        model=saved.encode(),
        extension="txt",
        rows=rows,
        margins=booster.predict(rows, raw_score=True),
        outputs=estimator.predict_proba(rows) if classifies else booster.predict(rows),
        labels=estimator.predict(rows) if classifies else None,
        levels=sample.levels() if named else {},
        table=sample.table(booster.predict(data, raw_score=True)) if named else None,
    )


def cuts(saved: str) -> list[tuple[int, float]]:
    def words(key: str) -> list[str]:
        lines = [line for line in saved.splitlines() if line.startswith(key)]
        return [word for line in lines for word in line.removeprefix(key).split()]

    pairs = zip(words("split_feature="), words("threshold="), strict=True)
    return [(int(feature), float(cut)) for feature, cut in pairs]
