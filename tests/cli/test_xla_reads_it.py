import re
from pathlib import Path

import pytest
from jaxlib import _hlo

SEEDS = sorted((Path(__file__).parents[2] / "corpus" / "parser").glob("*.hlo"))
COMPLEX_NAN = r"c(64|128)\[.* constant\(.*nan"


def through_xla(text):
    options = _hlo.HloPrintOptions()
    options.print_large_constants = "{...}" not in text
    return _hlo.hlo_module_from_text(text).to_string(options)


def test_xla_parses_a_thousand_generated_modules(hlofuzz, tmp_path):
    hlofuzz("gen", "--count=1000", "--out=.")
    files = sorted(tmp_path.glob("*.hlo"))
    assert len(files) == 1000
    printed = {}
    for file in files:
        try:
            printed[file] = through_xla(file.read_text())
        except RuntimeError as error:
            # No one jaxlib has all ops: old ones lack fma, and new ones domain.
            assert re.search(r"Unknown opcode: (fma|exp2|log2|scan|domain)\b", str(error)), file
    assert len(printed) > 850
    # What XLA makes of a module computes the same. But jaxlib 0.10.2 loses the other part of a
    # complex constant that has a NaN, as in corpus/xla/complex_nan_constant.hlo.
    comparable = [(f, text) for f, text in printed.items() if not re.search(COMPLEX_NAN, text)]
    for file, text in comparable[:100]:
        (tmp_path / "xla.txt").write_text(text)
        inputs = ["--inputs", file.with_suffix(".inputs.npz")]
        assert hlofuzz("run", "xla.txt", *inputs).stdout == hlofuzz("run", file, *inputs).stdout


def test_xla_parses_what_each_pass_makes(hlofuzz):
    assert SEEDS
    for line in hlofuzz("opt", "--list-passes").stdout.splitlines():
        for seed in SEEDS:
            assert "ENTRY" in through_xla(hlofuzz("opt", seed, "--passes", line.split()[0]).stdout)


@pytest.mark.parametrize(
    "instructions",
    [
        "ROOT a = s8[10] constant(1)",
        "ROOT a = f32[2,3] constant(-1.5)",
        "ROOT a = (pred[2], s32[]) constant((true, 2))",
        "ROOT a = pred[2] constant({2, 0})",
        "ROOT a = s32[2,2] constant({{1 2} {,3, 4,}})",
        "a: = s8[] constant(3)\nROOT b = s8[] negate(a:,)",
        "t = after-all()\nROOT u = after-all(t, t)",
        "t = after-all()\na = replica-id()\nROOT b = add-dependency(a, t)",
        "a = s8[2,3] parameter(0)\nn = get-dimension-size(a), dimensions={0}\n"
        "ROOT b = set-dimension-size(a, n), dimensions={1}",
    ],
)
def test_loose_forms_mean_what_they_mean_to_xla(hlofuzz, module, instructions):
    file = module(instructions)
    theirs = through_xla("HloModule module\n" + file.read_text())
    assert through_xla(hlofuzz("fmt", file).stdout) == theirs
    # A constant can keep its text, so compare the values too.
    ours = hlofuzz("run", file, status=(0, 3)).stdout
    file.write_text(theirs)
    assert hlofuzz("run", file, status=(0, 3)).stdout == ours
