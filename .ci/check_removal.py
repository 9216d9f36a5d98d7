"""Show that the tests notice a missing check: run each check's tests with its `find` emptied."""

import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import pytest

from cellsift.checks.running import all_checks


class Removal:
    def __init__(self) -> None:
        self.noticed: set[str] = set()

    @pytest.fixture(autouse=True)
    def without_its_check(
        self, request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch
    ) -> Iterator[None]:
        name = _check_of(request.path)
        if name not in all_checks() or name in self.noticed:
            pytest.skip("nothing left to show")
        monkeypatch.setattr(import_module(f"cellsift.checks.{name}"), "find", lambda profile: [])
        monkeypatch.setitem(all_checks(), name, lambda profile: [])
        yield

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" and report.failed:
            self.noticed.add(_check_of(Path(report.fspath)))


def _check_of(test_file: Path) -> str:
    return test_file.stem.removeprefix("test_")


if __name__ == "__main__":
    removal = Removal()
    pytest.main(["tests/checks", "-p", "no:terminal", "-p", "no:cacheprovider"], [removal])
    if unnoticed := sorted(all_checks().keys() - removal.noticed):
        sys.exit(f"No test in tests/checks/test_NAME.py fails without: {', '.join(unnoticed)}")
    print(f"Removing any one of the {len(all_checks())} checks fails a test.")
