"""Models of other libraries, from objects or from files."""

import math
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from treecast import _frames, _native, _options, _pipeline, _scikit_learn
from treecast._model import Model
from treecast._objects import kind_of, refuse

if TYPE_CHECKING:
    from typing_extensions import Unpack

# How the names of XGBoost's and LightGBM's scikit-learn classes start.
WRAPPERS = ("xgboost.XGB", "lightgbm.LGBM")


class Overrides(TypedDict, total=False):
    """What a model lacks, as for `treecast import`."""

    feature_names: Iterable[object]
    class_names: Iterable[object]
    target: str
    levels: Mapping[str, Iterable[object]]
    missing: object
    trees: int | Literal["best", "all"]


def load(path: str | PathLike[str], **overrides: "Unpack[Overrides]") -> Model:
    """Reads a model file of treecast, XGBoost, LightGBM or ONNX."""
    saved, setting = Path(path).read_bytes(), _setting(overrides)
    try:
        return Model(_native.convert_file(saved, None, setting))
    except _native.Error as error:
        raise _native.Error(f"{path}: {error}") from None


def convert(model: Any, **overrides: "Unpack[Overrides]") -> Model:
    """Takes a fitted model of scikit-learn, XGBoost or LightGBM, or a pipeline that ends in one.

    The result gives the answers of the model's own `predict`. A pipeline's encoders, imputers and
    scalers are folded into the splits, so that the result reads the raw columns.
    """
    if isinstance(model, str | PathLike):
        raise TypeError("`convert` takes a fitted model; for a file, call `load`")
    estimator, steps = _pipeline.take_apart(model)
    kind, setting = kind_of(estimator), _setting(overrides)
    is_booster = kind in ("xgboost.Booster", "lightgbm.Booster")
    if kind.endswith("SearchCV"):
        raise refuse(estimator, "fit it first, with refit=True")
    if not (is_booster or kind in _scikit_learn.ESTIMATORS or kind.startswith(WRAPPERS)):
        raise refuse(estimator, "treecast takes decision trees, forests and gradient boosting")
    if not is_booster:
        _scikit_learn.require_fitted(estimator)

    setting["pipeline"] = _pipeline.describe(steps, estimator)
    setting["keeps_names"] = True
    if kind.startswith("xgboost.") and _pipeline.scales(str(setting["pipeline"])):
        # A fitted scaler does not tell, and XGBoost's thresholds are training values.
        advice = "the answers are the pipeline's on float64; on float32, many of its own can differ"
        warnings.warn(advice, _native.Note, stacklevel=2)
    classes = getattr(estimator, "classes_", None)
    if classes is not None and "class_names" not in overrides:
        setting["class_names"] = [_frames.spell(label) for label in classes]
    else:
        classes = None

    if kind in _scikit_learn.ESTIMATORS:
        return Model(_native.convert_estimator(_scikit_learn.describe(estimator), setting), classes)
    if kind.startswith("lightgbm."):
        booster = estimator if is_booster else estimator.booster_
        # Without a count, the text stops at the best round.
        saved = booster.model_to_string(num_iteration=None if setting["trees"] == "best" else -1)
        return Model(_native.convert_file(saved.encode(), None, setting), classes)
    # The scikit-learn classes stop at the best round, and `Booster.predict` does not.
    if is_booster and "trees" not in overrides:
        setting["trees"] = "all"
    sentinel = getattr(estimator, "missing", None)
    sentinel = None if sentinel is None or math.isnan(sentinel) else sentinel
    return Model(_native.convert_file(_saved_by_xgboost(estimator), sentinel, setting), classes)


def _saved_by_xgboost(estimator: Any) -> bytes:
    # Only a file records whether a scikit-learn class is a classifier.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.ubj"
        estimator.save_model(str(path))
        return path.read_bytes()


def _setting(overrides: Overrides) -> dict[str, object]:
    for key in overrides.keys() - Overrides.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {key!r}")
    levels = overrides.get("levels", {})
    return {
        "pipeline": None,
        "keeps_names": False,
        "feature_names": _options.texts(overrides.get("feature_names")) or None,
        "class_names": _options.texts(overrides.get("class_names")) or None,
        "target": overrides.get("target"),
        "levels": [(name, _options.texts(names)) for name, names in levels.items()],
        "missing": _options.texts(overrides.get("missing")),
        "trees": str(overrides.get("trees", "best")),
    }
