import pytest

pytestmark = pytest.mark.neural


def test_the_harness_resumes_and_rewrites_its_page(dirty, clean, tmp_path, capsys):
    from benchmarks.accuracy.pairs import Pair
    from benchmarks.experiments.grid import BUDGETS, Run
    from benchmarks.experiments.page import rewrite
    from benchmarks.experiments.results import Results
    from benchmarks.experiments.runner import run_plan
    from benchmarks.experiments.summary import Summary

    pairs = [Pair("small", dirty, clean)]
    for seeds in (1, 2):
        runs = [Run(variant, seeds, BUDGETS[:1]) for variant in ("jced", "ed2")]
        results = Results(tmp_path / "scores.csv")
        run_plan(runs, pairs, results, tmp_path, raha=tmp_path / "not needed")
        assert capsys.readouterr().err.count("on small, seed") == 2

    page = tmp_path / "page.md"
    page.write_text("kept\n<!-- table: budgets -->\nstale\n<!-- end -->\n")
    rewrite(page, Summary(results, ["small"], rate_rows=None))
    mean = sum(results.load("jced", "small", seed)[5].f1 for seed in range(2)) / 2
    assert page.read_text().startswith("kept\n")
    assert f"| jced | {mean:.3f} | - |" in page.read_text()
    assert "stale" not in page.read_text()
