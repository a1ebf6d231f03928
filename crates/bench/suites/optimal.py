"""Optimal trees beside ConTree: our whole command against pandas reading the file and its fit."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from common import TREECAST, Table, against, best_seconds, data_set, parser, run
from pycontree import ConTree

SETS = ["breast-cancer", "shuttle", "magic", "letter"]


def compare(path: Path, depth: int, time_limit: int, model: Path) -> list[object]:
    frame = pd.read_csv(path)
    reading = best_seconds({"pandas": partial(pd.read_csv, path)})["pandas"]
    target = frame.columns[-1]
    x, y = frame.drop(columns=target).to_numpy(float), pd.factorize(frame[target])[0]
    peer = ConTree(max_depth=depth, time_limit=time_limit)
    command = [TREECAST, "train", path, "--target", target, "--task", "classification", "-o", model]
    command += ["--search", "optimal", "--max-depth", depth]
    seconds = best_seconds(
        {
            "peer": partial(peer.fit, x, y),
            "one": partial(run, *command, "--threads", 1),
            "two": partial(run, *command, "--threads", 2),
        },
        rounds=5 if depth == 2 else 1,
    )
    predicted = run(TREECAST, "predict", model, path).stdout.splitlines()[1:]
    errors = int((frame[target].astype(str) != predicted).sum())
    peer_errors = int((peer.predict(x) != y).sum())
    cut_off = seconds["peer"] >= time_limit
    if errors > peer_errors or (errors < peer_errors and not cut_off):
        raise SystemExit(f"{path}, depth {depth}: {errors} errors, and ConTree {peer_errors}")
    over = "over " if cut_off else ""
    ratio = against((reading + seconds["peer"]) / seconds["one"], 2)
    theirs = f"{reading:.3f} + {over}{seconds['peer']:.3f}"
    ours = [f"{seconds[threads]:.3f}" for threads in ("one", "two")]
    return [errors, peer_errors, theirs, *ours, over + ratio]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--time-limit", type=int, default=30, help="ConTree's, in seconds")
    options.add_argument("--sets", nargs="+", default=SETS, help="with numbers alone, target last")
    args = options.parse_args()
    header = ["data, depth", "errors", "ConTree's", "read + fit", "one thread", "two", "ratio"]
    table = Table("Optimal trees, seconds", header)
    with tempfile.TemporaryDirectory() as folder:
        for name, depth in [(name, depth) for depth in (2, 3) for name in args.sets]:
            if args.only in (case := f"{name}, {depth}"):
                path, model = data_set(args.data, name), Path(folder, "model.json")
                table.row(case, *compare(path, depth, args.time_limit, model))


if __name__ == "__main__":
    main()
