"""A model, whatever made it."""

from functools import cached_property
from os import PathLike
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from treecast import _frames, _native, _options
from treecast._native import Answer, Error


class Model:
    """One tree or many. Get one from `convert`, `load` or `train`."""

    feature_names: list[str]
    """The features, in the order of an array's columns."""
    levels: dict[str, list[str]]
    """The levels of each category, in the order of their codes."""
    target: str
    """The name of the column that is predicted."""
    classes: NDArray[Any]
    """The labels, in the order of `predict_proba`'s columns. A regression has none."""

    def __init__(self, native: _native.Model, classes: NDArray[Any] | None = None) -> None:
        self._native = native
        features = native.features()
        self.feature_names = [name for name, _ in features]
        self.levels = {name: levels for name, levels in features if levels}
        self.target, class_names = native.target()
        self.classes = _labels(class_names) if classes is None else classes

    def predict(self, data: Any, *, threads: int | None = None) -> NDArray[Any]:
        """The label or value for each row of an array, or of a pandas or polars frame."""
        answers = self._native.answer(self._rows(data), Answer.Prediction, threads)
        return self.classes.take(answers.astype(np.intp)) if len(self.classes) else answers

    def predict_proba(self, data: Any, *, threads: int | None = None) -> NDArray[np.float64]:
        """The probability of each class, for each row."""
        if not len(self.classes):
            raise Error("a regression has no probabilities; call `predict`")
        answers = self._native.answer(self._rows(data), Answer.Probabilities, threads)
        return answers.reshape(-1, len(self.classes))

    def predict_margin(self, data: Any, *, threads: int | None = None) -> NDArray[np.float64]:
        """The raw scores before any link: one for each row, or one for each row and class."""
        answers = self._native.answer(self._rows(data), Answer.Margin, threads)
        score_count = self._native.score_count()
        return answers.reshape(-1, score_count) if score_count > 1 else answers

    def compile(self, lang: Literal["rust", "c", "sql"], **options: object) -> str:
        """Standalone source. The options are those of `treecast compile`: `input_type="f32"`."""
        return self._native.compile(_options.words({"lang": lang, **options}))

    def save(self, path: str | PathLike[str], *, force: bool = False, **options: object) -> None:
        """Writes the model (.json), source (.rs, .h, .c, .sql) or a picture (.svg, .dot, .html).

        The options are those of `compile`. A file that treecast did not write is replaced only
        with `force`.
        """
        self._native.save(path, _options.words({"force": force, **options}))

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        trees, features = self._native.tree_count(), len(self.feature_names)
        return f"<treecast.Model of {self.target!r}: trees={trees}, features={features}>"

    def _repr_svg_(self) -> str:
        return self._native.svg()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._native.json(), self.classes)

    @cached_property
    def _used_names(self) -> set[str]:
        return {self.feature_names[slot] for slot in self._native.used_slots()}

    @cached_property
    def _takes_flat_rows(self) -> bool:
        return self._native.takes_flat_rows()

    def _rows(self, data: Any) -> NDArray[np.floating[Any]] | list[tuple[str, _frames.Column]]:
        if _frames.is_frame(data):
            # The other columns need not be read, unless names are to be matched loosely.
            has_all = self._used_names and self._used_names.issubset(_frames.names(data))
            return _frames.columns(data, self._used_names if has_all else None)
        if hasattr(data, "toarray"):
            raise Error(
                "a sparse matrix is not taken; call `toarray()`, and if XGBoost was fitted on one, "
                "convert with `missing=0`, since it takes what is left out for missing"
            )
        if hasattr(type(data), "columns"):
            # As an array it would lose its names, and be matched by position.
            raise Error(f"a {type(data).__name__} is not taken; make it a pandas or polars frame")
        if isinstance(data, np.ma.MaskedArray):
            data = np.ma.filled(data.astype(np.result_type(data, np.float64)), np.nan)
        array = np.asarray(data)
        if array.dtype.kind in "US" and array is not data:
            # NumPy has made texts of the numbers and gaps in a mixed list.
            array = np.asarray(data, dtype=object)
        if array.ndim != 2:
            raise Error(f"expected a frame or rows in 2 dimensions, and got {array.ndim}")
        if array.dtype.kind not in "biuf" or not self._takes_flat_rows:
            return _frames.from_array(array, self.feature_names)
        if array.dtype == np.float32 and array.flags.aligned:
            return array
        return np.require(array, np.float64, "A")


def _labels(names: list[str]) -> NDArray[Any]:
    """Class names as integers, floats or booleans, if that is how they are spelled."""
    if {name.lower() for name in names} == {"false", "true"} and len(names) == 2:
        return np.array([name.lower() == "true" for name in names])
    for kind in (int, float):
        try:
            numbers = [kind(name) for name in names]
        except ValueError:
            continue
        if [str(number) for number in numbers] == names:
            return np.array(numbers)
    return np.array(names, dtype=object)


def _restore(saved: str, classes: NDArray[Any]) -> Model:
    return Model(_native.Model.from_json(saved), classes)
