import json
import sys
from pathlib import Path

import pytest
from support.xla_corpus import with_root

XLA = ["--python", sys.executable]
CORPUS = Path(__file__).parents[2] / "corpus"
SUBTRACT = "x = s32[9] parameter(0)\ny = s32[9] parameter(1)\nr = subtract(x, y)"
# The simplifier turns it into an add.
MINUS_THREE = "x = s32[] parameter(0)\nthree = s32[] constant(3)\nr = subtract(x, three)"


def finding_of(hlofuzz, *args):
    (finding,) = json.loads(hlofuzz("check", *args, "--json", status=1).stdout)["findings"]
    return finding


@pytest.mark.parametrize("target", ["xla", "xla-passes"])
def test_xla_agrees_on_a_loop(hlofuzz, target):
    done = hlofuzz("check", CORPUS / "parser" / "loops.hlo", "--target", target, *XLA)
    assert "agrees on 3 of 3" in done.stdout


@pytest.mark.parametrize("target", ["xla", "xla-passes"])
def test_a_wrong_result_is_blamed_on_its_pass(hlofuzz, xla_bug, tmp_path, target):
    inputs = ["--inputs", xla_bug.inputs]
    finding = finding_of(hlofuzz, xla_bug.file, *inputs, "--target", target, *XLA)
    assert (finding["kind"], finding["blame"]) == ("wrong-result", xla_bug.blame)
    assert finding["confirmed"]
    folder = tmp_path / finding["path"]
    right, before, after = (
        hlofuzz("run", file, *inputs).stdout
        for file in (xla_bug.file, folder / "before.hlo", folder / "after.hlo")
    )
    assert right == before != after


def test_a_subnormal_constant_survives_the_dumps(hlofuzz, module, xla_bug, tmp_path):
    tiny = "tiny = f32[] constant(1e-45)\n"
    hlofuzz("check", module(tiny), "--target=xla-passes", *XLA)
    both = with_root(xla_bug.file, tiny + "ROOT both = tuple(tiny, {old})", tmp_path)
    finding = finding_of(hlofuzz, both, "--inputs", xla_bug.inputs, "--target=xla", *XLA)
    assert finding["blame"] == xla_bug.blame


def test_a_tuple_constant_reaches_xla(hlofuzz, module):
    hlofuzz("check", module("t = (s32[], (f32[])) constant((1, (2)))"), "--target=xla", *XLA)


def test_flags_reach_xla(hlofuzz, xla_bug):
    check = ["check", xla_bug.file, "--inputs", xla_bug.inputs, "--target=xla", *XLA]
    hlofuzz(*check, status=1)
    hlofuzz(*check, f"--xla-flags=--xla_disable_hlo_passes={xla_bug.blame}")


def test_a_crash_in_xla_is_a_finding(hlofuzz, module, plant_in_jaxlib):
    plant_in_jaxlib({"subtract": "SIGFPE"})
    finding = finding_of(hlofuzz, module(SUBTRACT), "--target=xla", *XLA)
    assert (finding["kind"], finding["blame"]) == ("crash", "import")
    assert "signal 8" in finding["detail"]


def test_a_pass_that_only_cures_a_run_gets_weak_blame(hlofuzz, module, plant_in_jaxlib):
    plant_in_jaxlib({"run": "INTERNAL: no", "cure": "algsimp"})
    finding = finding_of(hlofuzz, module(MINUS_THREE), "--target=xla", *XLA)
    assert (finding["kind"], finding["blame"]) == ("error", "algsimp")
    assert finding["evidence"].startswith("weak:")


def test_no_pass_is_turned_off_for_a_run_that_hangs(hlofuzz, module, plant_in_jaxlib):
    plant_in_jaxlib({"run": "hang", "cure": "algsimp"})
    finding = finding_of(hlofuzz, module(MINUS_THREE), "--target=xla", *XLA, "--timeout=2s")
    assert (finding["kind"], finding["blame"]) == ("hang", "codegen")
    assert finding["evidence"].startswith("no dump is wrong (")


def test_an_op_that_xla_lacks_is_not_judged(hlofuzz, module, plant_in_jaxlib):
    plant_in_jaxlib({"subtract": "op-of-a-later-version"})
    assert "lacks" in hlofuzz("check", module(SUBTRACT), "--target=xla", *XLA, status=3).stderr


def test_useless_ranges_point_to_a_tolerance(hlofuzz, module):
    file = module("x = f32[3] parameter(0)\ne = exponential(x)\nr = subtract(e, e)")
    assert "--rtol" in hlofuzz("check", file, "--target=xla", *XLA, status=3).stderr
    hlofuzz("check", file, "--target=xla", *XLA, "--atol=1e-6")


def test_without_jaxlib_the_message_gives_the_command(hlofuzz, module, tmp_path):
    bare = tmp_path / "bare python"
    bare.write_text(f'#!/bin/sh\nexec "{sys.executable}" -S "$@"\n')
    bare.chmod(0o755)
    done = hlofuzz("check", module(SUBTRACT), "--target=xla", "--python", bare, status=2)
    assert "-m pip install jaxlib" in done.stderr


def test_a_rewriter_gets_the_module_as_a_file_or_on_standard_input(
    hlofuzz, module, tmp_path, monkeypatch
):
    (tmp_path / "a b; $(c)").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "a b; $(c)"))
    for command in (f"{hlofuzz.path} opt --passes=standard", "sh -c cat"):
        hlofuzz("fuzz", "--seed=1", "--runs=20", "--target=rewriter", "--rewriter", command)
    assert not list((tmp_path / "a b; $(c)").iterdir())


@pytest.mark.parametrize(
    ("action", "kind"),
    [
        ('sed s/subtract\\(/add\\(/ "$1"', "wrong-result"),
        ("kill -SEGV $$", "crash"),
        ("sleep 60", "hang"),
        ("echo no luck >&2; exit 4", "error"),
        ("echo nonsense", "error"),
    ],
)
def test_each_way_for_a_rewriter_to_fail(hlofuzz, module, tmp_path, action, kind):
    (tmp_path / "tool.sh").write_text(f'grep -q subtract "$1" || exec cat "$1"\n{action}\n')
    flags = ["--target=rewriter", "--rewriter=sh tool.sh", "--timeout=1s"]
    finding = finding_of(hlofuzz, module(SUBTRACT), *flags)
    assert (finding["kind"], finding["blame"], finding["confirmed"]) == (kind, "rewriter", True)


def test_a_failure_that_does_not_repeat_is_kept_as_flaky(hlofuzz, module, tmp_path):
    (tmp_path / "tool.sh").write_text('grep -q subtract "$1" && mkdir once && exit 1\ncat "$1"\n')
    finding = finding_of(hlofuzz, module(SUBTRACT), "--target=rewriter", "--rewriter=sh tool.sh")
    assert not finding["confirmed"]


def test_a_false_trip_count_is_a_finding(hlofuzz, tmp_path):
    claim = """, backend_config={"known_trip_count":{"n":"4"}}"""
    (tmp_path / "claim.sed").write_text(f"s/ while(.*/&{claim}/")
    flags = ["--target=rewriter", "--rewriter=sed -f claim.sed"]
    finding = finding_of(hlofuzz, CORPUS / "parser" / "loops.hlo", *flags)
    assert "has known_trip_count 4, but takes 5 trips" in finding["detail"]


def test_a_mistyped_rewriter_is_bad_usage(hlofuzz):
    done = hlofuzz("fuzz", "--target=rewriter", "--rewriter=no-such-tool", status=2)
    assert "not found" in done.stderr
