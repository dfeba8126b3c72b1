"""A sample of the programs with which JAX tests its own primitives."""

import collections
import random

import jax
import numpy as np
import pytest
from support.jax_programs import XLA, verdicts

MOST_ELEMENTS = 20_000


@pytest.mark.filterwarnings("ignore")
def test_xla_is_judged_on_nearly_all_of_jaxs_primitives(hlofuzz, tmp_path):
    from jax._src.internal_test_util import test_harnesses

    groups = collections.defaultdict(list)
    for harness in test_harnesses.all_harnesses:
        if harness.filter("cpu"):
            groups[harness.group_name].append(harness)
    choose = random.Random(0)
    files = []
    for index, (name, group) in enumerate(sorted(groups.items())):
        harness = choose.choice(group)
        try:
            program = jax.jit(harness.dyn_fun).lower(
                *harness.dyn_args_maker(np.random.RandomState(0))
            )
        except (TypeError, ValueError, NotImplementedError):
            continue
        if (
            0
            < sum(np.prod(leaf.shape) for leaf in jax.tree.leaves(program.out_info))
            <= MOST_ELEMENTS
        ):
            files.append(tmp_path / f"{name}.{'mlir' if index % 2 else 'hlo'}")
            files[-1].write_text(
                program.as_text()
                if index % 2
                else program.compiler_ir("hlo").as_hlo_text(print_large_constants=True)
            )
    entries = verdicts(hlofuzz("check", *files, *XLA, "--json", status=(0, 3)))
    unjudged = [entry for entry in entries if entry["verdict"] != "agrees"]
    assert len(entries) > 100
    assert len(unjudged) <= 0.05 * len(entries), unjudged
