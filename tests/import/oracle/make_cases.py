"""Saves models of an installed library, each with that library's answers on awkward rows.

    make_cases.py FOLDER xgboost --random 100
    make_cases.py FOLDER lightgbm binary+gaps+dart multiclass+frame

A case named on the command line is an objective with traits, and is kept small. `NAME.case` has a
line of JSON, then a line per row: `slots | raw scores | value or probabilities | label`.
"""

import argparse
import importlib
import json
import warnings
import zlib
from pathlib import Path

import numpy as np
from sample import Array, Case, Sample


def spell(numbers: Array, digits: int | None = None) -> str:
    """The shortest texts that give back these numbers in their own type, unless cut short."""
    texts = (f"{x:.{digits}g}" if digits else str(x) for x in np.atleast_1d(numbers))
    return " ".join(text.removesuffix(".0") for text in texts)


def save(case: Case, folder: Path, name: str) -> None:
    header = {
        "model": f"{name}.{case.extension}",
        "singles": case.margins.dtype == np.float32,
        "levels": case.levels,
        "missing": case.missing,
    }
    lines = [json.dumps(header, ensure_ascii=False)]
    for index, row in enumerate(case.rows):
        label = "" if case.labels is None else str(case.labels[index])
        parts = [spell(row), spell(case.margins[index]), spell(case.outputs[index], 8), label]
        lines.append("|".join(parts))
    (folder / f"{name}.{case.extension}").write_bytes(case.model)
    (folder / f"{name}.case").write_text("\n".join(lines) + "\n", encoding="utf-8")
    if case.table is not None:
        case.table.to_csv(folder / f"{name}.csv", index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("library", choices=["xgboost", "lightgbm", "onnx"])
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--random", type=int, default=0, help="how many random cases to make")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")

    source = importlib.import_module(f"from_{arguments.library}")
    version = importlib.import_module(arguments.library).__version__
    prefix = "onnx" if arguments.library == "onnx" else f"{arguments.library}-{version[:3]}"
    random, objectives = np.random.default_rng(arguments.seed), list(source.OBJECTIVES)
    plans = [(f"{prefix}-", case.split("+"), True) for case in arguments.cases]
    for index in range(arguments.random):
        traits = [str(random.choice(group)) for group in source.TRAITS]
        words = [objectives[index % len(objectives)], *filter(None, traits)]
        plans.append((f"{prefix}-{arguments.seed}-{index}-", words, False))

    for start, (objective, *traits), small in plans:
        name = start + "-".join([objective.replace(":", "-"), *traits])
        sample = Sample(zlib.crc32(name.encode()), traits, small)
        try:
            save(source.make(objective, sample), arguments.folder, name)
        except Exception as error:
            error.add_note(f"while making {name}")
            raise


if __name__ == "__main__":
    main()
