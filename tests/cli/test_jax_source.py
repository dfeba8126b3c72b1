"""`opt --print-jax` writes the reproducers in jax.lax, so they must mean what the HLO does."""

import json
import re

import jax
import pytest
from jaxlib import _hlo, xla_client

SUM = "sum { a = s32[] parameter(0)  b = s32[] parameter(1)  r = add(a, b) }\n"
X = "x = s32[4,6] parameter(0)\n"
# What generated cases seldom have in a form that JAX takes.
RARE = [
    X + "i = s32[2,4] parameter(1)\nr = gather(x, i), offset_dims={}, collapsed_slice_dims={1},"
    " operand_batching_dims={0}, start_indices_batching_dims={1}, start_index_map={1},"
    " index_vector_dim=2, slice_sizes={1,1}",
    X + "i = s32[1,4] parameter(1)\nu = s32[4] parameter(2)\nr = scatter(x, i, u),"
    " update_window_dims={}, inserted_window_dims={1}, input_batching_dims={0},"
    " scatter_indices_batching_dims={1}, scatter_dims_to_operand_dims={1}, index_vector_dim=0,"
    " to_apply=sum",
    X + "r = reduce-window(x, s32[] constant(0)), window={size=2x3 stride=1x2 pad=1_0x0_2"
    " rhs_dilate=2x1}, to_apply=sum",
    X + "r = dynamic-slice(x, s32[] constant(-1), s32[] constant(9)), dynamic_slice_sizes={2,2}",
    X + "r = conditional(s32[] constant(-1), x, x), branch_computations={first, last}",
    "x = f32[2,5,4] parameter(0)\nk = f32[2,2,6] parameter(1)\nr = convolution(x, k),"
    " window={size=2 pad=1_0 lhs_dilate=2}, dim_labels=b0f_0io->f0b, feature_group_count=2",
]
BRANCHES = (
    "first { a = s32[4,6] parameter(0)  r = negate(a) }\n"
    "last { a = s32[4,6] parameter(0)  r = not(a) }\n"
)


@pytest.fixture(autouse=True)
def x64():
    with jax.enable_x64(True):
        yield


def function_in(source):
    names = {}
    exec(source.replace('jax.config.update("jax_enable_x64", True)', ""), names)
    return names["f"]


def has_huge_constant_start(text):
    """jaxlib 0.10.2 lowers it as a negative one: see corpus/xla/unsigned_constant_start.hlo."""
    constants = re.findall(r"= u(\d+)\[\] constant\((\d+)\)", text)
    return "dynamic-slice(" in text and any(int(n) >> (int(bits) - 1) for bits, n in constants)


def verdicts_against_jax(hlofuzz, tmp_path, files):
    """Judges what JAX lowers each module's source to, as a compiled form of that module."""
    verdicts = []
    for file in files:
        source = hlofuzz("opt", file, "--print-jax", status=(0, 3)).stdout
        shapes = hlofuzz("fmt", file).stdout.split("ENTRY")[1]
        # jaxlib aborts when it turns an f6 constant into HLO.
        if not source or ") parameter(" in shapes or "float6" in source:
            continue
        if jax.__version__ == "0.10.2" and has_huge_constant_start(shapes):
            continue
        try:
            lowered = jax.jit(function_in(source), keep_unused=True).lower(*parameters_of(shapes))
        except (TypeError, ValueError, RuntimeError, AttributeError):
            # JAX takes fewer types than XLA does. A script like this is never saved.
            continue
        text = exact_text(lowered)
        # JAX 0.12 makes a constant of over a kilobyte one more parameter.
        if len(parameters_of(text.split("ENTRY")[1])) > len(parameters_of(shapes)):
            continue
        (tmp_path / "lowered.hlo").write_text(text)
        done = hlofuzz("check", file, "--against=lowered.hlo", "--json", status=(0, 3))
        verdicts.append(json.loads(done.stdout)["files"][0]["verdict"])
    return verdicts


def parameters_of(entry):
    found = re.findall(r"= (\w+\[[\d,]*\])\S* parameter\((\d+)\)", entry)
    shapes = [xla_client.Shape(text) for text, _ in sorted(found, key=lambda pair: int(pair[1]))]
    return [jax.ShapeDtypeStruct(shape.dimensions(), shape.numpy_dtype()) for shape in shapes]


def exact_text(lowered):
    options = _hlo.HloPrintOptions()
    options.print_large_constants = True
    return lowered.compiler_ir("hlo").get_hlo_module().to_string(options)


def test_generated_modules_keep_their_meaning_in_jax(hlofuzz, tmp_path):
    hlofuzz("gen", "--target=xla-passes", "--seed=5", "--size=6", "--count=250", "--out=cases")
    verdicts = verdicts_against_jax(hlofuzz, tmp_path, sorted(tmp_path.glob("cases/*.hlo")))
    assert verdicts.count("agrees") >= 80


def test_rare_attributes_keep_their_meaning_in_jax(hlofuzz, tmp_path):
    files = [tmp_path / f"{index}.hlo" for index in range(len(RARE))]
    for file, text in zip(files, RARE, strict=True):
        file.write_text(f"{SUM}{BRANCHES}ENTRY e {{\n{text}\n}}")
    assert verdicts_against_jax(hlofuzz, tmp_path, files) == ["agrees"] * len(RARE)


def test_an_op_that_jax_lacks_is_named(hlofuzz, module):
    file = module("x = f32[2] parameter(0)\nr = compare(x, x), direction=LT, type=TOTALORDER")
    assert "no way to say the compare %r" in hlofuzz("opt", file, "--print-jax", status=3).stderr
