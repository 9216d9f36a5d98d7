import pytest

from benchmarks.generated.orders import order_chunks
from benchmarks.local_spark import local_spark


@pytest.fixture(scope="session")
def spark():
    settings = {
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.sql.session.timeZone": "America/Denver",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "700",
    }
    with local_spark("local[1]", settings) as session:
        yield session


@pytest.fixture(scope="session")
def dirty():
    """Orders with wrong cells, repeated order ids among them."""
    return next(order_chunks(3000)).dirty


@pytest.fixture(scope="session")
def frame(spark, dirty):
    return spark.createDataFrame(dirty.with_row_index("n").cast({"n": int}).to_arrow())
