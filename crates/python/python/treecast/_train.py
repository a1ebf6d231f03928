"""Learns from a data frame."""

from typing import Any

import numpy as np

from treecast import _frames, _native, _options
from treecast._model import Model


def train(
    frame: Any, target: str | None = None, *, threads: int | None = None, **options: object
) -> Model:
    """Learns to predict `target` from the other columns of a pandas or polars frame.

    The options are those of `treecast train`, such as `model="boost"` or `ignore=["id"]`. Columns
    are typed as those of a file are, and one of a categorical type is always a category.
    """
    if not _frames.is_frame(frame):
        raise TypeError(f"expected a pandas or polars DataFrame, and got {type(frame).__name__}")
    with_roles = {
        name
        for role in ("ignore", "numeric", "weight")
        for entry in _options.texts(options.get(role))
        for name in (entry, *entry.split(","))
    }
    categories = [name for name in _frames.category_names(frame) if name not in with_roles]
    options["categorical"] = _options.texts(options.get("categorical")) + categories
    words = _options.words({"target": target, **options})
    native = _native.train(_frames.columns(frame), words, threads)
    target, classes = native.target()
    # Otherwise the texts "1" and "2" would come back as integers.
    keeps_texts = _frames.holds_texts(frame, target)
    return Model(native, np.array(classes, dtype=object) if keeps_texts else None)
