import numpy as np

from cellsift.labelling.stability import StabilityWatch


def observed(sizes):
    watch = StabilityWatch()
    return [watch.observe(np.arange(size), rows) for rows, size in enumerate(sizes)]


def test_five_steady_rows_settle_and_a_jump_unsettles():
    seen = observed([100, 100, 101, 100, 102, 100, 130])
    assert [one.settled for one in seen] == [False] * 5 + [True, False]
    assert (seen[-1].added, seen[-1].removed, seen[-1].steady_rows) == (30, 0, 0)


def test_small_moves_that_add_up_never_settle():
    assert not any(one.settled for one in observed(range(100, 120)))


def test_the_same_count_of_other_cells_is_a_change():
    watch = StabilityWatch()
    watch.observe(np.arange(50), 0)
    after = watch.observe(np.arange(10, 60), 9)
    assert (after.added, after.removed, after.settled) == (10, 10, False)


def test_labels_from_an_earlier_run_do_not_count_as_steady():
    assert StabilityWatch().observe(np.arange(5), 20).steady_rows == 0


def test_recalling_an_earlier_run_stops_at_its_last_jump():
    watch = StabilityWatch()
    earlier = map(np.arange, [100, 101, 60, 100])
    assert watch.recall(np.arange(100), 20, earlier).steady_rows == 2
    assert watch.observe(np.arange(100), 23).settled
