"""Cases made by the installed XGBoost."""

import itertools
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from sample import CODE, COLOUR, COLUMNS, SIZE, Case, Sample, around

VERSION = tuple(int(part) for part in xgboost.__version__.split(".")[:2])

# Each objective, with the kind of target that it takes.
OBJECTIVES = {
    "reg:squarederror": "number",
    "reg:squaredlogerror": "positive",
    "reg:pseudohubererror": "number",
    "reg:absoluteerror": "number",
    "reg:logistic": "share",
    "reg:gamma": "positive",
    "reg:tweedie": "positive",
    "count:poisson": "positive",
    "survival:cox": "positive",
    "survival:aft": "positive",
    "binary:logistic": "binary",
    "binary:logitraw": "binary",
    "binary:hinge": "binary",
    "multi:softprob": "classes",
    "multi:softmax": "classes",
    "rank:pairwise": "binary",
    "rank:ndcg": "binary",
    "rank:map": "binary",
}
if VERSION >= (2, 0):
    OBJECTIVES["reg:quantileerror"] = "number"
if VERSION >= (3, 3):
    OBJECTIVES["reg:expectileerror"] = "number"

# A random case takes one trait from each group.
TRAITS = [
    ["", "ubj"],
    ["", "wrapped"],
    ["", "gaps", "gaps", "sentinel"],
    ["", "codes", "frame", "accents", "pruned", "vector", "constant"],
    ["", "", "dart", "forest", "early", "steep"],
]


def parameters(objective: str, sample: Sample) -> dict[str, Any]:
    traits = sample.traits
    chosen: dict[str, Any] = {"objective": objective, "tree_method": "hist", "nthread": 1}
    chosen |= {"max_depth": sample.depth, "learning_rate": sample.rate}
    if objective.startswith("multi:"):
        chosen["num_class"] = 3
        if "vector" in traits and "dart" not in traits:
            chosen["multi_strategy"] = "multi_output_tree"
    elif sample.random.random() < 0.3:
        chosen["base_score"] = float(sample.random.uniform(0.01, 0.99))
    if objective in ("reg:quantileerror", "reg:expectileerror"):
        chosen[objective[4:].replace("error", "_alpha")] = 0.3
    if "dart" in traits:
        chosen |= {"booster": "dart", "rate_drop": 0.5, "one_drop": 1}
    if "forest" in traits:
        chosen |= {"num_parallel_tree": 2, "subsample": 0.7}
    if "pruned" in traits and objective not in ("reg:absoluteerror", "reg:quantileerror"):
        chosen |= {"tree_method": "exact", "gamma": 12}
    if "steep" in traits and objective.startswith(("multi:", "binary:")):
        chosen["learning_rate"] = 1000
    return chosen


def make(objective: str, sample: Sample) -> Case:
    traits, kind = sample.traits, OBJECTIVES[objective]
    named = "frame" in traits or "accents" in traits
    categories = [SIZE, COLOUR] if named else [CODE, COLOUR] if "codes" in traits else []
    types = ["c" if slot in categories else "float" for slot in range(len(COLUMNS))]
    missing = -999.0 if "sentinel" in traits and not named else np.nan
    settings = {"missing": missing, "enable_categorical": True, "feature_types": types}
    if missing == -999.0:
        sample.matrix[sample.random.random(sample.matrix.shape) < 0.1] = missing

    data, target = sample.frame() if named else sample.matrix, sample.target(kind)
    rounds, chosen = sample.rounds, parameters(objective, sample)
    training = xgboost.DMatrix(data, target, **settings)
    if objective == "survival:aft":
        training.set_info(label_lower_bound=target, label_upper_bound=target)
    if objective.startswith("rank:"):
        training.set_group([20] * (len(target) // 20))
    # Labels in another order only get worse, so that training stops early.
    stopping = {}
    if "early" in traits and not objective.startswith(("rank:", "survival:")):
        shuffled = xgboost.DMatrix(data, target[::-1], **settings)
        rounds, stopping = 5, {"evals": [(shuffled, "test")], "early_stopping_rounds": 2}
    booster = xgboost.train(chosen, training, rounds, verbose_eval=False, **stopping)
    counted = (0, booster.best_iteration + 1) if stopping else (0, 0)
    if "ties" in traits:
        set_leaves(booster, [5e-8, 0.0, *around(1.5 * 2.0**-24)[1::3]])

    rows = sample.rows([*cuts(booster), (0, -999.0)], categories)
    # A DMatrix refuses whatever is infinite in f32.
    rows = rows.clip(*np.array([-1, 1]) * float(np.finfo(np.float32).max))
    matrix = xgboost.DMatrix(rows, feature_names=booster.feature_names, **settings)
    classifies = objective.startswith(("multi:", "binary:"))
    wrapper = (xgboost.XGBClassifier if classifies else xgboost.XGBRegressor)(**settings)
    wrapper.set_params(objective=objective, n_jobs=1)
    wrapper._Booster, wrapper.n_classes_ = booster, chosen.get("num_class", 2)
    extension = "ubj" if "ubj" in traits else "json"
    saves_missing = "wrapped" in traits and VERSION < (2, 0)
    case = Case(
        model=saved(wrapper if "wrapped" in traits else booster, extension),
        extension=extension,
        rows=rows,
        margins=booster.predict(matrix, output_margin=True, iteration_range=counted),
        outputs=booster.predict(matrix, iteration_range=counted),
        missing=[] if np.isnan(missing) or saves_missing else ["-999"],
    )
    if classifies and (objective != "binary:logitraw" or "wrapped" in traits):
        case.labels = wrapper.predict(rows, validate_features=False)
        case.outputs = wrapper.predict_proba(rows, validate_features=False)
    if named and VERSION >= (3, 1):
        case.levels = sample.levels()
        if "accents" in traits and VERSION < (3, 4):
            del case.levels[COLOUR]
        else:
            fresh = xgboost.DMatrix(data, **settings)
            margins = booster.predict(fresh, output_margin=True, iteration_range=counted)
            case.table = sample.table(margins)
    return case


def saved(model: xgboost.Booster | xgboost.XGBModel, extension: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"model.{extension}"
        model.save_model(str(path))
        return path.read_bytes()


def trees(document: dict[str, Any]) -> list[dict[str, Any]]:
    booster = document["learner"]["gradient_booster"]
    return booster.get("gbtree", booster)["model"]["trees"]


def cuts(booster: xgboost.Booster) -> list[tuple[int, float]]:
    return [
        (tree["split_indices"][node], float(np.float32(tree["split_conditions"][node])))
        for tree in trees(json.loads(booster.save_raw("json")))
        for node, left in enumerate(tree["left_children"])
        if left != -1
    ]


def set_leaves(booster: xgboost.Booster, scores: list[float]) -> None:
    """Makes each raw score of a logistic model one of `scores`."""
    document = json.loads(booster.save_raw("json"))
    document["learner"]["learner_model_param"]["base_score"] = "5E-1"
    for index, tree in enumerate(trees(document)):
        leaves = [node for node, left in enumerate(tree["left_children"]) if left == -1]
        for node, score in zip(leaves, itertools.cycle([0.0] if index else scores)):
            tree["split_conditions"][node] = float(score)
    booster.load_model(bytearray(json.dumps(document).encode()))
