"""Reads the attributes of scikit-learn's tree estimators."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from treecast._objects import refuse

FAMILIES = [
    "DecisionTree",
    "ExtraTree",
    "RandomForest",
    "ExtraTrees",
    "GradientBoosting",
    "HistGradientBoosting",
]
ESTIMATORS = {f"sklearn.{name}{task}" for name in FAMILIES for task in ("Classifier", "Regressor")}

# Earlier releases keep other figures in their trees, or scale and impute with other rounding.
OLDEST_RELEASE = (1, 6)


def require_fitted(estimator: Any) -> None:
    import sklearn
    from sklearn.utils.validation import check_is_fitted

    is_old = tuple(map(int, sklearn.__version__.split(".")[:2])) < OLDEST_RELEASE
    if is_old and type(estimator).__module__.startswith("sklearn."):
        instead = "fit it with release {}.{} or later".format(*OLDEST_RELEASE)
        raise refuse(estimator, instead, f"of scikit-learn {sklearn.__version__}")
    check_is_fitted(estimator)
    if getattr(estimator, "n_outputs_", 1) > 1:
        raise refuse(estimator, "train one model per output", "with several outputs")


def feature_names(fitted: Any) -> list[str]:
    if hasattr(fitted, "feature_names_in_"):
        return [str(name) for name in fitted.feature_names_in_]
    return [f"x{slot}" for slot in range(fitted.n_features_in_)]


def describe(estimator: Any) -> dict[str, object]:
    """The fields of the compiled half's `Fitted`."""
    criterion = estimator.loss if hasattr(estimator, "loss") else estimator.criterion
    fields: dict[str, object] = {
        "name": type(estimator).__name__,
        "criterion": criterion if isinstance(criterion, str) else type(criterion).__name__,
        "feature_names": feature_names(estimator),
        "class_count": len(getattr(estimator, "classes_", ())),
        "base": None,
        "learning_rate": None,
        "level_counts": [],
    }
    if hasattr(estimator, "_predictors"):
        counts = estimator._bin_mapper.n_bins_non_missing_[
            estimator._bin_mapper.is_categorical_ > 0
        ]
        return fields | {
            "base": estimator._baseline_prediction.ravel().tolist(),
            "level_counts": counts.tolist(),
            "trees": [_histogram_nodes(tree) for trees in estimator._predictors for tree in trees],
        }
    trees = getattr(estimator, "estimators_", [estimator])
    if hasattr(estimator, "init_"):
        if estimator.init not in (None, "zero"):
            raise refuse(estimator, "fit it with `init=None`", "with its own `init` estimator")
        any_row = np.zeros((1, estimator.n_features_in_), np.float32)
        fields["base"] = estimator._raw_predict_init(any_row)[0].tolist()
        fields["learning_rate"] = estimator.learning_rate
        trees = estimator.estimators_.ravel()
    return fields | {"trees": [_nodes(tree.tree_) for tree in trees]}


def _nodes(tree: Any) -> dict[str, NDArray[Any]]:
    return {
        "left": tree.children_left.astype(np.int64),
        "right": tree.children_right.astype(np.int64),
        "feature": tree.feature.astype(np.int64),
        "threshold": tree.threshold,
        "missing_left": tree.missing_go_to_left != 0,
        "values": tree.value.ravel(),
        "rows": tree.n_node_samples.astype(np.int64),
        "weight": tree.weighted_n_node_samples,
        "impurity": tree.impurity,
    }


def _histogram_nodes(tree: Any) -> dict[str, NDArray[Any]]:
    def field(name: str, dtype: type) -> NDArray[Any]:
        return tree.nodes[name].astype(dtype)

    return {
        "left": np.where(field("is_leaf", bool), -1, field("left", np.int64)),
        "right": field("right", np.int64),
        "feature": field("feature_idx", np.int64),
        "threshold": field("num_threshold", float),
        "missing_left": field("missing_go_to_left", bool),
        "values": field("value", float),
        "rows": field("count", np.int64),
        "weight": field("count", float),
        "gain": field("gain", float),
        "set_of_node": np.where(field("is_categorical", bool), field("bitset_idx", np.int64), -1),
        "sets": tree.raw_left_cat_bitsets.ravel(),
    }
