"""Describes a pipeline's fitted transformers, as the JSON of the importer's `Pipeline`."""

import json
import math
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from treecast import _frames, _scikit_learn
from treecast._native import Error
from treecast._objects import kind_of, refuse

Step: TypeAlias = dict[str, object]


def take_apart(model: Any) -> tuple[Any, list[Any]]:
    """The estimator at the end of any pipelines and searches, and the transformers before it."""
    steps: list[Any] = []
    while True:
        if kind_of(model) == "sklearn.Pipeline":
            *earlier, model = (step for _, step in model.steps)
            steps += [step for step in earlier if step not in (None, "passthrough")]
        elif kind_of(model).startswith("sklearn.") and hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        else:
            return model, steps


def describe(steps: list[Any], estimator: Any) -> str | None:
    described = [_step(step) for step in steps]
    # Histogram boosting moves its categories to the front and encodes them.
    if getattr(estimator, "_preprocessor", None) is not None:
        described.append(_columns(estimator._preprocessor, only_checks="numerical"))
    if not described:
        return None
    columns = _scikit_learn.feature_names([*steps, estimator][0])
    return json.dumps({"columns": columns, "step": _chain(described)})


def _step(transformer: Any) -> Step:
    if transformer in (None, "passthrough"):
        return _chain([])
    describer = DESCRIBERS.get(kind_of(transformer))
    if describer is None:
        raise refuse(transformer, "a pipeline may only encode, impute, scale or pick columns")
    return describer(transformer)


def _chain(steps: Iterable[Step | None]) -> Step:
    return {"chain": [step for step in steps if step]}


def _cell(value: object) -> float | str | None:
    if _frames.is_missing(value):
        return None
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Integral) and abs(int(value)) >= _frames.EXACT_INTEGERS:
        return str(value)
    if isinstance(value, Real | np.bool_) and math.isfinite(value):
        return float(value)
    raise Error(f"cannot convert a category or fill of {value!r}; use finite numbers or texts")


def _each(operation: str, figures: Any, applies: bool = True) -> Step | None:
    return {operation: [_cell(figure) for figure in figures]} if applies else None


def _columns(transformer: Any, only_checks: str | None = None) -> Step:
    parts = []
    for name, part, _ in transformer.transformers_:
        indices = [int(index) for index in transformer._transformer_to_input_indices[name]]
        if part != "drop" and indices:
            parts.append((indices, _chain([]) if name == only_checks else _step(part)))
    return _join(transformer, parts, bool(transformer.sparse_output_))


def _union(union: Any) -> Step:
    every = list(range(union.n_features_in_))
    parts = [(every, _step(part)) for _, part in union.transformer_list if part != "drop"]
    return _join(union, parts, None)


def _join(joiner: Any, parts: list[tuple[list[int], Step]], sparse: bool | None) -> Step:
    if getattr(joiner, "transformer_weights", None):
        raise refuse(joiner, "trees need no weights on columns", "with `transformer_weights`")
    return {"join": {"parts": parts, "sparse": sparse}}


def _selector(selector: Any) -> Step:
    return _join(selector, [(selector.get_support(indices=True).tolist(), _chain([]))], None)


def _function(transformer: Any) -> Step:
    if transformer.func is not None:
        name = getattr(transformer.func, "__name__", transformer.func)
        raise refuse(transformer, "apply it to the data before the pipeline", f"with {name}")
    return _chain([])


def _standard_scaler(scaler: Any) -> Step:
    centre = _each("subtract", scaler.mean_, scaler.with_mean)
    return _chain([centre, _each("divide", scaler.scale_, scaler.with_std)])


def _robust_scaler(scaler: Any) -> Step:
    centre = _each("subtract", scaler.center_, scaler.with_centering)
    return _chain([centre, _each("divide", scaler.scale_, scaler.with_scaling)])


def _min_max_scaler(scaler: Any) -> Step:
    clip: Step = {"clip": [float(end) for end in scaler.feature_range]} if scaler.clip else {}
    return _chain([_each("multiply", scaler.scale_), _each("add", scaler.min_), clip])


def _max_abs_scaler(scaler: Any) -> Step:
    clip: Step = {"clip": [-1, 1]} if getattr(scaler, "clip", False) else {}
    return _chain([_each("divide", scaler.scale_), clip])


def _imputer(imputer: Any) -> Step:
    # The fills take the type of the training data, which can cut a fraction off.
    dtype = getattr(imputer, "_fill_dtype", imputer.statistics_.dtype)
    fills = [
        None if _frames.is_missing(fill) else _cell(np.array(fill, dtype)[()])
        for fill in imputer.statistics_
    ]
    kept_gap = imputer.keep_empty_features and None in fills
    if kept_gap or any(isinstance(fill, str) and not fill.strip(" ") for fill in fills):
        raise refuse(imputer, "fill with a word, such as 'missing'", "with a blank `fill_value`")
    indicated = imputer.indicator_.features_.tolist() if imputer.add_indicator else []
    missing = _cell(imputer.missing_values)
    return {"impute": {"missing": missing, "fills": fills, "indicated": indicated}}


def _encoder(encoder: Any) -> dict[str, object]:
    """What the two encoders have in common."""
    count = len(encoder.categories_)
    infrequent: Any = encoder._infrequent_indices if encoder._infrequent_enabled else [None] * count
    dropped = getattr(encoder, "drop_idx_", None)
    columns = [
        {
            "all": [_cell(category) for category in categories],
            "booleans": any(isinstance(category, bool | np.bool_) for category in categories),
            "ends_with_nan": categories[-1] is not None and _frames.is_missing(categories[-1]),
            "infrequent": [] if infrequent[slot] is None else infrequent[slot].tolist(),
            "dropped": None if dropped is None or dropped[slot] is None else int(dropped[slot]),
        }
        for slot, categories in enumerate(encoder.categories_)
    ]
    return {"columns": columns, "narrow": np.dtype(encoder.dtype) in (np.float16, np.float32)}


def _one_hot_encoder(encoder: Any) -> Step:
    pools = encoder.handle_unknown in ("infrequent_if_exist", "warn")
    own = {"unknown_is_infrequent": pools, "sparse": bool(encoder.sparse_output)}
    return {"one_hot": _encoder(encoder) | own}


def _ordinal_encoder(encoder: Any) -> Step:
    own = {"unknown": _cell(encoder.unknown_value), "missing": _cell(encoder.encoded_missing_value)}
    return {"ordinal": _encoder(encoder) | own}


SELECTORS = [
    "VarianceThreshold",
    "SelectKBest",
    "SelectPercentile",
    "SelectFromModel",
    "RFE",
    "RFECV",
]

DESCRIBERS: dict[str, Callable[[Any], Step]] = {
    "sklearn.Pipeline": lambda pipeline: _chain(_step(step) for _, step in pipeline.steps),
    "sklearn.ColumnTransformer": _columns,
    "sklearn.FeatureUnion": _union,
    "sklearn.FunctionTransformer": _function,
    "sklearn.StandardScaler": _standard_scaler,
    "sklearn.RobustScaler": _robust_scaler,
    "sklearn.MinMaxScaler": _min_max_scaler,
    "sklearn.MaxAbsScaler": _max_abs_scaler,
    "sklearn.SimpleImputer": _imputer,
    "sklearn.OneHotEncoder": _one_hot_encoder,
    "sklearn.OrdinalEncoder": _ordinal_encoder,
    **{f"sklearn.{name}": _selector for name in SELECTORS},
}


def scales(description: str) -> bool:
    """Whether a pipeline, as `describe` gave it, does arithmetic on any column."""
    return any(f'{{"{name}": [' in description for name in ("subtract", "multiply", "divide"))
