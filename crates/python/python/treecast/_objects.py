"""Tells other libraries' objects apart, without importing those libraries."""

from treecast._native import Error


def kind_of(thing: object) -> str:
    """The package and class, such as `sklearn.Pipeline`.

    A subclass has a kind of its own, because it may predict or transform in its own way.
    """
    return f"{type(thing).__module__.partition('.')[0]}.{type(thing).__name__}"


def refuse(thing: object, instead: str, setting: str = "") -> Error:
    what = f"{type(thing).__name__} {setting}".strip()
    return Error(f"cannot convert {what}; {instead}")
