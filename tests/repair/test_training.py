"""The ranking can be rebuilt from the detector's own suspects."""

from random import Random

import pytest

from cellsift.repair.ranking import chances, likeliest


@pytest.mark.neural
def test_a_ranker_fitted_to_a_few_tables_chooses_their_repairs_well():
    from training.business import business_table
    from training.repair.examples import examples_from
    from training.repair.fitting import fit_ranker
    from training.repair.trials import trials

    examples = examples_from(trials([business_table(seed, 200) for seed in range(4)], Random(0)))
    found = chances(fit_ranker(examples, epochs=30), examples.features, examples.cell)
    assert examples.is_truth[likeliest(found, examples.cell)].sum() > 0.85 * examples.is_truth.sum()
