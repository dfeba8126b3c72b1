"""XLA:GPU in emulation. These need JAX's CUDA plugin, and no GPU."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

PYTHON = f"--python={sys.executable}"
H100 = ["--target=xla", "--gpu=h100", PYTHON]
EMULATED = "a real GPU (it was emulated)"

SUM = "sum { a = f32[] parameter(0)  b = f32[] parameter(1)  r = add(a, b) }\n"
TRANSPOSE = "x = s32[96,80] parameter(0)\nr = s32[80,96] transpose(x), dimensions={1,0}"
TWO_KERNELS = f"{TRANSPOSE}\nb = s32[80,96] opt-barrier(r)\nc = popcnt(b)"


@pytest.fixture
def plant(monkeypatch):
    def plant(**faults):
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "planting"))
        monkeypatch.setenv("PLANTED_IN_GPU", json.dumps(faults))

    return plant


@pytest.fixture
def agrees(hlofuzz, plant, tmp_path):
    """Checks modules, each with its options. Gives the verdicts, and the PTX with the thunks."""

    def check(cases, *flags):
        plant(keep=str(tmp_path / "kept"))
        for index, (text, options) in enumerate(cases):
            attributes = ",".join(
                f'hlofuzz_xla_gpu_{name}="{value}"' for name, value in options.items()
            )
            header = f"HloModule m, frontend_attributes={{{attributes}}}\n"
            (tmp_path / f"{index}.hlo").write_text(header + text)
        files = [f"{index}.hlo" for index in range(len(cases))]
        verdicts = json.loads(hlofuzz("check", *files, PYTHON, "--json", *flags).stdout)["files"]
        for verdict in verdicts:
            assert verdict["verdict"] == "agrees"
            assert EMULATED in verdict["dropped"]
            assert not [name for name in verdict["dropped"] if name.startswith("option")]
        kept = tmp_path / "kept"
        return verdicts, kept.read_text() if kept.exists() else ""

    return check


def dot(operands, result, after="", lhs_contracts=1, rhs_contracts=0):
    return f"""ENTRY e {{
      x = {operands}[128,128] parameter(0)
      y = {operands}[128,128] parameter(1)
      d = {result}[128,128] dot(x, y), lhs_contracting_dims={{{lhs_contracts}}},
          rhs_contracting_dims={{{rhs_contracts}}}{after}
    }}"""


def tiles(m, n, k, stages, tma="false"):
    return {
        "override_triton_config": f"block_m:{m},block_n:{n},block_k:{k},num_warps:4,"
        f"num_stages:{stages},split_k:1,num_ctas:1,is_tma_allowed:{tma}"
    }


@pytest.mark.parametrize(
    ("gpu", "instructions"),
    [
        ("a100", ["mma.sync", "ldmatrix", "cp.async.cg"]),
        ("h100", ["wgmma.mma_async", "cp.async.bulk.tensor", "mbarrier.try_wait"]),
        ("b200", ["tcgen05.mma", "tcgen05.ld", "cp.async.bulk.tensor"]),
    ],
)
def test_the_tensor_cores_of_each_gpu_multiply(agrees, gpu, instructions):
    cases = [
        (dot("bf16", "f32"), tiles(64, 64, 32, 3)),
        (dot("s8", "s32", rhs_contracts=1), tiles(64, 32, 32, 2)),
        (dot("f16", "f32", lhs_contracts=0, rhs_contracts=1), tiles(128, 64, 64, 3, tma="true")),
        (dot("f32", "f32", ", algorithm=dot_tf32_tf32_f32", 0), tiles(128, 32, 16, 2)),
    ]
    _, ptx = agrees(cases, "--target=xla", f"--gpu={gpu}")
    assert [name for name in instructions if name not in ptx] == []


def bias_and_relu(value, shape, dim):
    element = shape.split("[")[0]
    return f"""
      b = {element}[{shape.split("[")[1][:-1].split(",")[dim]}] parameter(2)
      bs = {shape} broadcast(b), dimensions={{{dim}}}
      zs = {shape} broadcast({element}[] constant(0)), dimensions={{}}
      r = maximum(add({value}, bs), zs)"""


NO_TRITON = {"enable_triton_gemm": "false"}
LIBRARY_CALLS = [
    (dot("f32", "f32", bias_and_relu("d", "f32[128,128]", 1)), NO_TRITON),
    (dot("f8e4m3fn", "f32"), NO_TRITON),
    (dot("c64", "c64"), {}),
    (
        """ENTRY e { x = f32[2,8,8,8] parameter(0)  k = f32[3,3,4,8] parameter(1)
        c = f32[2,6,6,8] convolution(x, k), window={size=3x3}, dim_labels=b01f_01io->b01f,
            feature_group_count=2"""
        + bias_and_relu("c", "f32[2,6,6,8]", 3)
        + "}",
        {},
    ),
    (
        """ENTRY e { x = f32[2,8,8,4] parameter(0)  k = f32[2,4,4,6] parameter(1)
        c = f32[2,2,4,6] convolution(x, k), window={size=4x4 rhs_dilate=2x2},
            dim_labels=f01b_i01o->01bf }""",
        {},
    ),
    (
        """ENTRY e { x = f32[2,8,8,4] parameter(0)  k = f32[3,3,6,4] parameter(1)
        r = f32[3,3,6,4] reverse(k), dimensions={0,1}
        c = f32[2,17,17,6] convolution(x, r), window={size=3x3 lhs_dilate=2x2 pad=2_2x2_2},
            dim_labels=b01f_01oi->b01f }""",
        {},
    ),
    (
        """more { a = s32[] parameter(0)  b = s32[] parameter(1)  c = s32[] parameter(2)
                  d = s32[] parameter(3)  r = compare(a, b), direction=GT }
        ENTRY e { x = s32[70000] parameter(0)  y = s32[70000] parameter(1)
        r = sort(x, y), dimensions={0}, to_apply=more, is_stable=true }""",
        {},
    ),
    (
        """less { a = f32[] parameter(0)  b = f32[] parameter(1)
                  r = compare(a, b), direction=LT, type=TOTALORDER }
        ENTRY e { x = f32[70000] parameter(0)
        r = sort(negate(x)), dimensions={0}, to_apply=less }""",
        {},
    ),
    ("ENTRY e { x = f32[4,2048] parameter(0)  r = topk(x), k=8, largest=true }", {}),
    ("ENTRY e { x = c64[16] parameter(0)  r = c64[16] fft(x), fft_type=FFT, fft_length={16} }", {}),
    (
        """ENTRY e { a = f32[2,2] constant({{4, 0}, {1, 2}})  b = f32[2,3] parameter(0)
        r = triangular-solve(a, b), left_side=true, lower=true, transpose_a=TRANSPOSE }""",
        {},
    ),
]


def test_library_calls_are_computed_by_their_meaning(agrees):
    verdicts, _ = agrees(LIBRARY_CALLS, "--target=xla", "--gpu=h100")
    assert all("NVIDIA's libraries" in verdict["dropped"] for verdict in verdicts)
    verdicts, _ = agrees(LIBRARY_CALLS, "--target=xla-passes", "--gpu=h100")
    assert all("code generation" in verdict["dropped"] for verdict in verdicts)


INPUT_GRADIENT = """ENTRY e { x = bf16[2,5,5,4] parameter(0)
    k = reverse(bf16[3,3,4,4] parameter(1)), dimensions={0,1}
    r = bf16[2,5,5,4] convolution(x, k), window={size=3x3 pad=1_1x1_1}, dim_labels=b01f_01oi->b01f
}"""


@pytest.mark.parametrize("target", ["xla", "xla-passes"])
def test_the_gradient_of_a_convolution_goes_to_cudnn_and_not_to_an_emitter(agrees, hlofuzz, target):
    flags = [f"--target={target}", "--gpu=h100"]
    verdicts, _ = agrees([(INPUT_GRADIENT, {}), (f"ENTRY e {{ {TRANSPOSE} }}", {})], *flags)
    assert ["cuDNN fusions" in verdict["dropped"] for verdict in verdicts] == [True, False]
    fused = "--xla-flags=--xla_gpu_experimental_enable_conv_fusion=true"
    assert "cuDNN" in hlofuzz("check", "0.hlo", PYTHON, *flags, fused, status=3).stderr


STACKING_LOOP = """
    goes_on { s = (s32[], s4[9,70], f32[9,70]) parameter(0)  i = get-tuple-element(s), index=0
              r = compare(i, s32[] constant(9)), direction=LT }
    trip { s = (s32[], s4[9,70], f32[9,70]) parameter(0)  i = get-tuple-element(s), index=0
           x = get-tuple-element(s), index=1  y = get-tuple-element(s), index=2
           zero = s32[] constant(0)
           row = dynamic-slice(x, i, zero), dynamic_slice_sizes={1,70}
           wide = f32[1,70] opt-barrier(f32[1,70] convert(row))
           r = tuple(add(i, s32[] constant(1)), x, dynamic-update-slice(y, wide, i, zero)) }
    up { a = f32[9,70] parameter(0)  r = sine(a) }
    down { a = f32[9,70] parameter(0)  r = reverse(a), dimensions={0} }
    ENTRY e { x = s4[9,70] parameter(0)  y = f32[9,70] parameter(1)  p = pred[] parameter(2)
              loop = while(tuple(s32[] constant(0), x, y)), condition=goes_on, body=trip
              z = get-tuple-element(loop), index=2
              r = conditional(p, z, z), true_computation=up, false_computation=down }"""
RESHARDING = (
    SUM
    + """
    ENTRY e { x = f32[8,64] parameter(0), sharding={devices=[2,2]<=[4]}
              r = reduce(x, f32[] constant(0)), dimensions={1}, to_apply=sum
              v = reverse(x), dimensions={0}, sharding={devices=[2,2]<=[4]}
              w = negate(v), sharding={devices=[4,1]<=[4]}
              t = tuple(r, w), sharding={{replicated}, {devices=[4,1]<=[4]}} }"""
)


def test_loops_branches_and_collectives_run_as_thunks(agrees):
    verdicts, plans = agrees([(STACKING_LOOP, {}), (RESHARDING, {})], "--target=xla", "--gpu=a100")
    assert verdicts[1]["devices"] == 4
    kinds = ["while", "conditional", "start", "all-reduce", "all-gather", "all-to-all", "permute"]
    assert [kind for kind in kinds if f'"kind": "{kind}"' not in plans] == []


# XLA runs both functions in one kernel, whose two blocks wait for each other in between.
TWO_PHASES = """ENTRY e { x = f32[200] parameter(0)  first = tanh(x)
    tail = slice(first), slice={[50:200]}  r = tuple(first, exponential(tail)) }"""


def test_the_blocks_of_a_cluster_need_their_barrier(agrees, hlofuzz, plant):
    _, ptx = agrees([(TWO_PHASES, {})], "--target=xla", "--gpu=h100")
    assert "barrier.cluster.wait" in ptx
    plant(ptx=[r"barrier\.cluster\.\w+\.aligned;", ""])
    assert "wrong-result" in hlofuzz("check", "0.hlo", *H100, status=1).stdout


def test_a_wrong_kernel_is_named_with_its_emitter_and_kept(hlofuzz, module, plant, tmp_path):
    plant(ptx=[r"popc\.b32", "clz.b32"])
    done = hlofuzz("check", module(TWO_KERNELS), *H100, status=1)
    assert "wrong-result in loop-emitter" in done.stdout
    assert "the kernel %wrapped_popcnt" in done.stdout
    (folder,) = tmp_path.glob("findings/*/")
    ptx = (folder / "kernels.ptx").read_text()
    assert "clz.b32" in ptx and "transpose" not in ptx
    assert "Emulated GPU, not confirmed on hardware: `h100`" in (folder / "report.md").read_text()
    assert json.loads((folder / "finding.json").read_text())["flags"]["gpu"] == "h100"
    if not Path("/dev/nvidiactl").exists():
        shown = subprocess.run(
            [sys.executable, folder / "repro.py"], capture_output=True, text=True
        )
        assert (shown.returncode, "only a GPU can show it" in shown.stdout) == (2, True), (
            shown.stderr
        )
    plant()
    assert "passes now" in hlofuzz("replay", folder).stdout


@pytest.mark.parametrize(
    ("faults", "words"),
    [
        (
            {"ptx": [r"bar\.sync\s+0;", ""]},
            ["in transpose-emitter", "with no barrier between them"],
        ),
        (
            {"ptx": [r"(st\.global\S+\s+\[%rd\d+)\]", r"\1+30720]"]},
            ["writes outside of its buffer"],
        ),
        ({"ptx": [r"(ld\.global\S+\s+%r\d+, \[%rd\d+)\]", r"\1+2]"]}, ["crash in", "misaligned"]),
        (
            {"plan": [r'("outputs": \[\{[^]]*\]\{1,0\}", "allocation": )\d+', r"\g<1>1"]},
            ["wrong-result in thunks"],
        ),
    ],
    ids=["race", "overrun", "misalignment", "buffers"],
)
def test_each_kind_of_fault_is_told_apart(hlofuzz, module, plant, faults, words):
    plant(**faults)
    done = hlofuzz("check", module(TRANSPOSE), *H100, status=1)
    assert [word for word in words if word not in done.stdout] == []


def test_a_stray_read_that_changes_nothing_is_no_finding(hlofuzz, module, plant):
    stray = r"\g<0> { .reg .b32 unused; ld.global.b32 unused, [\1+40000]; }"
    plant(ptx=[r"cvta\.to\.global\.u64\s+(%rd\d+), %rd\d+;", stray])
    assert "agrees" in hlofuzz("check", module(TRANSPOSE), *H100).stdout


def test_an_unknown_instruction_is_counted_by_name(hlofuzz, plant):
    plant(ptx=[r"\bret;", "suld.b.1d.b32 %r1;"])
    done = hlofuzz(
        "fuzz", *H100, "--seed=1", "--runs=4", "--size=5", "--jobs=1", "--json", status=(0, 3)
    )
    assert "the PTX interpreter lacks suld.b.1d.b32" in json.loads(done.stdout)["unjudged_reasons"]


def test_a_campaign_judges_nearly_all_cases(hlofuzz):
    flags = ["--seed=1", "--runs=40", "--size=15", "--jobs=1", "--no-reduce", "--json"]
    summary = json.loads(hlofuzz("fuzz", *H100, *flags, status=(0, 1)).stdout)
    assert summary["unjudged"] <= 4
    assert not [name for name in summary["dropped"] if name.startswith("option")]


def test_a_file_describes_another_gpu(hlofuzz, module, tmp_path):
    (tmp_path / "bad.txtpb").write_text("gpu_device_info { no_such_figure: 1 }")
    file = module(TRANSPOSE)
    done = hlofuzz("check", file, "--target=xla", "--gpu=bad.txtpb", PYTHON, status=2)
    assert "cannot start XLA" in done.stderr
    # As Notepad saves it.
    text = (Path(__file__).parent / "l4.txtpb").read_text().replace("\n", "\r\n")
    (tmp_path / "l4.txtpb").write_text("\ufeff" + text)
    assert "agrees" in hlofuzz("check", file, "--target=xla", "--gpu=l4.txtpb", PYTHON).stdout


def test_doctor_finds_the_plugin_and_nvrtc(hlofuzz):
    found = json.loads(hlofuzz("doctor", PYTHON, "--json").stdout)
    assert "emulated h100" in found["gpu"]["detail"]
    assert found["gpu"]["works"] and found["targets"]["cuda-ptx"]["works"]


def test_a_coarse_iota_may_keep_excess_precision(agrees):
    iota = """ENTRY e { x = f8e4m3fn[] parameter(0)  i = f8e4m3fn[40] iota(), iota_dimension=0
              r = f32[40] dot(i, x) }"""
    agrees([(iota, {})], "--target=xla", "--gpu=h100")


def test_one_hunt_has_rounds_on_the_cpu_and_on_the_gpu(hlofuzz, tmp_path):
    # A resumed hunt begins its next round, so each of these runs is on another track.
    for runs in (2, 4, 8):
        flags = ["--seed=1", "--size=4", "--devices=1", "--reduce-time=1s", f"--runs={runs}"]
        done = hlofuzz("hunt", "--also-gpu=h100", PYTHON, "--json", *flags, status=(0, 1))
    assert 0 < json.loads(done.stdout)["dropped"][EMULATED] <= 4
    (learnt,) = tmp_path.glob("findings/*.learnt/learnt.json")
    tracks = json.loads(learnt.read_text())["tracks"]
    assert sorted(tracks) == ["xla", "xla-gpu", "xla-passes"]
    assert all(track["signals"] for track in tracks.values())
