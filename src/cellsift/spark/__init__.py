"""Fit on a Spark DataFrame, label as usual, and get the findings as a Spark DataFrame."""

from cellsift.support.extras import require

for _library in ("pyspark", "pyarrow", "pandas"):
    require(_library, "spark", "Working with Spark")

from cellsift.spark.detector import Detector, scan  # noqa: E402
from cellsift.spark.guard import Guard  # noqa: E402

__all__ = ["Detector", "Guard", "scan"]
