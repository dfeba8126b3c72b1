"""Each refusal that names a way out: the way out works."""

import sys

import jax
import numpy as np
import pytest
from support.jax_programs import XLA, dump

SIZED = "x = f32[4] parameter(0)\nn = s32[] parameter(1)\n"
HALVED = "d = f32[<=4] set-dimension-size(x, s32[] constant(2)), dimensions={0}\n"
CONVOLVED = (
    "x = f32[1,1,2] parameter(0)\n"
    "r = f32[1,1,1] convolution(x, x), window={size=2}, dim_labels=bf0_oi0->bf0"
)
# What is refused, the advice, and the module once that is followed.
CASES = {
    "an unknown op": (
        "x = f32[2] parameter(0)\ns = f32[2] shuffle(x), dimensions={0}\nr = negate(s)",
        "make its result a parameter",
        "x = f32[2] parameter(0)\ns = f32[2] parameter(1)\nr = negate(s)",
    ),
    "an unknown custom-call": (
        'x = f32[2] parameter(0)\ns = f32[2] custom-call(x), custom_call_target="f"\nr = negate(s)',
        "make its result a parameter",
        "x = f32[2] parameter(0)\ns = f32[2] parameter(1)\nr = negate(s)",
    ),
    "a callback": (
        's = f32[2] custom-call(), custom_call_target="xla_ffi_python_cpu_callback"\nr = negate(s)',
        "make its result a parameter",
        "s = f32[2] parameter(0)\nr = negate(s)",
    ),
    "an opaque value": (
        "o = opaque[] parameter(0)\nx = f32[2] parameter(1)\nr = negate(x)",
        "run a part of the module that does without them",
        "x = f32[2] parameter(0)\nr = negate(x)",
    ),
    "a size that varies": (
        SIZED + HALVED + "r = f32[4] negate(d)",
        "write the dimension that varies as <=N",
        SIZED + HALVED + "r = f32[<=4] negate(d)",
    ),
    "a dynamic parameter": (
        "d = f32[<=4] parameter(0)\nr = negate(d)",
        "join them with set-dimension-size",
        SIZED + "d = f32[<=4] set-dimension-size(x, n), dimensions={0}\nr = negate(d)",
    ),
    "a tiled bitcast": (
        "x = f32[3,5]{1,0:T(2,4)} parameter(0)\nr = f32[15] bitcast(x)",
        "use a dump from before layout assignment",
        "x = f32[3,5] parameter(0)\nr = f32[15] reshape(x)",
    ),
    "a convolution for cuDNN": (
        CONVOLVED + ", convolution_kind=dgrad",
        "use a dump from before conv-kind-assignment",
        CONVOLVED,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_an_edit_that_is_advised_lets_xla_be_judged(hlofuzz, module, name):
    refused, advice, mended = CASES[name]
    assert advice in hlofuzz("check", module(refused), *XLA, status=3).stderr
    hlofuzz("check", module(mended), *XLA)


def test_a_dump_of_jax_with_large_constants_runs(hlofuzz, tmp_path):
    source = "jax.jit(lambda x: x + np.arange(50.0) ** 2)(np.ones(50))"
    dump(tmp_path / "plain", source)
    advice = hlofuzz("run", "plain", status=3).stderr.split("XLA_FLAGS=")[1].strip()
    dump(tmp_path / "again", source, advice)
    hlofuzz("run", "again")


def exported(folder, function, sizes, platforms=("cpu",)):
    shape = jax.ShapeDtypeStruct(sizes, np.float32)
    program = jax.export.export(jax.jit(function), platforms=platforms)(shape)
    (folder / "f.bin").write_bytes(program.serialize())
    return ["check", "f.bin", *XLA]


# jaxlib converts the first to HLO, and not the second.
@pytest.mark.parametrize("function", [jax.lax.neg, lambda x: x + 1])
def test_an_export_of_jax_with_fixed_sizes_runs(hlofuzz, tmp_path, function):
    refusal = hlofuzz(*exported(tmp_path, function, jax.export.symbolic_shape("n")), status=(2, 3))
    assert "export the program with fixed sizes" in refusal.stderr
    hlofuzz(*exported(tmp_path, function, (3,)))


def test_an_export_of_jax_for_this_platform_alone_runs(hlofuzz, tmp_path):
    both = exported(tmp_path, jax.numpy.linalg.eigvalsh, (3, 3), ("cpu", "cuda"))
    assert "for this platform alone" in hlofuzz(*both, status=3).stderr
    hlofuzz(*exported(tmp_path, jax.numpy.linalg.eigvalsh, (3, 3)))


def test_stablehlo_from_jaxs_as_text_has_its_constants(hlofuzz, tmp_path):
    program = jax.jit(lambda x: x + np.arange(50.0) ** 2).lower(np.ones(50))
    elided = program.compiler_ir().operation.get_asm(large_elements_limit=8)
    (tmp_path / "m.mlir").write_text(elided)
    assert "lowered.as_text()" in hlofuzz("check", "m.mlir", *XLA, status=2).stderr
    (tmp_path / "m.mlir").write_text(program.as_text())
    hlofuzz("check", "m.mlir", *XLA)


def test_a_tolerance_decides_what_the_ranges_leave_open_on_xla(hlofuzz, module):
    file = module("x = f32[4] constant({1e7, 2e7, 3e7, 4e7})\nr = sine(x)")
    assert "--rtol and --atol" in hlofuzz("check", file, *XLA, status=3).stderr
    hlofuzz("check", file, *XLA, "--rtol=1e-3", "--atol=1e-3")


def test_a_proto_in_text_form_is_to_be_dumped_again_by_jax(hlofuzz, tmp_path):
    (tmp_path / "m.pbtxt").write_text('name: "f"\nentry_computation_name: "main"\n')
    advice = hlofuzz("run", "m.pbtxt", status=2).stderr.split()[-1]
    dump(tmp_path / "again", "jax.jit(jnp.sin)(np.ones(2))", advice)
    hlofuzz("run", "again")


def test_gpu_says_what_it_lacks(hlofuzz, module):
    file = module("r = s32[] constant(1)")
    xla = ["--target=xla", "--python", sys.executable]
    assert "a100, h100, b200" in hlofuzz("check", file, *xla, "--gpu=h200", status=2).stderr
    assert (
        "pip install jax-cuda13-plugin"
        in hlofuzz("check", file, *xla, "--gpu=h100", status=2).stderr
    )
    assert (
        "--target=xla" in hlofuzz("check", file, "--target=interp", "--gpu=h100", status=2).stderr
    )
