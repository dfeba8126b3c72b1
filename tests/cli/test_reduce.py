import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.xla_corpus import with_root

CORPUS = Path(__file__).parents[2] / "corpus"
LOOPS = CORPUS / "parser" / "loops.hlo"


def instructions(file):
    return len(re.findall(r"^\s+(?:ROOT )?\S+ = ", file.read_text(), re.M))


@pytest.fixture
def big(hlofuzz, tmp_path):
    """A generated case that holds a subtraction in its entry."""
    hlofuzz("gen", "--seed=3", "--size=150", "--count=40", "--out=cases")
    files = sorted(tmp_path.glob("cases/*.hlo"))
    return next(file for file in files if " subtract(" in file.read_text().split("ENTRY")[1])


def test_a_pass_that_fails_is_all_that_is_left(planted, big, tmp_path):
    passes = "--passes=cse,planted-uses,dce"
    done = planted("reduce", big, passes, "--output=small.hlo")
    assert instructions(tmp_path / "small.hlo") <= 4
    command = done.stdout.split("repeat: ")[1]
    assert "--passes=planted-uses " in command
    again = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert again.returncode == 1 and "uses: " in again.stdout


@pytest.mark.parametrize(
    "predicate", ["--test=grep -q ' subtract('", "--script=! grep -q ' subtract('"]
)
def test_a_command_gets_the_path_last(hlofuzz, big, tmp_path, monkeypatch, predicate):
    (tmp_path / "a b; $(c)").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "a b; $(c)"))
    hlofuzz("reduce", big, predicate, "--output=small.hlo")
    assert instructions(tmp_path / "small.hlo") == 2
    assert " subtract(" in (tmp_path / "small.hlo").read_text()


def test_jobs_do_not_change_the_result(hlofuzz, big, tmp_path):
    for jobs in (1, 3):
        hlofuzz("reduce", big, "--test=grep -q subtract", "--jobs", jobs, f"--output={jobs}.hlo")
    assert (tmp_path / "1.hlo").read_text() == (tmp_path / "3.hlo").read_text()


@pytest.mark.parametrize("flags", [[], ["--repeat=30"]])
def test_a_failure_of_one_run_in_five_is_reduced(hlofuzz, big, tmp_path, flags):
    (tmp_path / "flaky.sh").write_text(
        'echo >>runs\ngrep -q " subtract(" "$1" || exit 1\n'
        "dice=$(wc -l <runs | md5sum | cut -c1-4)\n[ $((0x$dice % 5)) = 0 ]\n"
    )
    done = hlofuzz("reduce", big, "--test=sh flaky.sh", "--output=small.hlo", *flags)
    assert "each candidate gets up to" in done.stderr
    assert instructions(tmp_path / "small.hlo") <= 3


def test_ctrl_c_leaves_the_best_so_far(hlofuzz, big, tmp_path):
    test = "--test=sleep 0.2; grep -q subtract"
    command = [hlofuzz.path, "reduce", big, test, "--output=small.hlo"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=tmp_path
    ) as process:
        next(line for line in process.stderr if line.endswith(": cut\n"))
        process.send_signal(signal.SIGINT)
        assert "stopped early" in process.communicate(timeout=60)[0]
    assert instructions(tmp_path / "small.hlo") < instructions(big)
    hlofuzz("run", "small.hlo", "--inputs=small.inputs.npz")


def test_the_time_limit_ends_it(hlofuzz, big):
    test = "--test=sleep 0.3; grep -q subtract"
    done = hlofuzz("reduce", big, test, "--repeat=1", "--time=2s", "--output=small.hlo")
    assert "stopped early" in done.stdout


def test_no_input_is_ever_overwritten(hlofuzz, big, tmp_path):
    (tmp_path / "link.hlo").symlink_to(big)
    inputs = big.with_suffix(".inputs.npz")
    before = big.read_bytes(), inputs.read_bytes()
    (tmp_path / "copy.hlo").write_bytes(before[0])
    for file, output in [(big, big), (big, "link.hlo"), ("copy.hlo", big)]:
        hlofuzz("reduce", file, "--inputs", inputs, "--test=true", "--output", output, status=2)
    assert (big.read_bytes(), inputs.read_bytes()) == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "does not fail"),
        (["--test=false"], "--test must exit with 0"),
        (["--script=true"], "--script must not exit with 0"),
        (["--script=no-such-tool"], "cannot run the command"),
    ],
)
def test_an_input_that_does_not_fail(hlofuzz, tmp_path, flags, message):
    assert message in hlofuzz("reduce", LOOPS, *flags, "--output=o.hlo", status=2).stderr
    assert not (tmp_path / "o.hlo").exists()


def test_a_libfuzzer_file_is_known_by_its_name(planted, tmp_path):
    artifact = tmp_path / ("crash-" + "3f" * 20)
    artifact.write_bytes((CORPUS / "pipeline" / "random1").read_bytes())
    planted("reduce", artifact, "--passes=planted-error", "--output=small.hlo")
    assert instructions(tmp_path / "small.hlo") == 1


def test_a_bug_in_xla_keeps_its_blame(hlofuzz, xla_bug, tmp_path):
    extra = "n = s32[3] iota(), iota_dimension=0\nROOT both = tuple(negate(n), {old})"
    xla = ["--target=xla", "--python", sys.executable]
    file = with_root(xla_bug.file, extra, tmp_path)
    hlofuzz("reduce", file, "--inputs", xla_bug.inputs, *xla, "--output=small.hlo")
    assert instructions(tmp_path / "small.hlo") <= instructions(xla_bug.file)
    inputs = [f"--inputs={file}" for file in tmp_path.glob("small.inputs.npz")]
    assert f" in {xla_bug.blame}" in hlofuzz("check", "small.hlo", *inputs, *xla, status=1).stdout


def test_the_inputs_beside_the_input_are_kept_unasked(hlofuzz, big):
    output = big.with_suffix(".small")
    assert "overwrite" in hlofuzz("reduce", big, "--test=true", "--output", output, status=2).stderr


def test_inputs_go_along_with_a_module_that_cannot_run(hlofuzz, module, tmp_path):
    file = module(
        "x = s32[4] parameter(0)\ny = s32[4] parameter(1)\n"
        'c = s32[4] custom-call(x), custom_call_target="mine"\nr = add(c, y)'
    )
    np.savez(tmp_path / "in.npz", np.int32([7, 0x41424344, 7, 7]), np.int32([1, 2, 3, 4]))
    (tmp_path / "test.sh").write_text('grep -q mine "$1" && grep -q DCBA "${1%.hlo}.inputs.npz"')
    hlofuzz("reduce", file, "--inputs=in.npz", "--test=sh test.sh", "--output=small.hlo")
    assert instructions(tmp_path / "small.hlo") == 2
    assert 0x41424344 in np.load(tmp_path / "small.inputs.npz")["arr_0"]
    hlofuzz("reduce", file, "--inputs=none.npz", "--test=true", "--output=small.hlo", status=2)


def test_an_overflow_that_has_no_part_in_the_bug_is_reduced_away(planted, tmp_path):
    (tmp_path / "m.hlo").write_text(
        "ENTRY m { x = s32[] parameter(0)  y = s32[] parameter(1)"
        "  square = multiply(x, x)  ROOT r = subtract(square, y) }"
    )
    np.savez(tmp_path / "in.npz", np.int32(65537), np.int32(1))
    flags = ["--passes=planted-out-of-range", "--inputs=in.npz"]
    before = planted("check", "m.hlo", *flags, status=1)
    assert "only if signed overflow wraps" in before.stdout
    done = planted("reduce", "m.hlo", *flags, "--output=small.hlo")
    assert "multiply" not in (tmp_path / "small.hlo").read_text()
    command = done.stdout.split("repeat: ")[1]
    after = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert after.returncode == 1 and "overflow" not in after.stdout
