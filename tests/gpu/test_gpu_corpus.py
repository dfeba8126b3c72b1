"""Runs each bug in corpus/xla_gpu in emulation, and works out its right result in NumPy."""

import csv
import json
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from ml_dtypes import (
    bfloat16,
    float4_e2m1fn,
    float6_e2m3fn,
    float8_e4m3fn,
    float8_e5m2,
    int4,
    uint2,
)
from support.xla_corpus import ROOT, failing_releases_in_manual

FOLDER = ROOT / "corpus" / "xla_gpu"
ROWS = csv.DictReader((FOLDER / "outcomes.tsv").read_text().splitlines(), delimiter="\t")
OUTCOMES = {row["case"]: row for row in ROWS}


def rounded(x):
    return x.astype(bfloat16).astype(np.float32)


def widened(x, dtype):
    return x.view(dtype).astype(np.float32)


def written(values, index, value):
    array = np.array(values, np.int32)
    array[index] = value
    return array


def windows_times(x, kernel):
    windows = np.lib.stride_tricks.sliding_window_view(x, kernel.shape[2], axis=2)
    return np.einsum("biwk,oik->bow", windows, kernel)


def times_row_maximum(x):
    return x * x.max(axis=-1, keepdims=True)


def plus_row_sum(x):
    return x + x.sum(axis=-1, keepdims=True)


def cropped_groups(x, kernel):
    """The padding drops the second of two positions."""
    x, kernel = (widened(array, float8_e5m2) for array in (x, kernel))
    return (x[:, :, :1] * kernel[0, 0].reshape(2, 1, 1)).astype(float8_e5m2)


# From the inputs to the outputs.
RIGHT = {
    "all_reduce_of_xor": lambda x: [x[0] ^ x[1]],
    "bf16_algorithm_rounds_product": lambda x, y: [rounded(x) * rounded(y)],
    "constant_reducer_in_triton": lambda x: [x * np.float32(0 + 2)],
    "convolution_convert_rounds": lambda x, kernel: [windows_times(x, kernel).astype(np.int8)],
    "convolution_in_map": lambda x: [x * np.float32(1 + 2 + 3 + 4)],
    "deterministic_scatter_subtracts": lambda x, at, updates: [
        x - np.bincount(at, updates, 2).astype(x.dtype)
    ],
    "dot_times_infinity": lambda x: [x @ x * np.float32(np.inf)],
    "dynamic_broadcast": lambda n, x: [np.repeat(x[:n, None], 2, axis=1)],
    "dynamic_slice_of_pad": lambda x, n: [np.pad(x[:n], (1, 2), constant_values=7)[1:4]],
    "dynamic_update_writes_padding": lambda x, update, n: [np.append(update[:n], x[n:])[None]],
    "f16_dot_rounds_products": lambda x: [x.T.astype(np.float32) @ x.astype(np.float32)],
    "f4_dot": lambda x, y: [widened(x, float4_e2m1fn) @ widened(y, float4_e2m1fn)],
    "f4_dot_of_vectors": lambda x: [(widened(x, float4_e2m1fn) ** 2).sum().astype(float4_e2m1fn)],
    "f6_convert": lambda x: [widened(x, float6_e2m3fn)],
    "f6_pairs_misread": lambda x: [widened(x, float6_e2m3fn).sum()],
    "f8_convolution_in_loop_emitter": lambda x, kernel: [cropped_groups(x, kernel)],
    "f8_saturates_in_triton": lambda x: [(x - x.sum()).astype(float8_e4m3fn).view(np.uint8)],
    "f8_sum_of_splat": lambda: [np.zeros(512, np.float32).sum()],
    "f8_to_f64_in_triton": lambda x, y: [widened(x, float8_e5m2) @ y.T],
    # Two bits of exponent reach 3.75 with this mantissa, so nothing changes.
    "fnuz_reduce_precision": lambda x: [x.view(np.uint8)],
    "infinity_saturates_in_triton": lambda x: [
        np.einsum("ik,kj", widened(x, float8_e5m2), widened(x, float8_e5m2)).astype(float8_e5m2)
    ],
    "int8_dot_counted_twice": lambda x: [x.T.astype(np.int32) @ x],
    "int8_dot_in_eight_bits": lambda x: [x.astype(np.int32) @ x.T],
    "loop_in_comparator": lambda x: [np.array(sorted(x, key=lambda n: str(n)[0]))],
    "reduce_of_s32_and_u2": lambda x, y: [
        x.sum(dtype=np.int32),
        widened(y, uint2).max().astype(uint2),
    ],
    "reduce_of_s4_and_f32": lambda x, y: [np.zeros((), int4), np.float32(0)],
    "reverse_in_triton": lambda x: [(x - x.sum(axis=1, keepdims=True)).ravel()[::-1]],
    "reversed_batch_group_convolution": lambda x, kernel: [x.reshape(1, 1, 2) * kernel],
    "s2_map": lambda x: [x.astype(np.int8)],
    "s4_cropping_pad": lambda x, _: [x[1:2].view(int4)],
    "s4_in_triton_softmax": lambda x: [times_row_maximum(x.view(int4).astype(np.float64))],
    "s4_odd_rows_in_triton": lambda x: [plus_row_sum(widened(x, int4))],
    "s4_slice_of_pred": lambda x: [x[1:2].astype(np.int8).astype(int4)],
    "s4_splat": lambda: [np.full(2, -2, int4)],
    "s4_stable_sort": lambda x: [np.sort(widened(x, int4)).astype(int4)],
    "s4_upper_halves_in_triton": lambda x: [plus_row_sum(widened(x, int4))],
    "s4_variadic_scatter": lambda x, y, at: [
        x + x[at],
        (widened(y, int4) + widened(y, int4)[at]).astype(int4),
    ],
    "s8_convolution_saturates": lambda kernel, x: [
        np.einsum("gwi,giw->g", kernel, x.reshape(2, 2, 2), dtype=np.int8).reshape(1, 2, 1)
    ],
    "scan_before_transpose": lambda x, carry: [(x[0] + carry).T],
    "scan_transposes_carry": lambda x, carry: [x, carry.transpose(2, 0, 1).transpose(2, 0, 1)],
    "scatter_in_map": lambda i: [written([1, 2], i, 10)[1] + np.int32(4)],
    "scatter_into_constant": lambda x: [np.zeros(1, np.int32)],
    "scatter_of_u2_and_s32": lambda at, narrow, wide, updates: [narrow.view(np.uint8), wide],
    "sorted_complex_scatter": lambda x, update: [x + np.array([576 * update, 0], x.dtype)],
    "stable_sort_of_equals": lambda x: [x],
    "static_slice_of_dynamic_array": lambda x, n: [x[:n][:1]],
    # The first index is out of range, so its update is skipped.
    "u64_scatter_offset": lambda x, updates: [np.array([updates[1], x[1]])],
    "variadic_scatter_of_reverse": lambda flags, values, at: [flags, values[::-1]],
    "x9_algorithm": lambda x: [x @ x],
}


def test_each_case_has_a_right_value_an_outcome_and_a_row_in_the_manual():
    names = {file.stem for file in FOLDER.glob("*.hlo")}
    assert names == set(RIGHT) == set(OUTCOMES)
    fails_on = failing_releases_in_manual()
    for name, outcomes in OUTCOMES.items():
        failing = [release for release, seen in outcomes.items() if " in " in seen]
        assert fails_on[name] == ", ".join(failing), name


# A case takes seconds, and one command for all of them would come near the runner's time limit.
@pytest.mark.parametrize("half", [0, 1])
def test_xla_does_what_is_recorded(hlofuzz, half):
    names = sorted(OUTCOMES)[half::2]
    flags = ["--saved-inputs", "--target=xla", "--gpu=h100", f"--python={sys.executable}", "--json"]
    done = hlofuzz("check", *(FOLDER / f"{name}.hlo" for name in names), *flags, status=1)
    answer = json.loads(done.stdout)
    findings = answer["findings"]
    seen = {Path(x["file"]).stem: x["verdict"] for x in answer["files"]}
    seen |= {Path(x["file"]).stem: f"{x['kind']} in {x['blame']}" for x in findings}
    assert seen == {name: OUTCOMES[name][version("jaxlib")] for name in names}
    # Without a GPU, a script shows only what goes wrong in the compiler.
    assert all(x["script"] for x in findings if x["kind"] != "wrong-result")


@pytest.mark.parametrize("name", RIGHT)
def test_the_interpreter_gives_the_right_value(hlofuzz, tmp_path, name):
    inputs = FOLDER / f"{name}.inputs.npz"
    hlofuzz(
        "run",
        FOLDER / f"{name}.hlo",
        "--output=out.npz",
        *(["--inputs", inputs] if inputs.exists() else []),
    )
    right = RIGHT[name](*(np.load(inputs).values() if inputs.exists() else []))
    for ours, theirs in zip(np.load(tmp_path / "out.npz").values(), right, strict=True):
        assert ours.view(theirs.dtype).tolist() == theirs.tolist()
