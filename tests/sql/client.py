"""Runs a script from standard input on an engine that is a Python package: `client.py ENGINE`.

Prints each row or error, and goes on. For an engine that cannot be installed, sqlglot parses each
statement instead.
"""

import os
import sys


def duckdb():
    import duckdb

    database = duckdb.connect(config={"threads": 1})
    return lambda statement: database.execute(statement).fetchall()


def clickhouse():
    from chdb import session

    database = session.Session()
    return lambda statement: [[database.query(statement, "TSVRaw").data()]]


def spark():
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost")
    from pyspark.sql import SparkSession

    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.driver.memory": "3g",
        # The cases are short, so the optimising compiler costs more than it saves.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    session = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    return lambda statement: session.sql(statement).collect()


def parser(dialect):
    import sqlglot

    def parse(statement):
        is_query = isinstance(sqlglot.parse_one(statement, dialect=dialect), sqlglot.exp.Query)
        return [["parsed" if is_query else "error: not a query"]]

    return parse


engine = sys.argv[1]
engines = {"duckdb": duckdb, "clickhouse": clickhouse, "spark": spark}
run = engines[engine]() if engine in engines else parser(engine)
for statement in filter(str.strip, sys.stdin.buffer.read().decode().split(";\n")):
    try:
        for row in run(statement):
            print(*row, flush=True)
    except Exception as error:
        print("error:", str(error)[:1000], flush=True)
