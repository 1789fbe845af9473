"""The half of check_dialects.py that needs sqlglot and pyspark. Reads a request as JSON, and prints the reply."""

import json
import sys
import tempfile

import sqlglot
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

Rows = list[list[str | None]]
COLUMNS = {"id": "BIGINT", "region": "STRING", "quantity": "INT", "price": "DECIMAL(18,2)", "rate": "DECIMAL(5,4)",
           "day": "DATE", "sold": "TIMESTAMP"}


def faults_of_syntax(statements: list[str], dialect: str) -> list[str]:
    faults = []
    for sql in statements:
        try:
            sqlglot.parse_one(sql, read=dialect)
        except sqlglot.errors.SqlglotError as error:
            faults.append(f"{dialect}: {sql}\n{error}")
    return faults


def answer(spark: SparkSession, sql: str) -> Rows | None:
    try:
        return [[None if value is None else str(value) for value in row] for row in spark.sql(sql).collect()]
    except PySparkException:
        return None


def answers_in_each_mode(statements: list[str], rows: Rows) -> dict[str, list[Rows | None]]:
    with tempfile.TemporaryDirectory() as warehouse:
        settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.sql.shuffle.partitions": "1",
                    "spark.driver.bindAddress": "127.0.0.1", "spark.sql.warehouse.dir": warehouse}
        spark = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
        spark.sql("SET TIME ZONE 'UTC'")
        table = spark.createDataFrame(rows, ", ".join(f"{name} STRING" for name in COLUMNS))
        table.selectExpr(*(f"CAST({name} AS {kind}) {name}" for name, kind in COLUMNS.items())).write.saveAsTable("t")
        answers = {}
        for is_ansi in ("true", "false"):
            spark.conf.set("spark.sql.ansi.enabled", is_ansi)
            answers[f"Spark {spark.version}, ANSI mode {is_ansi}"] = [answer(spark, sql) for sql in statements]
        return answers


request = json.load(sys.stdin)
if "parse" in request:
    print(json.dumps(faults_of_syntax(request["parse"], request["dialect"])))
else:
    print(json.dumps(answers_in_each_mode(request["run"], request["rows"])))
