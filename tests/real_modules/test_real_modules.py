"""Checks on real dumps. scripts/conformance.sh says where they are."""

import os
import re
from pathlib import Path

import pytest
from jaxlib import _hlo

CASES = Path(os.environ["HLOFUZZ_CASES"])

# The pass changes how these round, and the ranges of all their results are too wide to judge that.
TOO_DEEP = {
    ("conjugate_gradient.before", "algebraic-simplifier"),
    ("transformer_remat_grad.before", "algebraic-simplifier"),
}


def modules(folder):
    files = sorted((CASES / folder).glob("*.hlo"))
    assert files
    return pytest.mark.parametrize("file", files, ids=[file.stem for file in files])


@modules("jax")
def test_check_agrees(hlofuzz, file):
    inputs = file.with_suffix(".inputs.npz")
    flags = ["--inputs", inputs] if inputs.exists() else []
    assert "agrees" in hlofuzz("check", file, *flags).stdout


def passes_that_keep(hlofuzz, what):
    rows = [line.split() for line in hlofuzz("opt", "--list-passes").stdout.splitlines()]
    return [name for name, keeps, *_ in rows if keeps in what]


@modules("jax")
def test_no_pass_that_may_round_otherwise_leaves_the_range(hlofuzz, file):
    inputs = file.with_suffix(".inputs.npz")
    flags = ["--inputs", inputs] if inputs.exists() else []
    names = passes_that_keep(hlofuzz, ["range"])
    assert "algebraic-simplifier" in names
    for name in names:
        allowed = (0, 3) if (file.stem, name) in TOO_DEEP else 0
        hlofuzz("check", file, f"--passes={name}", *flags, status=allowed)


@modules("models")
def test_xla_parses_the_outcome_of_each_pass(hlofuzz, file):
    for name in passes_that_keep(hlofuzz, ["bits", "range"]):
        assert _hlo.hlo_module_from_text(hlofuzz("opt", file, f"--passes={name}").stdout)


@modules("models")
def test_xla_parses_the_outcome_of_the_standard_pipeline(hlofuzz, file):
    rewritten = hlofuzz("opt", file, "--passes=standard").stdout
    assert rewritten != hlofuzz("opt", file).stdout
    assert "ENTRY" in _hlo.hlo_module_from_text(rewritten).to_string()


@modules("models")
@pytest.mark.parametrize("op", ["reduce", "dot"])
def test_a_model_shrinks_to_one_op(hlofuzz, file, tmp_path, op):
    done = hlofuzz("reduce", file, f"--test=grep -q ' {op}('", "--output=small.hlo")
    size, calls = map(int, re.search(r"(\d+) instructions, .* (\d+) calls", done.stdout).groups())
    assert size <= 10 and calls < 300
    assert f" {op}(" in _hlo.hlo_module_from_text((tmp_path / "small.hlo").read_text()).to_string()
