import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

XLA = ["--python", sys.executable]
CORPUS = Path(__file__).parents[2] / "corpus"


def test_a_hunt_finds_bugs_on_both_targets_and_surveys_the_passes(
    hlofuzz, tmp_path, plant_in_jaxlib
):
    plant_in_jaxlib({"xor": "or"})
    done = hlofuzz("hunt", "--seed=1", "--runs=420", "--reduce-time=2s", "--json", *XLA, status=1)
    summary = json.loads(done.stdout)
    assert summary["cases"] == 420
    assert 0 < summary["target_passes"]["algsimp"] <= summary["surveyed"] <= 40
    causes = [finding["cause"] for finding in summary["findings"]]
    assert "wrong-result in import [xor]" in causes
    assert len(causes) == len(set(causes))
    assert not any(cause.startswith("internal") for cause in causes)
    assert len(list((tmp_path / "findings").glob("*/finding.json"))) == len(causes)


def test_a_resumed_hunt_goes_on_from_what_it_has_learnt(hlofuzz, tmp_path):
    def hunt(runs, *more):
        flags = ["--seed=1", "--size=4", "--reduce-time=1s", f"--runs={runs}", *more]
        return hlofuzz("hunt", *flags, *XLA, status=(0, 1)).stderr

    def signals_of(track):
        return json.loads(learnt.read_text())["tracks"][track]["signals"]

    hunt(40)
    (learnt,) = tmp_path.glob("findings/*.learnt/learnt.json")
    first = signals_of("xla-passes")
    assert {"algsimp", "compiled"} <= {signal.split(":")[0] for signal in first}
    assert all((learnt.parent / file).exists() for _, file in first.values() if file)
    assert any(file for _, file in first.values()) and not signals_of("xla")

    assert "resuming after 40 cases" in hunt(45)
    assert signals_of("xla-passes") == first and signals_of("xla")

    learnt.write_text("{")
    assert "what the hunt has learnt cannot be read from findings/" in hunt(47)
    assert "resuming" not in hunt(48, "--devices=1")


def test_the_flags_for_rounds_on_a_gpu_must_fit_together(hlofuzz):
    both = hlofuzz("hunt", "--gpu=h100", "--also-gpu=h100", *XLA, status=2)
    assert "give one of the two" in both.stderr
    assert "only for --also-gpu" in hlofuzz("hunt", "--gpu-python=p", *XLA, status=2).stderr
    missing = hlofuzz("hunt", "--also-gpu=h100", "--gpu-python=nowhere", *XLA, status=2)
    assert "nowhere" in missing.stderr


def test_a_hunt_needs_its_folder_from_the_start(hlofuzz, tmp_path):
    (tmp_path / "file").touch()
    assert "file" in hlofuzz("hunt", "--out=file", *XLA, status=2).stderr


def test_replies_stay_in_step_after_xla_dies_between_cases(tmp_path):
    shutil.copytree(CORPUS.parent / "python", tmp_path, dirs_exist_ok=True)
    command = [sys.executable, tmp_path / "start_worker.py", "cpu", "1", "", ""]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        assert "version" in json.loads(worker.stdout.readline())
        fork = Path(f"/proc/{worker.pid}/task/{worker.pid}/children").read_text()
        os.kill(int(fork), signal.SIGKILL)
        assert json.loads(worker.stdout.readline()) == {"outcome": "died", "signal": 9, "stack": []}
        requests = [json.dumps({"action": name}) for name in ("optimize", "resume", "renew")]
        replies = worker.communicate("\n".join([*requests, ""]).encode())[0]
    assert [json.loads(line) for line in replies.splitlines()] == [{"outcome": "ok"}]


def test_a_case_may_ask_for_options(hlofuzz, xla_bug, tmp_path):
    _, body = xla_bug.file.read_text().split("\n", 1)
    for name, status in ((xla_bug.blame, 0), ("cse", 1)):
        option = f'hlofuzz_xla_disable_hlo_passes="{name}"'
        (tmp_path / "m.hlo").write_text(f"HloModule m, frontend_attributes={{{option}}}\n{body}")
        hlofuzz("check", "m.hlo", "--inputs", xla_bug.inputs, "--target=xla", *XLA, status=status)
    (script,) = tmp_path.glob("findings/*/repro.py")
    assert '"xla_disable_hlo_passes":"cse"' in script.read_text()


def test_a_corpus_feeds_the_generator_and_junk_in_it_is_named(hlofuzz, tmp_path):
    (tmp_path / "dumps" / "deep").mkdir(parents=True)
    (tmp_path / "dumps" / "deep" / "a.txt").write_bytes((CORPUS / "parser/loops.hlo").read_bytes())
    (tmp_path / "dumps" / "buffer-assignment.txt").write_text("BufferAssignment:\n")
    done = hlofuzz("fuzz", "--corpus=dumps", "--runs=300", "--seed=0", "--json")
    assert "buffer-assignment.txt" in done.stderr
    assert json.loads(done.stdout)["ops"]["while"] > 200


def test_a_corpus_without_modules_is_bad_usage(hlofuzz, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "has no .hlo" in hlofuzz("gen", "--corpus=empty", status=2).stderr
    assert "cannot read" in hlofuzz("gen", "--corpus=missing", status=2).stderr


def test_strict_makes_a_declined_module_a_finding(hlofuzz, module):
    place = 'frontend_attributes={device="x"}'
    call = f'(f32[]) custom-call(x), custom_call_target="hlofuzz.reverse", {place}'
    check = ["check", module(f"x = f32[] parameter(0)\nr = {call}")]
    hlofuzz(*check, "--passes=custom-call-normalization", status=3)
    done = hlofuzz(*check, "--passes=custom-call-normalization", "--strict", status=1)
    assert "--strict" in done.stdout


def test_strict_makes_a_module_that_a_pass_leaves_unrunnable_a_finding(planted, module):
    check = ["check", module("x = s32[] parameter(0)\nr = s32[] subtract(x, x)")]
    planted(*check, "--passes=planted-unknown-call", status=3)
    done = planted(*check, "--passes=planted-unknown-call", "--strict", status=1)
    assert "error in planted-unknown-call: the rewritten module cannot run" in done.stdout


@pytest.mark.parametrize("kind, status", [("kLoop", 0), ("kCustom", 1)])
def test_strict_makes_a_change_in_a_custom_fusion_a_finding(planted, tmp_path, kind, status):
    (tmp_path / "m.hlo").write_text(f"""
        body {{ ROOT n = s32[2] negate(s32[2] parameter(0)) }}
        ENTRY main {{ ROOT f = s32[2] fusion(s32[2] parameter(0)), kind={kind}, calls=body }}""")
    check = ["check", "m.hlo", "--passes=planted-copies-root"]
    planted(*check)
    done = planted(*check, "--strict", status=status)
    assert ("sealed: %body has changed" in done.stdout) == (status == 1)


def test_a_module_that_xla_cannot_read_back_leaves_only_its_case_unjudged(hlofuzz, plant_in_jaxlib):
    plant_in_jaxlib({"protos": "INTERNAL: RET_CHECK failure"})
    done = hlofuzz("hunt", "--seed=1", "--runs=5", "--size=2", "--json", *XLA, status=3)
    summary = json.loads(done.stdout)
    assert summary["cases"] == summary["unjudged"] == 5
    assert any("read back its own module" in reason for reason in summary["unjudged_reasons"])
