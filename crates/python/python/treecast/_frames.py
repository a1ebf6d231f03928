"""Takes pandas and polars frames apart into arrays, without importing either library first."""

import math
import sys
from collections.abc import Collection, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from treecast._native import Error

# Numbers; or distinct texts with an index per row, which is out of range where one is missing.
Column: TypeAlias = NDArray[np.float64] | tuple[list[str], NDArray[np.uint32]]

# Greater integers lose digits as doubles, so they go as texts.
EXACT_INTEGERS = 2**53


def _is_from(library: str, data: object) -> bool:
    return library in sys.modules and isinstance(data, sys.modules[library].DataFrame)


def is_frame(data: object) -> bool:
    return _is_from("pandas", data) or _is_from("polars", data)


def names(frame: Any) -> list[str]:
    return [str(name) for name in frame.columns]


def category_names(frame: Any) -> list[str]:
    """The columns whose type says that they hold levels."""
    kinds = (type(dtype).__name__ for dtype in frame.dtypes)
    pairs = zip(names(frame), kinds, strict=True)
    return [name for name, kind in pairs if kind in ("CategoricalDtype", "Categorical", "Enum")]


def holds_texts(frame: Any, name: str) -> bool:
    series = (frame[key] for key in frame.columns if str(key) == name)
    cells = (cell for column in series for cell in column if not is_missing(cell))
    return isinstance(next(cells, None), str)


def columns(frame: Any, wanted: Collection[str] | None = None) -> list[tuple[str, Column]]:
    if _is_from("polars", frame):
        pairs, read = ((series.name, series) for series in frame.get_columns()), _from_polars
    else:
        pairs, read = ((str(name), series) for name, series in frame.items()), _from_pandas
    return [(name, read(series)) for name, series in pairs if wanted is None or name in wanted]


def from_array(array: NDArray[Any], features: list[str]) -> list[tuple[str, Column]]:
    """The columns of an array that holds cells as a frame would."""
    if array.shape[1] != len(features):
        given = array.shape[1]
        raise Error(f"the array has {given} columns, and the model {len(features)} features")
    return [(name, _from_cells(cells)) for name, cells in zip(features, array.T, strict=True)]


def is_missing(cell: object) -> bool:
    is_nan = isinstance(cell, float | np.floating) and math.isnan(cell)
    return is_nan or cell is None or type(cell).__name__ in ("NAType", "NaTType")


def spell(cell: object) -> str:
    if is_missing(cell):
        return ""
    # A single's own shortest text would be read as another double.
    return repr(float(cell)) if isinstance(cell, float | np.floating) else str(cell)


def _texts(distinct: Iterable[object], codes: NDArray[Any]) -> Column:
    return [spell(cell) for cell in distinct], codes.astype(np.uint32)


def _fits_doubles(numbers: NDArray[np.float64]) -> bool:
    return not (np.abs(numbers) >= EXACT_INTEGERS).any()


def _from_cells(cells: NDArray[Any]) -> Column:
    if cells.dtype.kind == "f":
        return cells.astype(np.float64, copy=False)
    codes: dict[str, int] = {}
    indices = [codes.setdefault(spell(cell), len(codes)) for cell in cells]
    return _texts(codes, np.array(indices))


def _from_pandas(series: Any) -> Column:
    kind = series.dtype.kind
    if kind in "fiu":
        numbers = series.to_numpy(np.float64, na_value=np.nan)
        if kind == "f" or _fits_doubles(numbers):
            return numbers
    codes, distinct = series.factorize()
    return _texts(distinct, codes)


def _from_polars(series: Any) -> Column:
    polars = sys.modules["polars"]
    if series.dtype.is_numeric():
        numbers = series.cast(polars.Float64).to_numpy()
        if not series.dtype.is_integer() or _fits_doubles(numbers):
            return numbers
    if series.dtype.is_nested() or series.dtype == polars.Object:
        raise Error(f"the column {series.name!r} holds {series.dtype}; drop it or ignore it")
    texts = series.cast(polars.String)
    distinct = texts.drop_nulls().unique(maintain_order=True)
    codes = texts.cast(polars.Enum(distinct)).to_physical().cast(polars.UInt32)
    return _texts(distinct, codes.fill_null(len(distinct)).to_numpy())
