from cellsift.checks.habit import Habit


def test_a_firmer_habit_is_stronger_evidence():
    habit = Habit(0.9, 0.05)
    assert habit.strength(9, 1) < 0.5 < habit.strength(99, 1) < habit.strength(9999, 1) < 0.9
    assert habit.strength(900, 100) < 0.5 < habit.strength(990, 10)


def test_an_unbroken_habit_is_as_strong_as_its_first_exception():
    assert Habit().strength(200, 0) == Habit().strength(200, 1)


def test_a_plain_fault_is_wrong_in_a_third_of_a_column_but_not_in_all_of_it():
    habit = Habit(0.95, 0.6)
    assert habit.strength(0, 300) < 0.5 < habit.strength(200, 100)
