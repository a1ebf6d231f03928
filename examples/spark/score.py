"""Trains on a sample of a partitioned Parquet table, and scores all of it in Spark.

Usage: python score.py [PATH_TO_TREECAST]. It needs pyspark and Java, and works in a scratch folder.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

ROWS = 1_000_000
TRIPS = f"""
SELECT *, IF(km * IF(weather = 'snow', 3, 1) + ABS(hour - 8) + 9 * RAND(4) > 40, 'late', 'on time')
  AS arrival
FROM (
  SELECT
    id,
    ARRAY('north', 'south', 'east', 'west')[CAST(id % 4 AS INT)] AS region,
    ARRAY('dry', 'rain', 'snow')[CAST(3 * RAND(1) AS INT)] AS weather,
    IF(id % 50 = 0, NULL, ROUND(40 * RAND(2), 1)) AS km,
    CAST(24 * RAND(3) AS INT) AS hour
  FROM RANGE({ROWS})
)
"""


def treecast(*arguments: object) -> str:
    program = sys.argv[1] if len(sys.argv) > 1 else "treecast"
    command = [program, *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def score(spark: SparkSession, folder: Path) -> None:
    spark.sql(TRIPS).write.partitionBy("region").parquet(str(folder / "trips"))
    trips = spark.read.parquet(str(folder / "trips"))
    trips.createTempView("trips")

    # Only the sample leaves Spark.
    in_sample = "id % 199 = 0"
    trips.where(in_sample).coalesce(1).write.csv(str(folder / "sample"), header=True)
    sample, model, query = next(folder.glob("sample/*.csv")), folder / "m.json", folder / "m.sql"
    learning = ["--target", "arrival", "--ignore", "id", "--model", "boost", "--trees", 10]
    source = ["-o", query, "--dialect", "spark", "--table", "trips", "--proba"]
    treecast("train", sample, *learning, "--learning-rate", 0.5, "-o", model, *source)

    spark.sql(query.read_text()).write.partitionBy("region").parquet(str(folder / "scored"))

    scored = spark.read.parquet(str(folder / "scored"))
    rows, right = scored.selectExpr("COUNT(*)", "COUNT_IF(prediction = arrival)").collect()[0]
    print(f"Spark scored {rows:,} rows, and {right / rows:.1%} of its predictions were right.")
    in_spark = {f"{row.id},{row.prediction}" for row in scored.where(in_sample).collect()}
    in_treecast = set(treecast("predict", model, sample, "--keep", "id").splitlines()[1:])
    if rows != ROWS or in_spark != in_treecast:
        sys.exit("Spark and `treecast predict` disagree")
    print(f"On the {len(in_spark):,} sampled rows, it agrees with `treecast predict`.")


if __name__ == "__main__":
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost")
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.getOrCreate() as session, tempfile.TemporaryDirectory() as scratch:
        score(session, Path(scratch))
