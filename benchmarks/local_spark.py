"""Spark on this machine alone, for the benchmarks and the tests."""

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

LOOPBACK = "127.0.0.1"


@contextmanager
def local_spark(master: str = "local[*]", settings: Mapping[str, str] = {}) -> Iterator[Any]:
    """A session that listens on loopback only and leaves no files behind."""
    import pyspark
    from pyspark.sql import SparkSession

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # Separate executors keep their logs under SPARK_HOME, so they get a home of their own.
        home = Path(scratch, "home")
        home.mkdir()
        for part in ("bin", "jars", "python"):
            (home / part).symlink_to(Path(pyspark.__file__).with_name(part))
        environment = {
            "SPARK_HOME": str(home),
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_LOCAL_IP": LOOPBACK,
            "SPARK_LOCAL_HOSTNAME": LOOPBACK,
            "SPARK_LOCAL_DIRS": scratch,
            "PYSPARK_PYTHON": sys.executable,
        }
        quiet = {
            "spark.master": master,
            "spark.driver.host": LOOPBACK,
            "spark.driver.bindAddress": LOOPBACK,
            "spark.master.rest.enabled": "false",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "OFF",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.warehouse.dir": str(Path(scratch, "warehouse")),
        }
        with patch.dict(os.environ, environment):
            spark = SparkSession.builder.config(map=quiet | dict(settings)).getOrCreate()
            try:
                yield spark
            finally:
                spark.stop()


def read_numbered(spark: Any, table: Path, folder: Path) -> Any:
    """A CSV file as a DataFrame of text, with each row's position as `row`."""
    import polars as pl

    numbered = folder / f"{table.parent.name}.parquet"
    rows = pl.scan_csv(table, infer_schema=False).with_row_index("row").cast({"row": pl.Int64})
    rows.sink_parquet(numbered)
    return spark.read.parquet(str(numbered))
