"""The ranking can be rebuilt from the detector's own suspects."""

from random import Random

import numpy as np
import pytest

from cellsift.repair.ranking import choose


@pytest.mark.neural
def test_networks_fitted_to_a_few_tables_choose_their_repairs_well():
    from training.business import business_table
    from training.repair.examples import examples_from
    from training.repair.fitting import fit_caution, fit_ranker
    from training.repair.trials import trials

    tables = [business_table(seed, 200) for seed in range(4)]
    examples = examples_from(trials(tables, Random(0), rounds=1))
    ranker = fit_ranker(examples, epochs=30)
    choice = choose(ranker, examples.features, examples.cell)
    assert examples.is_truth[choice.candidate].sum() > 0.85 * examples.is_truth.sum()
    shifts = fit_caution(examples, ranker, epochs=30).run(choice.inputs)[:, -1]
    assert np.mean(shifts[~examples.is_wrong]) < np.mean(shifts[examples.is_wrong])
