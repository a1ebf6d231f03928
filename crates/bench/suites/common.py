"""What every suite shares: options, the synthetic table, timing, and the table of ratios."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt

ROOT = Path(__file__).resolve().parents[3]
TREECAST = ROOT / "target/release/treecast"
PLAIN_TREE = ["--search", "greedy", "--prune", "none"]

Floats = npt.NDArray[np.float64]


def parser(description: str | None) -> argparse.ArgumentParser:
    """The options of every suite, to which a suite can add its own."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    options.add_argument(
        "--cache",
        type=Path,
        default=ROOT / "target/bench/cache",
        help="where generated tables and the peers' models are kept between runs",
    )
    options.add_argument("--only", default="", help="run only the cases whose name holds this")
    return options


def data_set(folder: Path, name: str) -> Path:
    """The file of a named data set, gzipped or not."""
    for path in (folder / f"{name}.csv", folder / f"{name}.csv.gz"):
        if path.exists():
            return path
    sys.exit(f"{folder} has no {name}.csv or {name}.csv.gz")


def cached(path: Path, make: Callable[[Path], object]) -> Path:
    """Returns `path`, first calling `make` to write it if it is absent."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            partial = Path(folder) / path.name
            make(partial)
            partial.replace(path)
    return path


def synthetic(rows: int, columns: int = 28, seed: int = 0) -> tuple[Floats, Floats]:
    """Normal columns with four decimals, and a noisy signal in which every column has a part.

    The signal is the same function for every seed. Its sign makes two classes of similar size.
    """
    random = np.random.default_rng(seed)
    x = random.standard_normal((rows, columns)).round(4)
    signal = 0.8 * random.standard_normal(rows)
    for column in range(columns):
        own, other = x[:, column], x[:, (3 * column + 1) % columns]
        terms = (own, own * other, np.sin(2 * own), np.abs(own) - 0.8)
        signal += terms[column % 4] / np.sqrt(1 + column / 2)
    return x, signal


def synthetic_csv(cache: Path, rows: int, columns: int = 28) -> Path:
    """The synthetic table as CSV, with columns `x0`, `x1`, ... and a last column `y` of 0 or 1."""

    def write(path: Path) -> None:
        x, signal = synthetic(rows, columns)
        header = ",".join([f"x{column}" for column in range(columns)] + ["y"])
        formats = ["%.4f"] * columns + ["%d"]
        np.savetxt(path, np.column_stack([x, signal > 0]), formats, ",", header=header, comments="")

    return cached(cache / f"synthetic-{rows}x{columns}.csv", write)


def best_seconds(
    contenders: Mapping[str, Callable[[], object]], rounds: int = 3
) -> dict[str, float]:
    """Each contender's best time. They take turns, so that a slow spell hits them all."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, work in contenders.items():
            start = time.perf_counter()
            work()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


@dataclass
class Finished:
    """What a command printed."""

    stdout: str
    stderr: str


def run(*command: object) -> Finished:
    """Runs a command, and stops the suite if it fails."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return Finished(done.stdout, done.stderr)


def peak_bytes(*command: object) -> int:
    """The peak resident memory of a command.

    A fresh interpreter starts it, because a child's peak counts its parent's size at the fork.
    """
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return 1024 * int(run(sys.executable, "-S", "-c", measure, *command).stdout)


def against(ratio: float, target: float, *, at_most: bool = False) -> str:
    """A ratio beside its target, marked if it misses."""
    met = ratio <= target if at_most else ratio >= target
    return f"{ratio:.2f}× ({'≤' if at_most else '≥'} {target:g}{'' if met else ', MISSED'})"


class Table:
    """Prints a Markdown table row by row, as results come in."""

    def __init__(self, title: str, header: Sequence[str]) -> None:
        print(f"\n{title}\n")
        self.row(*header)
        self.row("---", *["---:"] * (len(header) - 1))

    def row(self, *cells: object) -> None:
        print(f"| {' | '.join(str(cell) for cell in cells)} |", flush=True)
