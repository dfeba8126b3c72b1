"""What goes wrong around the code under test is never put down to it."""

import json
import os
import subprocess
import sys

import pytest

XLA = ["--target=xla", "--python", sys.executable]
SUBTRACT = "x = s32[9] parameter(0)\ny = s32[9] parameter(1)\nr = subtract(x, y)"


def rewriter(tmp_path, source):
    (tmp_path / "rewriter.py").write_text(f"import sys, time\ntext = sys.stdin.read()\n{source}")
    return ["--target=rewriter", f"--rewriter={sys.executable} -S rewriter.py"]


@pytest.mark.parametrize("command", ["check", "fuzz"])
@pytest.mark.parametrize("error", ["TypeError", "AttributeError"])
def test_a_jaxlib_that_cannot_be_driven_ends_the_command(
    hlofuzz, module, tmp_path, plant_in_jaxlib, command, error
):
    plant_in_jaxlib({"parameter": error})
    args = [module(SUBTRACT), "--reduce"] if command == "check" else ["--runs=100000"]
    message = hlofuzz(command, *args, *XLA, status=2).stderr
    assert "cannot drive jaxlib" in message and error in message
    assert not list(tmp_path.glob("findings/*/finding.json"))


@pytest.mark.parametrize(
    ("message", "verdict"),
    [
        ("INTERNAL: Seen floating point types of different precisions", "finding"),
        ("INTERNAL: failed to legalize operation", "finding"),
        ("INTERNAL: this op is not implemented or not supported", "finding"),
        ("INVALID_ARGUMENT: the algorithm gave a wrong shape", "finding"),
        ("INVALID_ARGUMENT: Unsupported dot precision algorithm: 5", "unjudged"),
        ("INVALID_ARGUMENT: Algorithm not supported by this emitter", "unjudged"),
        ("UNIMPLEMENTED: no such kernel", "unjudged"),
        ("RESOURCE_EXHAUSTED: out of memory", "unjudged"),
    ],
)
def test_only_a_status_code_or_a_known_limit_says_that_jaxlib_lacks_something(
    hlofuzz, module, plant_in_jaxlib, message, verdict
):
    plant_in_jaxlib({"compiler": message})
    done = hlofuzz("check", module(SUBTRACT), *XLA, "--json", status=(1, 3))
    assert json.loads(done.stdout)["files"][0]["verdict"] == verdict


def test_a_call_of_our_own_that_fails_is_no_fault_of_xla(hlofuzz, module, plant_in_jaxlib):
    plant_in_jaxlib({"options": "ValueError"})
    assert "cannot drive" in hlofuzz("check", module(SUBTRACT), *XLA, status=2).stderr


def test_an_input_that_jaxlib_cannot_hold_does_not_end_the_command(hlofuzz, module):
    # jaxlib 0.10.2 compiles this, and has no arrays of that type.
    file = module("x = f6e3m2fn[0] parameter(0)\ny = s32[2] parameter(1)")
    done = hlofuzz("check", file, *XLA, status=(0, 3))
    assert "agrees" in done.stdout or "lacks something" in done.stderr


def test_an_exception_in_import_is_a_finding(hlofuzz, module, plant_in_jaxlib):
    plant_in_jaxlib({"subtract": "IndexError"})
    assert "error in import" in hlofuzz("check", module(SUBTRACT), *XLA, status=1).stdout


def test_a_process_that_the_kernel_kills_has_not_crashed(hlofuzz, module, plant_in_jaxlib):
    plant_in_jaxlib({"subtract": "SIGKILL"})
    assert "signal 9" in hlofuzz("check", module(SUBTRACT), *XLA, status=3).stderr


def test_an_abort_for_memory_is_a_crash_only_without_a_limit_of_the_user(shell, module, tmp_path):
    module(SUBTRACT)
    (tmp_path / "greedy.sh").write_text(
        'grep -q subtract "$1" || exec cat "$1"\necho std::bad_alloc >&2; kill -ABRT $$'
    )
    check = "hlofuzz check m.hlo --target=rewriter --rewriter='sh greedy.sh'"
    assert "out of memory" in shell(f"ulimit -v 1000000; {check}", status=3)
    assert "crash in rewriter" in shell(check, status=1)


def test_work_on_a_starved_machine_is_no_hang(hlofuzz, module, tmp_path):
    flags = rewriter(tmp_path, "while time.process_time() < 0.5: pass\nprint(text)")
    core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    rivals = [subprocess.Popen([*core, "sh", "-c", "while :; do :; done"]) for _ in range(5)]
    try:
        check = [*core, hlofuzz.path, "check", module(SUBTRACT), *flags, "--timeout=1500ms"]
        done = subprocess.run(check, cwd=tmp_path, capture_output=True, text=True)
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_larger_module_gets_more_time(hlofuzz, module, tmp_path):
    source = "time.sleep(1.5 * ('not(' in text))\nprint(text)"
    flags = [*rewriter(tmp_path, source), "--timeout=500ms"]
    chain = "".join(f"v{i + 1} = not(v{i})\n" for i in range(4000))
    assert "agrees" in hlofuzz("check", module(f"v0 = s32[] parameter(0)\n{chain}"), *flags).stdout
    small = module("r = not(s32[] constant(1))")
    assert "hang" in hlofuzz("check", small, *flags, status=1).stdout


@pytest.mark.parametrize("command", ["opt", "check"])
def test_running_out_of_memory_is_no_crash(shell, tmp_path, command):
    callees = ["f0 { p = s32[] parameter(0)  r = negate(p) }"] + [
        f"f{i + 1} {{ p = s32[] parameter(0)\n"
        f"a = call(p), to_apply=f{i}\nb = call(a), to_apply=f{i} }}"
        for i in range(20)
    ]
    (tmp_path / "m.hlo").write_text("\n".join(callees[:-1]) + "\nENTRY " + callees[-1])
    said = shell(f"ulimit -v 300000; hlofuzz {command} m.hlo --passes=call-inliner", status=3)
    assert "out of memory" in said and "crash" not in said


def test_two_errors_of_a_rewriter_are_two_causes(hlofuzz, tmp_path):
    source = (
        "if len(text) > 200: raise ValueError('bad shape') if len(text) % 2 else KeyError('layout')"
        "\nprint(text)"
    )
    flags = ["--seed=1", "--runs=20", "--size=3", "--no-reduce", "--json"]
    done = hlofuzz("fuzz", *rewriter(tmp_path, source), *flags, status=1)
    first, second = sorted(finding["cause"] for finding in json.loads(done.stdout)["findings"])
    assert "KeyError" in first and "ValueError: bad shape" in second
