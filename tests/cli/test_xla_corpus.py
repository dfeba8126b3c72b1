"""Runs each bug in corpus/xla on XLA, and works out its right result without the interpreter."""

import json
import math
import re

import numpy as np
import pytest
from ml_dtypes import (
    bfloat16,
    float4_e2m1fn,
    float6_e2m3fn,
    float6_e3m2fn,
    float8_e4m3fn,
    int2,
    uint4,
)
from support.xla_corpus import (
    FOLDER,
    JAXLIB,
    NAMES,
    ROOT,
    failing_releases_in_manual,
    outcome,
    recorded,
)


def block(array, start, size):
    """As dynamic-slice and gather do, it clamps the start."""
    start = min(max(int(start), 0), len(array) - size)
    return array[start : start + size]


def count(start, goes_on, step, bits):
    while goes_on(start):
        start = step(start) % 2**bits
    return start


def written(array, index, value):
    array = array.copy()
    array[index] = value
    return array


def cropped_and_pooled(x):
    """With a gap after each row, the crop takes the first row and its gap."""
    rows = [x[1, 0, 0], -np.inf]
    return np.maximum.accumulate(rows).reshape(2, 1, 1)


def cropped_group_products(kernel, x):
    """The padding drops the first column, and adds one of zeros."""
    shifted = np.pad(x[0, :, 1:], [(0, 0), (0, 1)]).reshape(2, 11, 2)
    return np.einsum("ig,giw->gw", kernel[..., 0], shifted)[None]


def dilated_minimum(x):
    """A window of one element gives it, or in a hole the initial value."""
    result = np.full((21, 4, 2, 23), np.inf)
    result[..., ::2] = x[:, ::3]
    return result


def scattered_to_first_minimum(source, x):
    """In 2x2 windows, after a column of padding. argmin takes the first of equals."""
    result = np.ones_like(x)
    for row, column in np.ndindex(source.shape):
        window = np.s_[2 * row : 2 * row + 2, max(2 * column - 1, 0) : 2 * column + 1]
        result[window][np.unravel_index(x[window].argmin(), x[window].shape)] *= source[row, column]
    return result


def added_at(array, indices, updates):
    array = np.array(array)
    np.add.at(array, indices, updates)
    return array


def dilated(x):
    """With a zero between each two elements."""
    return np.insert(x, range(1, len(x)), 0, axis=0)


def s2(x):
    return x.view(int2).astype(np.int32)


def s2_bytes(x):
    return x.astype(int2).view("V1")


# From the inputs to the outputs.
RIGHT = {
    "abs_of_complex_constant": lambda: [np.abs([0j, 1 + 0j])],
    "abs_of_wrapped_iota": lambda: [np.abs(np.arange(144).astype(np.int8))],
    "abs_of_wrapped_square": lambda x: [np.abs((x.astype(np.int64) ** 2).astype(np.int32))],
    "associative_scan_of_maximum": lambda x, start: [np.maximum(np.maximum.accumulate(x), start)],
    "atan2_of_iota": lambda: [[math.atan2(0, 0), math.atan2(1, 1)]],
    "barrier_in_nested_loop": lambda x, p: [x],
    "batch_group_convolution": lambda kernel, x: [kernel * np.repeat(x.T, 2, axis=0)],
    "bitcast_convert_chain": lambda x: [x.view(np.int32)],
    "bitcast_of_folded_transpose": lambda: [np.array([1, 3, 2, 4], bfloat16).view(np.int32)],
    "branch_in_comparator": lambda x: [x],
    "branch_in_half_used_reduce": lambda x: [x.sum()],
    "branch_in_window_reducer": lambda x: [x],
    "call_in_map": lambda x: [x],
    "call_in_reducer": lambda x: [0],
    "call_in_scatter_branch": lambda index, x, update: [x],
    "cbrt_of_subnormal": lambda x: [np.cbrt(x)],
    "complex_acos_cancels": lambda z: [np.arccos(z)],
    "complex_nan_constant": lambda: [complex(np.nan, -2)],
    "complex_power_overflows": lambda z: [complex(z) ** complex(z)],
    "complex_sine_small_part": lambda z: [np.sin(z)],
    "complex_sinh_of_zero": lambda z: [np.sinh(z)],
    "complex_tanh_of_atanh": lambda z: [z],
    "constant_gather_of_empty_slice": lambda x: [x[0]],
    "convolution_of_padding_alone": lambda kernel, x: [cropped_group_products(kernel, x)],
    "crop_into_window": lambda x: [cropped_and_pooled(x)],
    "cropping_unit_window": lambda x: [x[1:-1]],
    "custom_call_in_map": lambda x: [[math.lgamma(x[0])]],
    "dynamic_constant_in_call": lambda: [[[1 + 1], [2 + 2]]],
    "dynamic_cumulative_sum": lambda x, n: [np.cumsum(x[:, :n], axis=0)],
    "dynamic_map_of_constant": lambda x: [len([7 for _ in x[:1]])],
    "dynamic_outer_product": lambda x, y, n: [x[:n] * y],
    "dynamic_product_loses_size": lambda x, y, m, n: [x[:m, :n] * y],
    "dynamic_update": lambda x, update, n: [written(x, slice(0, n), update[:n])],
    "dynamic_window_in_branch": lambda x, n, p: [(x[: n - 1] + x[1:n]).sum() if p else n],
    "empty_scan": lambda x: [np.cumsum(x), x.sum()],
    "empty_slice_of_concatenate": lambda x, y: [np.concatenate([x, y])[1:1]],
    "f4_maximum_to_integer": lambda x: [[int(float(y)) for y in x.view(float4_e2m1fn)]],
    "f6_constant": lambda: [np.array([1, 2], float6_e3m2fn).view("V1")],
    "f6_folded_total_order": lambda: [np.array([0, -4]) >= 0],
    "f6_overflows_to_zero": lambda x: [x.astype(float6_e2m3fn).view("V1")],
    "f6_sum": lambda x: [x + x],
    "f6_total_order": lambda x, y: [x >= y],
    "f8_overflows_into_sign": lambda x: [x.astype(float8_e4m3fn).view("V1")],
    "folded_convert_to_s4": lambda: [int(-2.0) == -2],
    "folded_leading_zeros": lambda: [32 - (2**32 - 1).bit_length()],
    "folded_map_of_complex_expm1": lambda: [np.expm1(0j)],
    "folded_round_of_f8e3m4": lambda: [np.rint(1.0)],
    "folded_total_order_of_zeros": lambda: [np.signbit(-0.0) > np.signbit(0.0)],
    "folded_u32_convolution": lambda: [np.reshape([0, 0, 3 * 4294967291 % 2**32], (3, 1, 1))],
    "folded_u64_gather": lambda: [[block([1.0, 2.0], 2**64 - 1, 1)]],
    "folded_u64_update": lambda: [written(np.zeros(2, np.uint64), min(2**64 - 4, 1), 1)],
    "full_dynamic_array_in_call": lambda x: [(x + x).sum()],
    "gather_collapses_empty_slice": lambda x, start: [x[start]],
    "gather_of_dynamic_slice": lambda i, x, j: [block(block(x, i, 2), j, 1)[0, 0]],
    "gather_of_gather": lambda i, j, x: [block(block(x, i[0, 0], 13), j[1], 1)],
    "integer_divide_by_power": lambda x, y: [x // x**y],
    "interior_pad_into_unit_window": lambda x: [np.pad(x, [(1, 0), (0, 0)])],
    "large_convert_rounds": lambda x: [np.trunc(x - x.sum())],
    "large_minimum_drops_nan": lambda x: [x.min()],
    "large_shifted_window": lambda x: [np.pad(x, ((1, 0), (0, 0)))[:-1:2]],
    "log_plus_one_inexact": lambda z: [np.log(1 + z.astype(np.clongdouble))],
    "loop_counter_doubles": lambda: [
        0,
        count(1, lambda i: 0 < i < 2**31, lambda i: i + i, 32) - 2**32,
    ],
    "loop_counts_down": lambda x: [count(3, lambda i: i >= 1, lambda i: i - 1, 8), 0.0],
    "loop_empty_inclusive_range": lambda x: [x, count(1, lambda i: i <= 0, lambda i: i + 3, 8)],
    "loop_over_two_dynamic_sizes": lambda x, n: [2 * x[:, :n], 1],
    "loop_step_passes_bound": lambda x: [0.0, count(4, lambda i: i < 8, lambda i: i - 4, 16)],
    "loop_u64_bound": lambda x: [count(1, lambda i: i < 2**64 - 1, lambda i: i - 1, 64), 0.0],
    "loop_u64_counter": lambda: [0, count(0, lambda i: i != 0, lambda i: i - 1, 64)],
    "maximum_of_clamp": lambda x: [max(min(max(x, x), 0), x)],
    "maximum_of_nan_compared": lambda x: [np.maximum(x, 0) >= 0],
    "nan_crosses_feature_groups": lambda x, kernel: [(x[1, 0] * kernel[:, 0, 0]).reshape(3, 1, 1)],
    "negative_zero_becomes_iota": lambda x: [x * [math.copysign(math.inf, -0.0), 1]],
    "nested_dynamic_slice": lambda i, j, x: [block(block(x, i, 2), j, 1)],
    "pred_times_nan": lambda p, x: [x * np.float32(p)],
    "reduce_of_f32_and_f16": lambda x, y: [x.sum(), y.sum()],
    "reduce_of_u2_and_s32": lambda x: [x.max(), x.sum()],
    # Any value would do, but not a crash. XLA's compiled code gives the dividend.
    "remainder_by_constant_zero": lambda: [0],
    "replica_id_in_map": lambda x: [np.zeros_like(x)],
    "reshape_of_transpose": lambda x: [x.T.reshape(2, 2, 1)],
    "reverse_of_map": lambda x: [x[::-1]],
    "rng_of_u8": lambda: [3],
    "s2_batch_group_convolution": lambda x, kernel: [
        s2_bytes(s2(x) * s2(kernel)[..., :1]).reshape(1, 2, 1)
    ],
    "s2_batched_scatter": lambda x, at, updates: [s2_bytes(s2(x) + s2(updates)[:, None])],
    "s2_gather_from_four": lambda x, at: [x[s2(at)]],
    "s2_negative_splat": lambda x: [s2(x) == -1],
    "s2_top_k": lambda x: [[x.argmax()]],
    "s4_dot_into_s32": lambda x: [x @ x],
    "scatter_into_dynamic_slice": lambda start, x, index, update: [block(x, start, 2)],
    "scatter_into_one_operand_twice": lambda index, update, x: [x, [1.0]],
    "scatter_with_s8_index": lambda update, x, i: [written(x, i, 0)],
    "select_and_scatter_tie": lambda source, x: [scattered_to_first_minimum(source, x)],
    "slice_of_dynamic_array": lambda x, n: [len(x[:n][:2])],
    "sort_of_s32_and_u2": lambda keys, values: [np.sort(keys), values[keys.argsort()]],
    "sum_of_complex_splat": lambda: [complex(2, -np.inf) + complex(2, -np.inf)],
    "top_k_truncates": lambda x, y: [(x.view(bfloat16) + y.view(bfloat16)).view("V2"), [0]],
    "total_order_of_transpose": lambda x: [np.less_equal(x.T, [[1, 2], [3, 4]])],
    "u2_sort": lambda x: [np.sort(x.view(np.uint8)).view("V1")],
    "u4_mulhi": lambda x: [np.array(int(x.view(uint4)) ** 2 >> 4, uint4).view("V1")],
    "u4_sum_does_not_wrap": lambda x: [2 * int(x.view(uint4)) % 16],
    "unsigned_constant_gather": lambda x: [block(x, 255, 1)],
    "unsigned_constant_start": lambda x: [block(x, 148, 1)],
    "update_with_s8_start": lambda x, update: [written(x, slice(0, 1), update)],
    "window_with_base_dilation": lambda x: [dilated_minimum(x)],
    # These need several devices.
    "all_reduce_on_reordered_mesh": lambda x: [x + x],
    "all_reduce_over_axis_of_one": lambda x: [-x],
    "constant_in_partly_manual_region": lambda x: [written(x, [7, 15], 0)],
    "dot_on_reordered_mesh": lambda matrix, vector: [matrix @ vector],
    "empty_grouped_convolution": lambda x, kernel: [np.einsum("biw,oiw->bow", x, kernel)],
    "gather_on_reordered_mesh": lambda x, at: [x[tuple(np.minimum(at, [1, 4]).T)][None]],
    "gather_with_sharded_index": lambda x, at: [[x[tuple(at)]]],
    "gather_with_uneven_indices": lambda table, at: [table[at[..., 0]]],
    "region_on_reordered_mesh": lambda x: [np.tile([1, 2, 3], 3)],
    "reshard_between_axis_orders": lambda x: [x],
    "reshard_over_two_axes": lambda x: [x],
    "s2_all_gather": lambda x: [x],
    "scatter_of_sharded_updates": lambda x, at: [[[0]]],
    "scatter_on_reordered_mesh": lambda updates, at: [added_at([1, 2], at, updates[0])],
    "scatter_with_sharded_index": lambda at, update, x: [x],
    "sharded_branches_differ": lambda p, x: [x],
    "sharded_convolution_of_cropped_end": lambda x, kernel: [(x[:-1] * kernel).sum(keepdims=True)],
    "sharded_convolution_reads_skipped": lambda x, kernel: [x[0, 0, 0] * kernel.reshape(1, 2, 1)],
    "sharded_cropping_convolution": lambda x, kernel: [dilated(x)[1:] * kernel],
    "sharded_cropping_pad": lambda x: [x[1:-2]],
    "sharded_cropping_window": lambda x: [[x[1:5].sum(), x[2:].sum()]],
    "sharded_dilated_convolution": lambda x, kernel: [
        [[[np.pad(dilated(x[0, 0]), (1, 2)) @ kernel[0, 0]]]]
    ],
    "sharded_dilated_window": lambda x: [np.minimum(dilated(x)[::3], 0)],
    "sharded_dynamic_slice_gathered": lambda x: [[*x, x[0]]],
    "sharded_dynamic_slice_of_pad": lambda fill: [block([*[fill] * 6, 0], 0, 2)],
    "sharded_interior_pad": lambda x: [[1, 1, *x]],
    "sharded_long_update": lambda x, update: [written(x, slice(0, 3), update)],
    "sharded_minimum_drops_nan": lambda x: [np.minimum(x[0], 0)],
    "sharded_outer_product": lambda x, y, z: [y, np.outer(x, y) + z],
    "sharded_pad_crops_all": lambda x: [np.append(x[2:], 7)],
    "sharded_pad_too_short": lambda x, y: [np.pad(x, (2, 0)) + y],
    "sharded_reshape_drops_dimension": lambda x: [x.reshape(2, 49)],
    "sharded_reshape_over_two_axes": lambda x: [x.reshape(6, 1).astype(np.float32)],
    "sharded_reshape_recurses": lambda x: [x.reshape(4, 2, 1)],
    "sharded_slice_of_last": lambda x: [x[3:4:3]],
    "sharded_slice_of_padding": lambda x: [np.pad(x, (0, 3), constant_values=7)[4:5]],
    # The values are whole, so no random bits can round them.
    "sharded_stochastic_convert": lambda x, bits: [x.T],
    "sharded_strided_slice": lambda x: [x[1:2:3]],
    "sharded_update_not_clamped": lambda x: [written(x, max(-1, 0), 1)],
    "sharded_variadic_scatter": lambda update, x, at: [x, x],
    "sharded_wide_window": lambda x: [[[x[0, :5].max()], [0.0], [0.0]]],
    "sharded_window_has_no_holes": lambda x, mask: [dilated(x) & mask],
    "sharded_window_of_empty_array": lambda x: [np.pad(x, (1, 0))],
    "variadic_scatter_into_shards": lambda x, y, at, update: [
        added_at(z, at, update) for z in (x, y)
    ],
}


def test_each_reproducer_has_a_right_value_and_an_outcome_on_each_jaxlib_of_ci():
    assert set(NAMES) == set(RIGHT) == set(recorded())
    pins = "".join((ROOT / f"tests/requirements{end}.txt").read_text() for end in ("", "-newest"))
    versions = set(re.findall(r"jaxlib==(\S+)", pins))
    assert len(versions) == 2
    for name, outcomes in recorded().items():
        assert all(outcomes.get(version) for version in versions), name
        assert any(" in " in seen for seen in outcomes.values()), f"{name} never fails"


def test_the_manual_says_on_which_versions_each_fails():
    fails_on = failing_releases_in_manual()
    on_gpu = {file.stem for file in (ROOT / "corpus" / "xla_gpu").glob("*.hlo")}
    assert set(fails_on) - on_gpu == set(NAMES)
    for name, outcomes in recorded().items():
        listed = fails_on[name].split(";")[0].split(", ")
        for version, seen in outcomes.items():
            assert (listed == ["all"] or version in listed) == (" in " in seen), (name, version)


# These get no script in jax.lax, mostly because JAX cannot emit them. The last does on 0.10.2.
BEYOND_JAX = """
    branch_in_comparator branch_in_window_reducer call_in_map call_in_reducer call_in_scatter_branch
    complex_nan_constant complex_sine_small_part complex_tanh_of_atanh
    constant_in_partly_manual_region convolution_of_padding_alone dot_on_reordered_mesh
    dynamic_update folded_map_of_complex_expm1 gather_on_reordered_mesh integer_divide_by_power
    nan_crosses_feature_groups reverse_of_map scatter_into_one_operand_twice
    scatter_on_reordered_mesh select_and_scatter_tie sharded_variadic_scatter slice_of_dynamic_array
    all_reduce_on_reordered_mesh all_reduce_over_axis_of_one constant_gather_of_empty_slice
    custom_call_in_map dynamic_product_loses_size f6_folded_total_order gather_collapses_empty_slice
    loop_over_two_dynamic_sizes variadic_scatter_into_shards dynamic_window_in_branch
    full_dynamic_array_in_call sharded_stochastic_convert dynamic_cumulative_sum
    folded_total_order_of_zeros region_on_reordered_mesh s2_gather_from_four complex_acos_cancels
    complex_sinh_of_zero associative_scan_of_maximum dynamic_constant_in_call replica_id_in_map
    dynamic_outer_product empty_scan f6_total_order total_order_of_transpose abs_of_complex_constant
    dynamic_map_of_constant scatter_of_sharded_updates folded_convert_to_s4
""".split()  # noqa: SIM905

# XLA reads stray memory on these, so a run may differ from each one that was recorded.
UNSTEADY = ("barrier_in_nested_loop", "s2_all_gather", "sharded_reshape_drops_dimension")

# Blame takes seconds for each case, so an older jaxlib gets a sample.
IS_NEWEST = f"jaxlib=={JAXLIB}\n" in (ROOT / "tests" / "requirements-newest.txt").read_text()


@pytest.mark.parametrize("name", NAMES if IS_NEWEST else NAMES[::5])
def test_xla_does_what_is_recorded_and_a_script_shows_it(name, tmp_path):
    outcomes = recorded()[name]
    if JAXLIB not in outcomes:
        pytest.skip(f"tests/support/xla_corpus.py has not recorded jaxlib {JAXLIB}")
    seen = outcome(name, f"--out={tmp_path}")
    assert seen in outcomes[JAXLIB].split(" or ") or (name in UNSTEADY and seen == "agrees")
    # An outcome that varies comes of stray memory, which a script may not meet.
    if " in " not in seen or " or " in outcomes[JAXLIB] or name in UNSTEADY:
        return
    (folder,) = tmp_path.glob("*/")
    record = json.loads((folder / "finding.json").read_text())
    report = (folder / "report.md").read_text()
    assert (folder / "repro.py").exists() and "It resembles" in report
    allowed = (ROOT / "docs" / "xla-bugs.md").read_text().partition("\n## Differences that")[2]
    like = re.search(r"It resembles (`\w+`)", report)[1]
    assert ("XLA may allow that" in report) == (f"\n| {like} |" in allowed)
    assert record["script"] == "repro_jax.py" or name in BEYOND_JAX
    if record["script"] != "repro.py":
        script = (folder / record["script"]).read_text()
        assert report.split("\n\n", 1)[1].startswith(f"```python\n{script}```")
        assert re.sub(r'""".*"""', "", script, flags=re.DOTALL).count("\n") <= 40
    assert bool(record["stack"]) == (record["kind"] == "crash")


@pytest.mark.parametrize("name", RIGHT)
def test_the_interpreter_gives_the_right_value(hlofuzz, tmp_path, name):
    inputs = FOLDER / f"{name}.inputs.npz"
    flags = ["--inputs", inputs] if inputs.exists() else []
    hlofuzz("run", FOLDER / f"{name}.hlo", "--output=out.npz", *flags)
    right = RIGHT[name](*(np.load(inputs).values() if flags else []))
    for ours, theirs in zip(np.load(tmp_path / "out.npz").values(), right, strict=True):
        assert ours.shape == np.shape(theirs)
        if ours.dtype.kind in "fc":
            for part in (np.real, np.imag):
                rtol = 4 * np.finfo(ours.dtype).eps
                np.testing.assert_allclose(part(ours), part(theirs), rtol=rtol)
        else:
            assert ours.tolist() == np.asarray(theirs).tolist()
