import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

FUZZ = ["fuzz", "--seed=1", "--runs=100", "--passes=cse,planted-wrong-result,planted-crash"]
REGRESSIONS = Path(__file__).parents[2] / "corpus" / "regressions"


@pytest.fixture
def findings(planted):
    """One wrong result and one crash, by kind."""
    entries = json.loads(planted(*FUZZ, "--json", status=1).stdout)["findings"]
    by_kind = {entry["kind"]: entry for entry in entries}
    return {kind: by_kind[kind] for kind in ("wrong-result", "crash")} | {"all": entries}


def test_a_folder_holds_all_that_a_report_needs(findings, tmp_path):
    folder = tmp_path / findings["wrong-result"]["path"]
    assert findings["wrong-result"]["cause"] == "wrong-result in planted-wrong-result [subtract]"
    record = json.loads((folder / "finding.json").read_text())
    assert record["reduced"]["instructions"] <= 3 < record["instructions"]
    (wrong,) = re.findall(r"%(\S+) = \S+ subtract", (folder / "reduced.hlo").read_text())
    assert record["reduced"]["first_wrong"] == wrong
    expected, actual = (np.load(folder / f"{name}.npz")["arr_0"] for name in ("expected", "actual"))
    assert expected.tobytes() != actual.tobytes()
    assert (folder / "before.hlo").read_text() == (folder / "reduced.hlo").read_text()
    assert (folder / "before.hlo").read_text() != (folder / "after.hlo").read_text()
    assert (folder / "reduced.hlo").read_text().strip() in (folder / "report.md").read_text()
    assert not list(tmp_path.glob("findings/*.tmp"))


def test_known_causes_fail_nothing(planted, findings, tmp_path):
    causes = [entry["cause"] for entry in findings["all"]]
    (tmp_path / "known.txt").write_text("\n".join(causes))
    summary = json.loads(planted(*FUZZ, "--known=known.txt", "--json").stdout)
    assert summary["known"] == {entry["cause"]: entry["count"] for entry in findings["all"]}

    (tmp_path / "known.txt").write_text("\n".join(causes[1:]))
    summary = json.loads(planted(*FUZZ, "--known=known.txt", "--json", status=1).stdout)
    assert [entry["cause"] for entry in summary["findings"]] == causes[:1]


def test_a_known_cause_does_not_hide_another_in_the_same_case(hlofuzz, module, tmp_path):
    (tmp_path / "two.sed").write_text("s/ subtract(/ add(/\ns/ xor(/ or(/\n")
    (tmp_path / "known.txt").write_text("wrong-result in rewriter [subtract]\n")
    file = module(
        "x = s32[9] parameter(0)\ny = s32[9] parameter(1)\ns = subtract(x, y)\nr = xor(s, x)"
    )
    flags = ["--target=rewriter", "--rewriter=sed -f two.sed", "--known=known.txt", "--reduce"]
    assert "in rewriter [xor]" in hlofuzz("check", file, *flags, status=1).stdout


def test_replay_says_which_still_fail(hlofuzz, module, tmp_path):
    (tmp_path / "two.sed").write_text("s/ subtract(/ add(/\ns/ xor(/ or(/\n")
    files = [
        module(f"x = s32[9] parameter(0)\ny = s32[9] parameter(1)\nr = {op}(x, y)", f"{op}.hlo")
        for op in ("subtract", "xor")
    ]
    hlofuzz("check", *files, "--target=rewriter", "--rewriter=sed -f two.sed", status=1)
    assert "2 of 2 findings still fail" in hlofuzz("replay", "findings", status=1).stdout
    (tmp_path / "two.sed").write_text("s/ xor(/ or(/\n")
    assert "1 of 2 findings still fail" in hlofuzz("replay", "findings", status=1).stdout
    assert "0 of 2 findings still fail" in hlofuzz("replay", "findings", "--rewriter=cat").stdout


def test_a_later_format_is_refused_by_name(planted, findings, tmp_path):
    record = tmp_path / findings["crash"]["path"] / "finding.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format": 99}))
    assert "format 99" in planted("replay", record.parent, status=2).stderr


def test_the_script_shows_a_bug_in_xla_while_it_is_there(hlofuzz, xla_bug, tmp_path, monkeypatch):
    xla = ["--target=xla", "--python", sys.executable]
    hlofuzz("check", xla_bug.file, "--inputs", xla_bug.inputs, *xla, status=1)
    (script,) = tmp_path.glob("findings/*/repro.py")
    shown = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert shown.returncode == 1 and "The result is wrong" in shown.stderr
    monkeypatch.setenv("XLA_FLAGS", f"--xla_disable_hlo_passes={xla_bug.blame}")
    assert subprocess.run([sys.executable, script], capture_output=True).returncode == 0


@pytest.mark.parametrize(
    "case", [p for p in sorted(REGRESSIONS.iterdir()) if p.suffix != ".npz"], ids=lambda p: p.name
)
def test_a_regression_stays_fixed(hlofuzz, case):
    if case.is_dir():
        assert "0 of 1 " in hlofuzz("replay", case, "--python", sys.executable).stdout
        return
    inputs = case.with_suffix(".inputs.npz")
    flags = ["--inputs", inputs] if inputs.exists() else []
    for line in case.read_text().splitlines():
        flags += line.split()[2:] if line.startswith("// flags:") else []
    if any(str(flag).startswith("--target") for flag in flags):
        flags += ["--python", sys.executable]
    hlofuzz("check", case, *flags)


SUBTRACT_AND_MULTIPLY = (
    "x = s32[9] parameter(0)\ny = s32[9] parameter(1)\ns = subtract(x, y)\nr = multiply(s, x)"
)


def test_a_known_cause_does_not_hide_a_flaky_one(hlofuzz, module, tmp_path):
    (tmp_path / "odd.sh").write_text(
        'grep -q subtract "$1" && echo >>runs || exec cat "$1"\n'
        '[ $(($(wc -l <runs) % 2)) = 1 ] || exec cat "$1"\n'
        'sed "s/ subtract(/ add(/" "$1"\n'
    )
    (tmp_path / "known.txt").write_text("wrong-result in rewriter [multiply] # not this one\n")
    flags = ["--target=rewriter", "--rewriter=sh odd.sh", "--known=known.txt", "--json"]
    done = hlofuzz("check", module(SUBTRACT_AND_MULTIPLY), *flags, status=1)
    (finding,) = json.loads(done.stdout)["findings"]
    assert not finding["confirmed"]
    assert (tmp_path / finding["path"] / "actual.npz").exists()


def test_a_reduction_that_runs_out_of_time_covers_no_whole_stage(hlofuzz, module):
    rewriter = "--rewriter=sleep 0.05; sed 's/ subtract(/ add(/'"
    flags = ["--target=rewriter", rewriter, "--reduce", "--reduce-time=1ms"]
    done = hlofuzz("check", module(SUBTRACT_AND_MULTIPLY), *flags, status=1)
    assert "in rewriter [multiply subtract]" in done.stdout


def test_a_crash_passes_once_it_runs_though_its_result_is_open(hlofuzz, module):
    file = module("x = s32[] parameter(0)\nz = s32[] constant(0)\nr = divide(x, z)")
    (file.parent / "dies.sh").write_text('grep -q divide "$1" && kill -FPE $$\ncat "$1"\n')
    hlofuzz("check", file, "--target=rewriter", "--rewriter=sh dies.sh", status=1)
    assert "passes now" in hlofuzz("replay", "findings", "--rewriter=cat").stdout
    done = hlofuzz("replay", "findings", "--target=xla", "--python=none", status=2)
    assert "1 could not be judged" in done.stdout


def test_a_flag_of_a_target_needs_the_target(hlofuzz, module):
    done = hlofuzz("check", module(SUBTRACT_AND_MULTIPLY), "--rewriter=false", status=2)
    assert "--rewriter needs a --target" in done.stderr


def test_the_script_shows_a_negative_trip_count(hlofuzz, tmp_path):
    # The counter wraps round after eight trips.
    (tmp_path / "m.hlo").write_text("""
        test { s = (u32[], u32[]) parameter(0)
               more = compare(s#0, u32[] constant(1)), direction=GT }
        trip { t = (u32[], u32[]) parameter(0)
               next = tuple(add(t#0, u32[] constant(1)), not(t#1)) }
        ENTRY main {
          start = tuple(u32[] constant(4294967288), u32[] parameter(0))
          loop = while(start), condition=test, body=trip
        }""")
    flags = ["--target=xla-passes", "--python", sys.executable, "--reduce"]
    said = hlofuzz("check", "m.hlo", *flags, status=(0, 1)).stdout
    if "known_trip_count -" not in said:
        pytest.skip("this jaxlib gives it no negative trip count")
    (script,) = tmp_path.glob("findings/*/repro.py")
    shown = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert shown.returncode == 1 and "is said to take -" in shown.stderr


def test_a_finding_keeps_the_xla_flags_of_the_environment(hlofuzz, xla_bug, tmp_path, monkeypatch):
    flag = "--xla_backend_optimization_level=1"
    monkeypatch.setenv("XLA_FLAGS", f"{flag} --xla_force_host_platform_device_count=3")
    check = ["check", xla_bug.file, "--inputs", xla_bug.inputs, "--target=xla", "--json"]
    (finding,) = json.loads(hlofuzz(*check, f"--python={sys.executable}", status=1).stdout)[
        "findings"
    ]
    assert f"--xla-flags={flag} " in finding["command"]
    assert flag in (tmp_path / finding["path"] / finding["script"]).read_text()


def test_a_bug_does_not_hide_one_that_needs_its_op_and_another(hlofuzz, tmp_path):
    # One bug is in each unsigned `subtract`. The other is in an `xor` beside a signed one.
    (tmp_path / "two.sh").write_text(
        'grep -q "= s[0-9][^ ]* subtract(" "$1" && xor="s/ xor(/ or(/"\n'
        'sed "/= u[0-9]/s/ subtract(/ add(/; $xor" "$1"\n'
    )
    flags = ["--target=rewriter", "--rewriter=sh two.sh", "--seed=1", "--size=30", "--runs=1500"]
    summary = json.loads(hlofuzz("fuzz", *flags, "--json", status=1).stdout)
    causes = [finding["cause"] for finding in summary["findings"]]
    assert causes[0] == "wrong-result in rewriter [subtract]"
    assert "wrong-result in rewriter [xor]" in causes


def test_a_bug_in_a_plain_op_does_not_hide_one_in_its_dilated_form(hlofuzz, tmp_path):
    # One bug swaps the ends of a plain pad. The other reverses a pad with interior padding.
    (tmp_path / "pads.sed").write_text(r"""
        s/padding=([0-9]+)_([0-9]+)(x|$)/padding=\2_\1\3/
        s/(ROOT )?(%\S+) = (\S+) (pad\(.*padding=[0-9]+_[0-9]+_[1-9].*)/\
          \2_ = \3 \4\n\1\2 = \3 reverse(\2_), dimensions={0}/""")
    flags = ["--target=rewriter", "--rewriter=sed -Ef pads.sed", "--seed=1", "--runs=300"]
    summary = json.loads(hlofuzz("fuzz", *flags, "--json", status=1).stdout)
    causes = [finding["cause"] for finding in summary["findings"]]
    assert causes[0] == "wrong-result in rewriter [pad]"
    assert "wrong-result in rewriter [pad+dilated]" in causes
