"""The CUDA targets. No test here uses a GPU: cuda runs on a stand-in for the driver."""

import json
import os
import re
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LOOPS = ROOT / "corpus" / "parser" / "loops.hlo"
NEGATE = "x = s32[9] parameter(0)\nr = negate(x)"


@pytest.fixture
def calls(hlofuzz, monkeypatch, tmp_path):
    """Puts the stand-in in the driver's place, and gives the calls that it has had."""
    monkeypatch.setenv("LD_LIBRARY_PATH", str(hlofuzz.path.parent / "stand_in"))
    monkeypatch.setenv("STAND_IN_LOG", str(tmp_path / "calls"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return lambda: [line.split() for line in (tmp_path / "calls").read_text().splitlines()]


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.1)
    return False


def test_the_binary_needs_only_the_libraries_of_its_language(hlofuzz):
    listing = subprocess.check_output(["readelf", "--dynamic", hlofuzz.path], text=True)
    needed = re.findall(r"Shared library: \[(.*?)[.-]", listing)
    assert set(needed) - {"ld"} == {"libc", "libm", "libstdc++", "libgcc_s"}


@pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="there is a GPU")
def test_without_a_driver_the_message_points_to_cuda_host(hlofuzz):
    assert "--target=cuda-host" in hlofuzz("fuzz", "--target=cuda", status=2).stderr


def test_a_missing_host_compiler_is_bad_usage(hlofuzz):
    done = hlofuzz("check", LOOPS, "--target=cuda-host", "--host-compiler=no-such-cc", status=2)
    assert "no-such-cc" in done.stderr


def test_a_flag_prints_the_kernels_and_their_program(hlofuzz):
    text = hlofuzz("opt", LOOPS, "--print-kernels").stdout
    assert "__global__" in text and ": loop {" in text


def test_a_fusion_that_would_take_exponential_time_is_taken_apart(hlofuzz, module):
    rounds = [
        f"r{i} = reverse(x{i}), dimensions={{0}}\nx{i + 1} = add(x{i}, r{i})" for i in range(30)
    ]
    file = module("\n".join(["x0 = s32[8] parameter(0)", *rounds]))
    hlofuzz("check", file, "--target=cuda-host", "--passes=fusion")


def test_what_would_outlast_the_timeout_is_no_hang(hlofuzz, module):
    file = module(
        "x = s32[256,256] parameter(0)\n"
        "r = dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={0}"
    )
    assert (
        "--timeout" in hlofuzz("run", file, "--target=cuda-host", "--timeout=1s", status=3).stderr
    )


def test_a_long_fft_agrees(hlofuzz, module):
    file = module(
        "x = c64[32768] parameter(0)\nr = c64[32768] fft(x), fft_type=FFT, fft_length={32768}"
    )
    assert "agrees" in hlofuzz("check", file, "--target=cuda-host").stdout


def test_a_long_sort_is_priced_for_the_one_thread_that_runs_it(hlofuzz, calls, module):
    def top(shape, status):
        file = module(f"x = f32[{shape}] parameter(0)\nr = topk(x), k=1, largest=true")
        return hlofuzz("check", file, "--target=cuda", "--timeout=5s", status=status)

    assert "agrees" in top("1024,1024", 0).stdout
    assert "longer than --timeout" in top("1048576", 3).stderr


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
def test_a_compiler_that_is_cut_short_leaves_nothing_behind(hlofuzz, tmp_path, ending):
    temporaries = tmp_path / "tmp"
    temporaries.mkdir()
    compiler = tmp_path / "compiler"
    # Like Clang, it has a file in $TMPDIR while it runs. It never finishes a batch.
    compiler.write_text(
        '#!/bin/sh\nfor source; do :; done\n[ "$(grep -cs __global__ "$source")" -gt 5 ] &&\n'
        f'touch "$TMPDIR/kernels-$$.o" {tmp_path}/started && sleep 600\nexec clang++-19 "$@"\n'
    )
    compiler.chmod(0o755)
    flags = ["--target=cuda-host", f"--host-compiler={compiler}", "--jobs=1", "--time=3s"]
    with subprocess.Popen(
        [hlofuzz.path, "fuzz", *flags], cwd=tmp_path, env=os.environ | {"TMPDIR": str(temporaries)}
    ) as campaign:
        assert eventually((tmp_path / "started").exists)
        if ending:
            campaign.send_signal(ending)
    assert eventually(lambda: not any(temporaries.iterdir()))


@pytest.mark.parametrize("version", ["128", "129", "130"])
def test_nvrtc_caches_nothing_on_disk(hlofuzz, calls, module, monkeypatch, version):
    monkeypatch.setenv("STAND_IN_NVRTC", version)
    hlofuzz("check", module(NEGATE), "--target=cuda")
    names = {name for _, name in calls()}
    assert "nvrtcCompileProgram" in names and "cached" not in names


def test_an_old_card_gets_an_nvrtc_that_knows_it(hlofuzz, calls, module, monkeypatch, tmp_path):
    monkeypatch.setenv("STAND_IN_CARD", "70")
    # It is the stand-in under either name, so its version is the setting's.
    for name in ("libcuda.so.1", "libnvrtc.so.12"):
        (tmp_path / name).symlink_to(hlofuzz.path.parent / "stand_in" / "libcuda.so.1")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    done = hlofuzz("check", module(NEGATE), "--target=cuda", status=2)
    assert "cannot compile for sm_70, only for sm_75" in done.stderr
    monkeypatch.setenv("STAND_IN_NVRTC", "129")
    assert "agrees" in hlofuzz("check", module(NEGATE), "--target=cuda").stdout


def test_batches_change_no_verdict(hlofuzz):
    def digest(*flags):
        done = hlofuzz("fuzz", "--target=cuda-host", "--seed=3", "--runs=12", "--json", *flags)
        return [json.loads(done.stdout)[key] for key in ("cases", "decided", "passes")]

    assert digest("--batch=1", "--jobs=2") == digest("--batch=5", "--jobs=1")


def test_a_campaign_compiles_in_batches_and_pools_memory(hlofuzz, calls):
    done = hlofuzz("fuzz", "--target=cuda", "--seed=1", "--runs=128", "--jobs=1", "--json")
    # Only the case itself, and never the backend, may be the reason for no verdict.
    for reason in json.loads(done.stdout)["unjudged_reasons"]:
        assert reason.startswith(("the result has no elements", "the ranges of all elements"))
    counts = Counter(name for _, name in calls())
    # There are four batches and the probe. A few cases also run in a second form, which logs
    # library calls or narrows the ranges, and which is compiled alone.
    assert 5 <= counts["nvrtcCompileProgram"] <= 12
    assert counts["cuMemAlloc_v2"] == 2
    assert counts["cuLaunchKernel"] == counts["cuCtxSynchronize"] > 128


def test_after_a_fault_the_campaign_goes_on_in_a_fresh_process(
    hlofuzz, calls, monkeypatch, tmp_path
):
    monkeypatch.setenv("STAND_IN_FAULT", "negate")
    flags = ["--seed=1", "--runs=30", "--size=10", "--jobs=1", "--passes=none", "--json"]
    summary = json.loads(hlofuzz("fuzz", "--target=cuda", *flags, status=1).stdout)
    (finding,) = summary["findings"]
    assert summary["cases"] == 30 and 0 < finding["count"] < 15
    assert (finding["kind"], finding["confirmed"]) == ("crash", True)
    assert "CUDA_ERROR_ILLEGAL_ADDRESS" in finding["detail"]
    assert "void negate" in (tmp_path / finding["path"] / "kernels.cu").read_text()
    hlofuzz("replay", "findings", status=1)
    monkeypatch.delenv("STAND_IN_FAULT")
    hlofuzz("replay", "findings")


@pytest.mark.parametrize(
    ("failure", "status", "words"),
    [
        ("cuInit:100", 2, "CUDA_ERROR_NO_DEVICE"),
        ("cuDeviceGet:101", 2, "error 101"),
        ("cuDevicePrimaryCtxRetain:2", 2, "CUDA_ERROR_OUT_OF_MEMORY"),
        ("cuCtxSetCurrent:201", 2, "CUDA_ERROR_INVALID_CONTEXT"),
        ("cuDeviceGetAttribute:1", 2, "CUDA_ERROR_INVALID_VALUE"),
        ("nvrtcCompileProgram:6", 2, "error: as asked"),
        ("cuModuleLoadData:200", 2, "CUDA_ERROR_INVALID_IMAGE"),
        ("nvrtcCompileProgram:6", 1, "error: as asked"),
        ("nvrtcGetCUBIN:4", 1, "NVRTC_ERROR"),
        ("cuModuleLoadData:200", 1, "CUDA_ERROR_INVALID_IMAGE"),
        ("cuModuleGetFunction:500", 1, "error 500"),
        ("cuMemAlloc_v2:2", 3, "CUDA_ERROR_OUT_OF_MEMORY"),
        ("cuMemsetD8_v2:1", 1, "CUDA_ERROR_INVALID_VALUE"),
        ("cuMemcpyHtoD_v2:1", 1, "CUDA_ERROR_INVALID_VALUE"),
        ("cuMemcpyDtoH_v2:1", 1, "CUDA_ERROR_INVALID_VALUE"),
        ("cuLaunchKernel:701", 3, "error 701"),
    ],
)
def test_each_call_is_checked(hlofuzz, calls, module, monkeypatch, failure, status, words):
    monkeypatch.setenv("STAND_IN_FAIL", failure)
    if status != 2:
        monkeypatch.setenv("STAND_IN_FAIL_AFTER", "void negate")
    done = hlofuzz("check", module(NEGATE), "--target=cuda", status=status)
    assert failure.split(":")[0] in done.stdout + done.stderr
    assert words in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("report", "status"),
    [
        ("ERROR SUMMARY: 0 errors", 0),
        ("Invalid __global__ write", 1),
        ("Error: Device not supported", 1),
    ],
)
def test_the_script_for_gpu_machines(hlofuzz, calls, tmp_path, report, status):
    sanitizer = tmp_path / "compute-sanitizer"
    sanitizer.write_text(
        f'#!/bin/sh\necho "========= {report}"\n'
        'while [ "${1#--}" != "$1" ]; do shift; done\nexec "$@"\n'
    )
    sanitizer.chmod(0o755)
    # The stand-in makes no PTX. tests/gpu_exec/ptx_backend_test.cc has the comparison itself.
    binary = tmp_path / "hlofuzz"
    binary.write_text(f'#!/bin/bash\nexec {hlofuzz.path} "${{@/=cuda-compare/=cuda}}"\n')
    binary.chmod(0o755)
    done = subprocess.run(
        [ROOT / "scripts" / "gpu-check.sh", binary, tmp_path / "out", "--seed=1", "--runs=4"],
        env=os.environ | {"PATH": f"{tmp_path}:/usr/bin:/bin"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "campaign: passed" in done.stdout and "interpreter: passed" in done.stdout
