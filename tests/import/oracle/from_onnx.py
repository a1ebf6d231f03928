"""Cases exported by skl2onnx and onnxmltools, and answered by ONNX Runtime."""

import copy
from typing import Any

import lightgbm
import numpy as np
import onnx
import onnxmltools
import onnxruntime
import skl2onnx
import xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from sample import CODE, COLOUR, COLUMNS, Array, Case, Sample
from sklearn import compose, ensemble, pipeline, tree

LEARNERS = ["tree", "forest", "boosting", "histogram", "xgboost", "lightgbm"]

# Each learner and task, with the kind of target that it takes.
OBJECTIVES = {
    f"{learner}:{kind}": kind for learner in LEARNERS for kind in ["number", "binary", "classes"]
} | {"xgboost:positive": "positive", "lightgbm:positive": "positive"}

# A random case takes one trait from each group.
TRAITS = [["", "gaps"], ["", "", "codes", "doubles", "frame", "raw", "mirrored"], ["", "bare"]]

SCIKIT_LEARN = {
    "tree": (tree.DecisionTreeRegressor, tree.DecisionTreeClassifier),
    "forest": (ensemble.RandomForestRegressor, ensemble.RandomForestClassifier),
    "boosting": (ensemble.GradientBoostingRegressor, ensemble.GradientBoostingClassifier),
    "histogram": (ensemble.HistGradientBoostingRegressor, ensemble.HistGradientBoostingClassifier),
}


def from_scikit_learn(learner: str, kind: str, sample: Sample) -> onnx.ModelProto:
    traits, classifies, target = sample.traits, kind != "number", sample.target(kind)
    estimator = SCIKIT_LEARN[learner][classifies](max_depth=sample.depth, random_state=0)
    counts = {"n_estimators", "max_iter"} & estimator.get_params().keys()
    estimator.set_params(**dict.fromkeys(counts, sample.rounds))
    options = {"zipmap": "bare" not in traits} if classifies else {}
    if classifies:
        target = np.array([10, 2, -1] if "bare" in traits else ["yes", "O'Brien", "é"])[target]
        if "raw" in traits and learner == "boosting":
            options["raw_scores"] = True
    options_by_class = {type(estimator): options} if options else None

    # For doubles, the exporter's other models do not load in ONNX Runtime.
    takes_doubles = "doubles" in traits and options.get("zipmap") and learner in ("tree", "forest")
    data = sample.matrix.astype(float if takes_doubles else np.float32)
    data = np.nan_to_num(data) if learner == "boosting" else data
    if "frame" in traits:
        data = sample.frame().assign(**dict(zip(COLUMNS, data.T, strict=True)))
        data.columns = [f"column{slot}" for slot in range(len(COLUMNS))]
        columns = compose.ColumnTransformer([("all", "passthrough", list(data.columns))])
        estimator = pipeline.make_pipeline(columns, estimator)
    return skl2onnx.to_onnx(estimator.fit(data, target), data[:1], options=options_by_class)


def from_booster(learner: str, kind: str, sample: Sample) -> onnx.ModelProto:
    categories = [CODE, COLOUR] if "codes" in sample.traits else []
    classifies, target = kind in ("binary", "classes"), sample.target(kind)
    inputs = [("X", FloatTensorType([None, len(COLUMNS)]))]
    # The exporters copy a subtree for each level that leads to it.
    depth = min(sample.depth, 3) if categories else sample.depth
    chosen: dict[str, Any] = {"n_estimators": sample.rounds, "max_depth": depth, "n_jobs": 1}
    if kind == "positive":
        chosen["objective"] = "count:poisson" if learner == "xgboost" else "poisson"
    if learner == "xgboost":
        types = ["c" if slot in categories else "float" for slot in range(len(COLUMNS))]
        chosen |= {"enable_categorical": True, "feature_types": types}
        estimator = (xgboost.XGBClassifier if classifies else xgboost.XGBRegressor)(**chosen)
        estimator.fit(sample.matrix, target)
        return onnxmltools.convert_xgboost(estimator, initial_types=inputs)
    chosen |= {"verbose": -1, "min_data_per_group": 5, "cat_smooth": 1}
    estimator = (lightgbm.LGBMClassifier if classifies else lightgbm.LGBMRegressor)(**chosen)
    estimator.fit(sample.matrix, target, categorical_feature=categories)
    zipmap = "bare" not in sample.traits
    return onnxmltools.convert_lightgbm(estimator, initial_types=inputs, zipmap=zipmap)


def trees_of(model: onnx.ModelProto) -> onnx.NodeProto:
    return next(node for node in model.graph.node if node.op_type.startswith("TreeEnsemble"))


def attributes(model: onnx.ModelProto) -> dict[str, onnx.AttributeProto]:
    return {attribute.name: attribute for attribute in trees_of(model).attribute}


def mirror(model: onnx.ModelProto) -> None:
    """Turns every other test around, for the modes that these exporters never write."""
    modes = attributes(model)["nodes_modes"].strings
    opposites = {b"BRANCH_LEQ": b"BRANCH_GT", b"BRANCH_LT": b"BRANCH_GTE"}
    modes[::2] = [opposites.get(mode, mode) for mode in modes[::2]]


def run(model: onnx.ModelProto, rows: Array) -> list[Any]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    names = [tensor.name for tensor in model.graph.input]
    *labels, scores = session.run(None, dict(zip(names, np.hsplit(rows, len(names)), strict=True)))
    zipped = isinstance(scores, list)
    classes = attributes(model).get("classlabels_strings") or attributes(model).get(
        "classlabels_int64s"
    )
    if zipped and classes is not None:
        keys = [text.decode() for text in classes.strings] or list(classes.ints)
        scores = np.array([[row[key] for key in keys] for row in scores], np.float32)
    return [*labels, scores]


def raw_scores(model: onnx.ModelProto, rows: Array) -> Array:
    """What the ensemble gives without its link."""
    raw = copy.deepcopy(model)
    has_link = attributes(raw)["post_transform"].s != b"NONE"
    attributes(raw)["post_transform"].s = b"NONE"
    for node in raw.graph.node:
        node.op_type = "Identity" if node.op_type == "Exp" else node.op_type
    scores = run(raw, rows)[-1]
    weights = attributes(raw).get("class_weights")
    is_shared = (
        scores.shape[1] == 2 and weights is not None and (has_link or min(weights.floats) >= 0)
    )
    return scores[:, 1:] if is_shared else scores


def make(objective: str, sample: Sample) -> Case:
    learner, kind = objective.split(":")
    model = (from_scikit_learn if learner in SCIKIT_LEARN else from_booster)(learner, kind, sample)
    if "mirrored" in sample.traits:
        mirror(model)

    keys = ["nodes_featureids", "nodes_values", "nodes_modes"]
    lists = [onnx.helper.get_attribute_value(attributes(model)[key]) for key in keys]
    tests = [test for test in zip(*lists, strict=True) if test[2] != b"LEAF"]
    categories = {feature for feature, _, mode in tests if mode == b"BRANCH_EQ"}
    rows = sample.rows([(feature, cut) for feature, cut, _ in tests], categories)
    takes_doubles = model.graph.input[0].type.tensor_type.elem_type == onnx.TensorProto.DOUBLE
    given = rows if takes_doubles else rows.astype(np.float32)
    for slot in categories:
        rows[:, slot] = given[:, slot]

    *labels, outputs = run(model, given)
    # This exporter multiplies by the base after `Exp`, so its graph has no raw score.
    has_margin = objective != "xgboost:positive"
    return Case(
        model=model.SerializeToString(),
        extension="onnx",
        rows=rows,
        margins=raw_scores(model, given) if has_margin else np.empty((len(rows), 0)),
        outputs=outputs,
        labels=labels[0] if labels else None,
    )
