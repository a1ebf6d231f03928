"""Reading tables against pandas and DuckDB, growth with size, and CSV in to CSV out."""

import csv
import gzip
import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import duckdb
import lightgbm
import numpy as np
import pandas as pd
from common import (
    PLAIN_TREE,
    ROOT,
    TREECAST,
    Table,
    against,
    best_seconds,
    cached,
    data_set,
    parser,
    peak_bytes,
    run,
    synthetic,
    synthetic_csv,
)

# Reads and types a table as `train` does, and stops there.
READER = ROOT / "target/release/examples/columns"


@dataclass
class Files:
    """Makes each table when it is first asked for."""

    data: Path
    cache: Path

    def made(self, name: str, write: Callable[[Path], object]) -> Path:
        return cached(self.cache / "read" / name, write)

    def numbers(self) -> Path:
        return synthetic_csv(self.cache, 1_000_000)

    def long_numbers(self) -> Path:
        def write(path: Path) -> None:
            x, signal = synthetic(200_000)
            pd.DataFrame(x / 3).add_prefix("x").assign(y=signal).to_csv(path, index=False)

        return self.made("long-numbers.csv", write)

    def flights(self, copies: int = 1) -> Path:
        def write(path: Path) -> None:
            text = gzip.decompress(data_set(self.data, "flights-1m").read_bytes())
            header, rows = text.split(b"\n", 1)
            path.write_bytes(header + b"\n" + rows * copies)

        return self.made(f"flights-{copies}m.csv", write)

    def quoted(self) -> Path:
        def write(path: Path) -> None:
            frame = pd.read_csv(data_set(self.data, "adult"))
            pd.concat([frame] * 10).to_csv(path, index=False, quoting=csv.QUOTE_NONNUMERIC)

        return self.made("adult-quoted.csv", write)

    def parquet(self, source: Path) -> Path:
        return self.made(f"{source.stem}.parquet", lambda to: pd.read_csv(source).to_parquet(to))

    def workbook(self) -> Path:
        source = data_set(self.data, "california-housing")
        return self.made("housing.xlsx", lambda to: pd.read_csv(source).to_excel(to, index=False))

    def wide(self, columns: int) -> Path:
        def write(path: Path) -> None:
            random = np.random.default_rng(0)
            cells = random.standard_normal(50_000).round(4).astype(str).astype(object)
            lines = [",".join(["y", *(f"x{column}" for column in range(1, columns))])]
            lines += [",".join(random.choice(cells, columns)) for _ in range(500)]
            path.write_text("\n".join(lines) + "\n")

        return self.made(f"wide-{columns}.csv", write)


def peers(path: Path) -> dict[str, Callable[[], object]]:
    if path.suffix == ".xlsx":
        return {"pandas": lambda: pd.read_excel(path, engine="calamine")}

    def load_into_duckdb() -> None:
        with duckdb.connect() as database:
            database.execute("set enable_progress_bar = false")
            reader = "read_parquet" if path.suffix == ".parquet" else "read_csv"
            database.execute(f"create table t as from {reader}(?)", [str(path)])

    if path.suffix == ".parquet":
        return {"pandas": lambda: pd.read_parquet(path), "DuckDB": load_into_duckdb}
    return {
        "pandas": lambda: pd.read_csv(path),
        "pandas, pyarrow": lambda: pd.read_csv(path, engine="pyarrow"),
        "DuckDB": load_into_duckdb,
    }


def compare_reading(files: Files, only: str) -> None:
    cases: dict[str, tuple[Callable[[], Path], str]] = {
        "CSV, 1,000,000 × 28 numbers": (files.numbers, "y"),
        "CSV, 200,000 × 28 of 17 digits": (files.long_numbers, "y"),
        "CSV, flights-1m": (files.flights, "delay"),
        "CSV, flights-1m gzipped": (lambda: data_set(files.data, "flights-1m"), "delay"),
        "CSV, adult × 10, text quoted": (files.quoted, "income"),
        "CSV, 500 × 2,000 numbers": (lambda: files.wide(2_000), "y"),
        "Parquet, 1,000,000 × 28 numbers": (lambda: files.parquet(files.numbers()), "y"),
        "Parquet, flights-1m": (lambda: files.parquet(files.flights()), "delay"),
        "xlsx, california-housing": (files.workbook, "median_house_value"),
    }
    names = ["treecast", "pandas", "pandas, pyarrow", "DuckDB"]
    table = Table("Seconds to read a table", ["table", *names, "best peer / ours"])
    for name, (make, target) in cases.items():
        if only in f"read {name}":
            seconds = time_reading(make(), target)
            cells = [f"{seconds[key]:.3f}" if key in seconds else "" for key in names]
            ours = seconds.pop("treecast")
            table.row(name, *cells, against(min(seconds.values()) / ours, 1))


def time_reading(path: Path, target: str) -> dict[str, float]:
    """Each reading has a process of its own, since a second one in the same process would find its
    memory already mapped. The clock starts after the imports."""
    context = multiprocessing.get_context("forkserver")
    lazy_imports = ["pyarrow.csv", "pyarrow.dataset", "pyarrow.parquet", "python_calamine"]
    context.set_forkserver_preload(["duckdb", "lightgbm", "pandas", *lazy_imports])
    best: dict[str, float] = {}
    for name in ["treecast", *peers(path)] * 3:
        with ProcessPoolExecutor(1, context) as process:
            seconds = process.submit(time_one_reading, name, path, target).result()
        best[name] = min(seconds, best.get(name, seconds))
    return best


def time_one_reading(name: str, path: Path, target: str) -> float:
    readers = {"treecast": lambda: run(READER, path, target), **peers(path)}
    return best_seconds({name: readers[name]}, rounds=1)[name]


def show_growth(files: Files, only: str) -> None:
    cases: dict[str, tuple[Callable[[], Path], str, int]] = {
        "1,000,000 × 8": (files.flights, "delay", 8_000_000),
        "10,000,000 × 8": (lambda: files.flights(10), "delay", 80_000_000),
        "500 × 2,000": (lambda: files.wide(2_000), "y", 1_000_000),
        "500 × 20,000": (lambda: files.wide(20_000), "y", 10_000_000),
    }
    header = ["rows × columns", "seconds", "ns per cell", "peak MB", "bytes per cell"]
    table = Table("Growth of reading", [*header, "`predict` seconds", "`predict` peak MB"])
    for name, (make, target, cells) in cases.items():
        if only in f"growth {name}":
            table.row(name, *growth(make(), target, cells))


def growth(path: Path, target: str, cells: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder, path.open() as lines:
        start, model = Path(folder) / "start.csv", Path(folder) / "model.json"
        start.write_text("".join(next(lines) for _ in range(300)))
        run(TREECAST, "train", start, "--target", target, *PLAIN_TREE, "-o", model)
        seconds = best_seconds(
            {
                "read": lambda: run(READER, path, target),
                "predict": lambda: predict(model, path, Path(os.devnull)),
            },
            rounds=2,
        )
        peak = peak_bytes(READER, path, target)
        return [
            f"{seconds['read']:.3f}",
            f"{seconds['read'] * 1e9 / cells:.1f}",
            f"{peak / 1e6:.0f}",
            f"{peak / cells:.1f}",
            f"{seconds['predict']:.3f}",
            f"{peak_bytes(TREECAST, 'predict', model, path) / 1e6:.0f}",
        ]


def predict(model: Path, data: Path, output: Path) -> None:
    with output.open("wb") as file:
        command: list[str | Path] = [TREECAST, "predict", model, data]
        subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)


def features_of(path: Path, target: str, rows: int | None = None) -> tuple[pd.DataFrame, pd.Series]:
    """Text is read straight into categories, which is pandas' fastest way to LightGBM."""
    texts = pd.read_csv(path, nrows=100).select_dtypes(exclude="number").columns
    frame = pd.read_csv(path, dtype=dict.fromkeys(texts, "category"), nrows=rows)
    return frame, frame.pop(target)


def compare_predicting(files: Files, only: str) -> None:
    cases = {
        "1,000,000 × 28, one tree of depth 10": (files.numbers, "y", 1, 1024),
        "1,000,000 × 28, 100 trees of 63 leaves": (files.numbers, "y", 100, 63),
        "flights-1m, 100 trees of 63 leaves": (files.flights, "delay", 100, 63),
    }
    header = ["table and model", "treecast", "pandas + LightGBM", "peer / ours"]
    table = Table("Seconds from CSV to a CSV of predictions", header)
    for name, (make, target, trees, leaves) in cases.items():
        if only in f"predict {name}":
            model = lightgbm_model(files, make(), target, trees, leaves)
            ours, theirs = time_predicting(model, make(), target)
            table.row(name, f"{ours:.2f}", f"{theirs:.2f}", against(theirs / ours, 3))


def lightgbm_model(files: Files, data: Path, target: str, trees: int, leaves: int) -> Path:
    def train(path: Path) -> None:
        settings = {"num_leaves": leaves, "max_depth": 10, "verbose": -1}
        rows = lightgbm.Dataset(*features_of(data, target, rows=50_000))
        lightgbm.train(settings, rows, num_boost_round=trees).save_model(path)

    return files.made(f"{data.stem}-{trees}x{leaves}.txt", train)


def time_predicting(model: Path, data: Path, target: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder) / "ours.csv", Path(folder) / "theirs.csv"

        def peer() -> None:
            answers = lightgbm.Booster(model_file=model).predict(features_of(data, target)[0])
            pd.DataFrame({"prediction": answers}).to_csv(theirs, index=False)

        contenders = {"ours": lambda: predict(model, data, ours), "theirs": peer}
        seconds = best_seconds(contenders, rounds=2)
        if not np.array_equal(np.loadtxt(ours, skiprows=1), np.loadtxt(theirs, skiprows=1)):
            sys.exit(f"the predictions of {model} differ from LightGBM's")
    return seconds["ours"], seconds["theirs"]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--built", action="store_true", help="skip building the reader")
    arguments = options.parse_args()
    if not arguments.built:
        build = ["build", "--release", "--package", "treecast-data", "--example", "columns"]
        run(
            "cargo", *build, "--manifest-path", ROOT / "Cargo.toml", "--target-dir", ROOT / "target"
        )
    files = Files(arguments.data, arguments.cache)
    compare_reading(files, arguments.only)
    show_growth(files, arguments.only)
    compare_predicting(files, arguments.only)


if __name__ == "__main__":
    main()
