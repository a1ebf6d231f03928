"""Keyword arguments, spelled as the command's options so that both have one parser."""

from collections.abc import Iterable, Mapping


def words(options: Mapping[str, object]) -> list[str]:
    """`max_depth=3` is `--max-depth=3`, `True` is a bare flag, and a list repeats its option."""
    spelled = []
    for key, value in options.items():
        # A trailing underscore gets past Python's keywords, as in `as_`.
        flag = "--" + key.rstrip("_").replace("_", "-")
        if value is True:
            spelled.append(flag)
        elif isinstance(value, Mapping):
            spelled.append(f"{flag}=" + ",".join(f"{name}={x}" for name, x in value.items()))
        elif value is not False:
            spelled += [f"{flag}={item}" for item in texts(value)]
    return spelled


def texts(value: object) -> list[str]:
    """Nothing, one thing or several, as a list of texts."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item) for item in value]
    return [] if value is None else [str(value)]
