import json
import os
import pty
import signal
import subprocess

import pytest

SUBTRACT = "x = s32[9] parameter(0)\ny = s32[9] parameter(1)\nr = subtract(x, y)"


def test_fuzz_gives_the_same_summary_for_any_jobs(hlofuzz):
    one, three = (
        json.loads(hlofuzz("fuzz", "--seed", 4, "--runs=300", "--jobs", jobs, "--json").stdout)
        for jobs in (1, 3)
    )
    assert one | {"seconds": 0} == three | {"seconds": 0}
    assert (one["cases"], one["findings"]) == (300, []) and one["decided_fraction"] > 0.99
    listed = [line.split()[0] for line in hlofuzz("opt", "--list-passes").stdout.splitlines()]
    assert list(one["passes"]) == listed
    assert all(list(one[counts]) == sorted(one[counts]) for counts in ("ops", "rules"))


def test_fuzz_stops_at_its_time(hlofuzz):
    assert json.loads(hlofuzz("fuzz", "--seed=1", "--time=1s", "--json").stdout)["seconds"] >= 1


def test_ctrl_c_ends_a_campaign_with_its_summary(planted, tmp_path):
    command = [planted.path, "fuzz", "--seed=1", "--passes=planted-error", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=tmp_path
    ) as process:
        next(line for line in process.stderr if line.startswith("found "))
        process.send_signal(signal.SIGINT)
        summary = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == 1
    assert summary["findings"][0]["count"] == summary["cases"]


def test_ctrl_c_on_a_terminal_is_answered_at_once(hlofuzz, tmp_path):
    screen, terminal = pty.openpty()
    command = [hlofuzz.path, "fuzz", "--seed=1"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, cwd=tmp_path) as process,
        open(screen) as lines,
    ):
        assert "until Ctrl-C" in next(lines)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
        os.write(terminal, b"\nend\n")
        os.close(terminal)
        assert "stopping; a second Ctrl-C" in "".join(iter(lines.readline, "end\n"))


def test_the_printed_command_repeats_a_finding(planted, tmp_path):
    out = "it's $HOME; a folder"
    flags = ["--seed=1", "--runs=100", "--passes=cse,planted-wrong-result,dce", "--out", out]
    findings = json.loads(planted("fuzz", *flags, "--json", status=1).stdout)["findings"]
    (finding,) = [entry for entry in findings if entry["kind"] == "wrong-result"]
    assert finding["blame"] == "planted-wrong-result"
    saved = json.loads((tmp_path / finding["path"] / "finding.json").read_text())
    assert saved["passes"] == ["cse", "planted-wrong-result", "dce"]
    again = subprocess.run(
        saved["command"], shell=True, capture_output=True, text=True, cwd=tmp_path
    )
    assert again.returncode == 1
    assert finding["detail"] in again.stdout


def test_a_finding_that_cannot_be_saved_is_still_reported(planted, module, tmp_path):
    (tmp_path / "file").touch()
    flags = ["--passes=planted-error", "--out=file/x"]
    done = planted("check", module(SUBTRACT), *flags, status=1)
    assert "not saved: cannot make the folder" in done.stdout
    assert "cannot make the folder" in planted("fuzz", *flags, status=2).stderr


def test_verify_names_what_it_could_not_check(hlofuzz, module):
    file = module("x = f32[3] parameter(0)\ny = f32[3] ad(x, x)\nz = topk(y), k=1, larget=false")
    assert "not checked: ad() larget=" in hlofuzz("verify", file).stdout


def test_gen_writes_cases_that_check_and_run(hlofuzz, tmp_path):
    hlofuzz("gen", "--seed=3", "--count=4", "--out=cases")
    files = sorted((tmp_path / "cases").glob("*.hlo"))
    assert len(files) == 4
    assert files[0].read_text() == hlofuzz("gen", "--seed=3").stdout
    hlofuzz("verify", *files)
    for file in files:
        inputs = ["--inputs", file.with_suffix(".inputs.npz")]
        hlofuzz("check", file, *inputs)
        plain = hlofuzz("run", file, *inputs).stdout
        assert plain == hlofuzz("run", file, *inputs, "--passes=standard").stdout


def test_check_goes_on_past_bad_files(planted, module):
    files = ["absent.hlo", module("r = u32[] new-op()", "opaque.hlo"), module(SUBTRACT)]
    done = planted("check", *files, "--passes=planted-wrong-result", "--json", status=1)
    verdicts = [entry["verdict"] for entry in json.loads(done.stdout)["files"]]
    assert verdicts == ["unreadable", "unjudged", "finding"]
    planted("check", *files, status=2)
    planted("check", *files[1:], status=3)


def test_checkers_judge_a_module_that_cannot_run(planted, module):
    file = module(SUBTRACT + "\nq = s32[9] collective-reduce(r)")
    assert "uses: " in planted("check", file, "--passes=planted-uses", status=1).stdout


def test_opt_names_a_broken_pass_and_writes_nothing(planted, module, tmp_path):
    done = planted("opt", module(SUBTRACT), "--passes=planted-verifier", "--output=o.hlo", status=1)
    assert "after planted-verifier: verifier: %r in %main" in done.stderr
    assert not (tmp_path / "o.hlo").exists()


def test_only_fmt_takes_an_invalid_module(hlofuzz, module):
    file = module("x = f32[2] parameter(0)\ny = f32[3] negate(x)")
    assert "must be f32[2]" in hlofuzz("verify", file, status=1).stderr
    hlofuzz("run", file, status=2)
    assert "%y = f32[3] negate(%x)" in hlofuzz("fmt", file).stdout


def test_what_cannot_run_exits_3_with_the_way_out(hlofuzz, module):
    error = hlofuzz("run", module("w = f32[99] constant({...})"), status=3).stderr
    assert "%w" in error and "--xla_dump_large_constants" in error
    error = hlofuzz("run", module("x = f32[99999,99999,99] parameter(0)"), status=3).stderr
    assert "%x" in error and "--max-memory" in error


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["frobnicate"], "frobnicate"),
        (["fuzz", "--runs=-1"], "--runs"),
        (["fuzz", "--seed=-1"], "--seed"),
        (["check", "m.hlo", "--rtol", "-1"], "-1 is not a finite number"),
        (["check", "m.hlo", "--rtol=nan"], "nan is not a finite number"),
        (["check", "m.hlo", "--atol=inf"], "inf is not a finite number"),
        (["check", "m.hlo", "--max-memory=-1GB"], "-1GB is not a size"),
        (["check", "m.hlo", "--max-memory=nan"], "nan is not a size"),
        (["fuzz", "--time=soon"], "--time"),
        (["fuzz", "--passes=nope"], "call-inliner"),
        (["fuzz", "--target=nope"], "interp"),
        (["fuzz", "--shard=1/2"], "--seed"),
        (["fuzz", "--seed=1", "--shard=3/2"], "I/N"),
        (["fuzz", "--seed=1", "--shard=0/0"], "I/N"),
        (["merge", "absent", "--out=all"], "No such file"),
        (["gen", "--count=2"], "--out"),
        (["run", "absent.hlo"], "No such file"),
        (["fmt", "."], "is a folder"),
    ],
)
def test_bad_usage_exits_2(hlofuzz, args, cause):
    assert cause in hlofuzz(*args, status=2).stderr


def test_sizes_are_decimal_and_take_units(hlofuzz, module):
    file = module("a = s32[99999] parameter(0)")
    for size, count in [("010", 10), ("2kB", 2000), ("1.5 KiB", 1536)]:
        done = hlofuzz("run", file, "--max-memory", size, status=3)
        assert f"budget of {count} bytes" in done.stderr


def test_a_dash_is_a_standard_stream(shell, module, tmp_path):
    module("a = s32[] constant(3)\nb = negate(a)")
    assert shell("hlofuzz opt - --output - <m.hlo | hlofuzz fmt - | hlofuzz run -") == "s32[] -3\n"
    assert "agrees" in shell("cat m.hlo | hlofuzz check -")
    shell("cat m.hlo | hlofuzz reduce - --test='grep -q negate' --output=small.hlo")
    assert "negate" in (tmp_path / "small.hlo").read_text()
    assert not (tmp_path / "-").exists()


def test_a_file_past_the_limit_is_refused_unread(hlofuzz, tmp_path):
    with open(tmp_path / "huge.hlo", "wb") as sparse:
        sparse.truncate(1 << 36)
    assert "limit" in hlofuzz("fmt", "huge.hlo", status=2).stderr


def test_each_rule_fires_in_a_campaign(hlofuzz):
    rules = json.loads(hlofuzz("fuzz", "--seed=1", "--runs=30000", "--json").stdout)["rules"]
    assert len(rules) > 100
    assert [name for name, count in rules.items() if count == 0] == []


def test_each_step_of_fusion_can_be_drawn(hlofuzz, module, tmp_path):
    file = module("x = f32[8] parameter(0)\nr = tuple(abs(negate(x)), floor(tanh(x)))")
    hlofuzz("opt", file, "--passes=fusion,multi-output-fusion", "--dump-steps=steps")
    steps = sorted((tmp_path / "steps").iterdir())
    assert [step.read_text().count(" fusion(") for step in steps] == [0, 1, 2, 1]
    assert "cluster" in hlofuzz("dot", steps[-1]).stdout


def test_a_chain_of_a_million_instructions(hlofuzz, module):
    links = "\n".join(f"v{i + 1} = s32[] not(v{i})" for i in range(1_000_001))
    file = module("v0 = s32[] constant(5)\n" + links)
    assert hlofuzz("run", file, "--passes=standard").stdout == "s32[] -6\n"
    assert hlofuzz("fmt", file).stdout.count("not(") == 1_000_001
