"""Generated SQL against orbital's, on DuckDB, PostgreSQL and Spark. Planning is part of each time.

Both compile the same scikit-learn regressors. Each engine has one thread, and sums the predictions.
PostgreSQL's server programs and Java must be installed.
"""

import contextlib
import multiprocessing
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from common import TREECAST, Table, against, cached, parser, run, synthetic

NAMES = [f"x{column}" for column in range(28)]
# A peer's query is stopped once it has taken this many times as long as ours.
PATIENCE = 4
# A query is repeated only while it is quick.
REPEAT_SECONDS = 8

Query = Callable[[str], float]


@dataclass
class Case:
    trees: int
    depth: int
    rows: int

    @property
    def model(self) -> str:
        return f"{self.trees}x{self.depth}"


CASES = [Case(1, 4, 1_000_000), Case(1, 10, 1_000_000), Case(100, 6, 100_000), Case(500, 6, 20_000)]


def pipeline(case: Case) -> object:
    from sklearn.ensemble import GradientBoostingRegressor
    from sklearn.pipeline import Pipeline
    from sklearn.tree import DecisionTreeRegressor

    x, y = synthetic(100_000 if case.trees == 1 else 10_000)
    shape = {"max_depth": case.depth, "max_features": 0.3, "random_state": 0}
    boosted = GradientBoostingRegressor(n_estimators=case.trees, min_samples_leaf=5, **shape)
    model = DecisionTreeRegressor(**shape) if case.trees == 1 else boosted
    return Pipeline([("model", model.fit(x, y))])


def fitted(cache: Path, case: Case) -> object:
    import joblib

    path = cached(cache / f"{case.model}.joblib", lambda path: joblib.dump(pipeline(case), path))
    return joblib.load(path)


def our_query(cache: Path, case: Case, dialect: str) -> str:
    def write_onnx(path: Path) -> None:
        from skl2onnx import to_onnx

        row = np.zeros((1, len(NAMES)), np.float32)
        path.write_bytes(to_onnx(fitted(cache, case), row).SerializeToString())

    onnx = cached(cache / f"{case.model}.onnx", write_onnx)
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.json"
        run(TREECAST, "import", onnx, "--feature-names", ",".join(NAMES), "-o", model)
        options = ["--lang", "sql", "--dialect", dialect, "--table", "data", "--as", "variable"]
        return run(TREECAST, "compile", model, *options).stdout


def orbital_query(cache: Path, case: Case, dialect: str) -> str:
    if dialect == "spark":
        # orbital's own export for Spark fails, and this one differs only in its quotes.
        return orbital_query(cache, case, "duckdb").replace('"', "`")

    def write(path: Path) -> None:
        import orbital

        features = {name: orbital.types.DoubleColumnType() for name in NAMES}
        parsed = orbital.parse_pipeline(fitted(cache, case), features=features)
        path.write_text(orbital.export_sql("data", parsed, dialect))

    return cached(cache / f"{case.model}-orbital-{dialect}.sql", write).read_text()


def parquet(cache: Path, rows: int) -> Path:
    def write(path: Path) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        pq.write_table(pa.table(list(synthetic(rows, seed=1)[0].T), NAMES), path)

    return cached(cache / f"{rows}.parquet", write)


@contextlib.contextmanager
def duckdb(tables: dict[int, Path]) -> Iterator[Query]:
    import duckdb

    database = duckdb.connect(config={"threads": 1})
    for rows, path in tables.items():
        database.read_parquet(str(path)).create(f"rows_{rows}")
    yield lambda query: database.execute(query).fetchall()[0][0]


@contextlib.contextmanager
def spark(tables: dict[int, Path]) -> Iterator[Query]:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost")
    from pyspark.sql import SparkSession

    settings = {"ui.enabled": "false", "ui.showConsoleProgress": "false", "log.level": "OFF"}
    settings["driver.memory"] = "3g"
    builder = SparkSession.builder.master("local[1]")
    session = builder.config(map={f"spark.{k}": v for k, v in settings.items()}).getOrCreate()
    for rows, path in tables.items():
        session.read.parquet(str(path)).createTempView(f"rows_{rows}")
        session.sql(f"SELECT SUM({' + '.join(NAMES)}) FROM rows_{rows}").collect()
    yield lambda query: session.sql(query).collect()[0][0]


@contextlib.contextmanager
def postgres(tables: dict[int, Path]) -> Iterator[Query]:
    """A server on a socket of its own, with JIT off for both sides, as our files advise."""
    import duckdb

    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    owner = ["runuser", "-u", "postgres", "--"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        if owner:
            shutil.chown(folder, "postgres")
        run(*owner, programs / "initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-N")
        settings = f"-h '' -k {folder} -c jit=off -c max_parallel_workers_per_gather=0"
        run(*owner, programs / "pg_ctl", "-D", "data", "-l", "log", "-o", settings, "start")

        def execute(script: str) -> str:
            Path("script").write_text(script)
            quiet = ["-XqAt", "-v", "ON_ERROR_STOP=1"]
            return run("psql", "-h", folder, "-U", "postgres", *quiet, "-f", "script").stdout

        try:
            for rows, path in tables.items():
                duckdb.read_parquet(str(path)).write_csv("rows.csv", header=False)
                columns = ", ".join(f"{name} float8" for name in NAMES)
                execute(f"CREATE UNLOGGED TABLE rows_{rows} ({columns})")
                execute(f"\\copy rows_{rows} FROM rows.csv CSV\nVACUUM ANALYZE rows_{rows}")
            yield lambda query: float(execute(query))
        finally:
            run(*owner, programs / "pg_ctl", "-D", "data", "-m", "immediate", "stop")


ENGINES = {"duckdb": duckdb, "postgres": postgres, "spark": spark}


def serve(engine: str, tables: dict[int, Path], pipe: Connection) -> None:
    """Times queries in a process of its own, since a planner cannot be interrupted."""
    with ENGINES[engine](tables) as execute:
        pipe.send("ready")
        while query := pipe.recv():
            start = time.perf_counter()
            pipe.send((execute(query), time.perf_counter() - start))


class Engine:
    def __init__(self, name: str, tables: dict[int, Path]) -> None:
        self.name = name
        self.pipe, other_end = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=serve, args=(name, tables, other_end))
        self.process.start()
        other_end.close()
        self.pipe.recv()

    def time(self, query: str, rows: int, limit: float | None) -> tuple[float, float] | None:
        """The sum of the predictions and the seconds taken, unless the limit ends the engine."""
        data = f"WITH data AS (SELECT * FROM rows_{rows})"
        self.pipe.send(f"{data}\nSELECT SUM(variable) FROM ({query}) AS scored")
        if self.pipe.poll(limit):
            total, seconds = self.pipe.recv()
            return float(total), seconds
        self.process.kill()
        self.process.join()
        return None

    def race(self, ours: str, theirs: str, rows: int) -> tuple[float, float]:
        """Each side's best time as they take turns. A peer that is stopped gets its time so far."""
        our_times: list[float] = []
        their_times: list[float] = []
        while len(our_times) < 9 and sum(our_times + their_times) < REPEAT_SECONDS:
            our_total, seconds = self.time(ours, rows, None) or (0, 0)
            our_times.append(seconds)
            # Killing PostgreSQL's process would leave its server running.
            limit = None if self.name == "postgres" else max(15, PATIENCE * seconds)
            their_total, seconds = self.time(theirs, rows, limit) or (our_total, limit or 0)
            their_times.append(seconds)
            assert abs(their_total - our_total) < 1e-3 * rows, (their_total, our_total)
        return min(our_times), min(their_times)

    def close(self) -> None:
        if self.process.is_alive():
            self.pipe.send("")
        self.process.join()


def main() -> None:
    options = parser(__doc__).parse_args()
    cache = options.cache.resolve() / "sql"
    header = ["engine", "trees × depth", "rows", "treecast s", "orbital s", "ratio (target)"]
    table = Table("SQL, planning included", header)
    for name in ENGINES:
        cases = [case for case in CASES if options.only in f"{name} {case.model}"]
        cases = [case for case in cases if name != "postgres" or case.trees == 1]
        engine = None
        for case in cases:
            ours, theirs = our_query(cache, case, name), orbital_query(cache, case, name)
            engine = engine or Engine(name, {c.rows: parquet(cache, c.rows) for c in cases})
            our_seconds, seconds = engine.race(ours, theirs, case.rows)
            engine = engine if engine.process.is_alive() else None
            more, ratio = "" if engine else "> ", seconds / our_seconds
            target = 1 if case.trees == 1 else 2
            verdict = more + against(ratio, target)
            times = f"{our_seconds:.3f}", f"{more}{seconds:.3f}"
            table.row(name, f"{case.trees} × {case.depth}", f"{case.rows:,}", *times, verdict)
        if engine:
            engine.close()


if __name__ == "__main__":
    main()
