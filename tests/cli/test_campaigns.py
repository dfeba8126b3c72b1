"""Campaigns that are stopped, killed, resumed, sharded and merged."""

import contextlib
import json
import os
import pty
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

PLANTED = ["fuzz", "--seed=1", "--passes=cse,planted-wrong-result,planted-crash", "--json"]
THREE_FAULTS = "s/ subtract(/ add(/; s/ xor(/ or(/; s/ minimum(/ maximum(/"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """The tool's TMPDIR. All that it starts inherits the variable."""
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


def processes_using(scratch):
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if f"TMPDIR={scratch}\0".encode() in environment.read_bytes():
                found.append(int(environment.parent.name))
        except OSError:
            continue
    return found


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def start(tool, *args):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([tool.path, *args], cwd=tool.folder, process_group=0, **pipes)


def await_line(process, beginning):
    return next(line for line in process.stderr if line.startswith(beginning))


def summary_of(done):
    return json.loads(done.stdout) | {"seconds": 0}


def files_of(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_fifty_kills_lose_nothing_and_leave_nothing(planted, tmp_path, scratch):
    flags = [*PLANTED, "--ungrouped", "--reduce-time=1m"]
    out = tmp_path / "findings"
    luck = random.Random(1)
    saved = {}
    for kill in range(50):
        with start(planted, *flags) as process:
            # Most wait until it has started, so that a slow machine gets as far.
            if kill % 5 > 0:
                await_line(process, "found " if kill % 5 == 1 else "fuzzing ")
            time.sleep(luck.uniform(0, 0.15))
            (os.killpg if kill % 2 else os.kill)(process.pid, signal.SIGKILL)
            process.communicate()
        wait_until(lambda: not processes_using(scratch))
        assert not [*scratch.iterdir(), *out.rglob("*.tmp")]
        now = {f: data for f, data in files_of(out).items() if f.parent != out}
        assert saved.items() <= now.items()
        saved = now
        assert all((folder / "finding.json").exists() for folder in out.glob("*/"))
        for record in out.glob("campaign-*.json"):
            json.loads(record.read_text())

    count = len(list(out.glob("*/")))
    assert count >= 10
    assert f"{count} of {count} findings still fail" in planted("replay", out, status=1).stdout

    (record,) = out.glob("campaign-*.json")
    runs = f"--runs={json.loads(record.read_text())['cases'] + 5}"
    resumed = planted(*flags, runs, status=1)
    assert "resuming after" in resumed.stderr
    shutil.rmtree(out)
    assert summary_of(resumed) == summary_of(planted(*flags, runs, status=1))


def test_a_campaign_goes_on_to_the_same_summary(planted, tmp_path):
    planted(*PLANTED, "--runs=37", "--jobs=3", status=1)
    resumed = planted(*PLANTED, "--runs=100", status=1)
    assert "resuming after 37 cases" in resumed.stderr
    shutil.rmtree(tmp_path / "findings")
    assert summary_of(resumed) == summary_of(planted(*PLANTED, "--runs=100", status=1))


def test_ctrl_c_in_a_reduction_leaves_that_case_to_do(hlofuzz, tmp_path):
    rewriter = f"--rewriter=[ ! -e slow ] || sleep 0.1; sed '{THREE_FAULTS}'"
    flags = ["fuzz", "--seed=1", "--runs=30", "--target=rewriter", rewriter, "--json"]
    whole = summary_of(hlofuzz(*flags, status=1))
    shutil.rmtree(tmp_path / "findings")
    (tmp_path / "slow").touch()
    with start(hlofuzz, *flags) as process:
        wait_until(lambda: list(tmp_path.glob("scratch/*/*/candidate0.hlo")))
        os.killpg(process.pid, signal.SIGINT)
        assert json.loads(process.communicate()[0])["findings"]
    (tmp_path / "slow").unlink()
    assert summary_of(hlofuzz(*flags, status=1)) == whole
    merged = summary_of(hlofuzz("merge", "findings", "--out=all", "--json"))
    assert len(merged["findings"]) == len(list(tmp_path.glob("all/*/"))) == len(whole["findings"])


def test_without_a_seed_it_resumes_only_what_has_cases_left(hlofuzz):
    def run(*flags):
        summary = json.loads(hlofuzz("fuzz", "--json", *flags).stdout)
        return summary["seed"], summary["cases"]

    seed, _ = run("--runs=20")
    assert run("--runs=50") == (seed, 50)
    assert run("--runs=50")[0] != seed
    assert run("--runs=60", "--passes=dce")[0] != seed
    assert run("--runs=70", "--restart")[0] != seed


def test_a_shorter_run_does_not_undo_a_longer_one(hlofuzz):
    hlofuzz("fuzz", "--seed=1", "--runs=50")
    assert " 10 cases in" in hlofuzz("fuzz", "--seed=1", "--runs=10").stdout
    assert "resuming after 50 " in hlofuzz("fuzz", "--seed=1", "--runs=60").stderr


def test_findings_that_are_fixed_known_or_deleted_fail_nothing(hlofuzz, tmp_path):
    def run(runs, *flags, status):
        rewriter = ["--target=rewriter", "--rewriter=sed -f faults.sed"]
        return hlofuzz("fuzz", "--seed=1", f"--runs={runs}", *rewriter, *flags, status=status)

    (tmp_path / "faults.sed").write_text(THREE_FAULTS)
    first, second, third, *_ = json.loads(run(60, "--json", status=1).stdout)["findings"]
    (tmp_path / "known.txt").write_text(first["cause"])
    shutil.rmtree(tmp_path / second["path"])
    (tmp_path / "faults.sed").write_text("")
    notices = run(61, "--known=known.txt", status=0).stderr
    assert f"{first['path']} is known now" in notices
    assert f"{second['path']} is gone" in notices
    assert f"{third['path']} passes now" in notices
    assert " 0 findings" in hlofuzz("merge", "findings", "--out=all").stdout

    # One that has no cases left runs again, and so sees a new fault.
    (tmp_path / "faults.sed").write_text(THREE_FAULTS)
    assert "resuming" not in run(61, status=1).stderr


def test_verdicts_that_may_no_longer_hold_are_not_resumed(planted, tmp_path):
    (tmp_path / "known.txt").write_text("error in planted-error")
    flags = ["fuzz", "--seed=1", "--passes=planted-error"]
    planted(*flags, "--runs=5", "--known=known.txt")
    assert "not resumed, since it took" in planted(*flags, "--runs=6", status=1).stderr

    rebuilt = Path(shutil.copy(planted.path, tmp_path))
    rebuilt.write_bytes(rebuilt.read_bytes() + b"changed")
    done = subprocess.run([rebuilt, *flags, "--runs=7"], cwd=tmp_path, capture_output=True)
    assert b"not resumed, since another build" in done.stderr


def test_a_damaged_record_is_named_and_stops_nothing(hlofuzz, tmp_path):
    (tmp_path / "findings").mkdir()
    (tmp_path / "findings" / "campaign-9-0.json").touch()
    assert "campaign-9-0.json is left out" in hlofuzz("fuzz", "--seed=1", "--runs=5").stderr
    assert " 5 cases in" in hlofuzz("merge", "findings", "--out=all", status=2).stdout


DAMAGE = {
    "empty": lambda file: file.write_text(""),
    "cut short": lambda file: file.write_text(file.read_text()[:200]),
    "no object": lambda file: file.write_text("[]"),
    "wrong type": lambda file: file.write_text(
        json.dumps(json.loads(file.read_text()) | {"flags": 7})
    ),
    "no cause": lambda file: file.write_text(
        json.dumps(json.loads(file.read_text()) | {"cause": ""})
    ),
    "deleted": Path.unlink,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_finding_is_set_aside_and_the_campaign_goes_on(planted, tmp_path, damage):
    flags = ["fuzz", "--seed=1", "--passes=planted-error", "--json"]
    path = json.loads(planted(*flags, "--runs=3", status=1).stdout)["findings"][0]["path"]
    DAMAGE[damage](tmp_path / path / "finding.json")
    done = planted(*flags, "--runs=6", status=1)
    assert f"{path}/finding.json" in done.stderr and "json.exception" not in done.stderr
    assert f"set aside as {path}.damaged" in done.stderr
    assert json.loads(done.stdout)["cases"] == 6
    assert (tmp_path / f"{path}.damaged" / "case.hlo").exists()
    # From then on it is in nobody's way.
    assert "finding.json" not in planted(*flags, "--runs=9", status=1).stderr
    planted("report", "findings")
    assert " 1 findings" in planted("merge", "findings", "--out=all").stdout


def test_a_finding_without_its_module_is_set_aside_too(planted, tmp_path):
    flags = ["fuzz", "--seed=1", "--passes=planted-error", "--json"]
    path = json.loads(planted(*flags, "--runs=3", status=1).stdout)["findings"][0]["path"]
    (tmp_path / path / "reduced.hlo").write_text("")
    assert f"set aside as {path}.damaged" in planted(*flags, "--runs=6", status=1).stderr


def test_a_damaged_finding_gives_way_to_a_whole_one(planted, tmp_path):
    flags = ["fuzz", "--seed=1", "--passes=planted-error", "--json", "--runs=3"]
    path = Path(json.loads(planted(*flags, status=1).stdout)["findings"][0]["path"])
    planted("merge", "findings", "--out=all")
    for folder in ("findings", "all"):
        (tmp_path / folder / path.name / "finding.json").write_text("")
    assert "it is empty" in planted("report", "findings", status=2).stderr
    assert (tmp_path / "findings" / "report.html").exists()
    planted(*flags, "--restart", status=1)
    assert "set aside" in planted("merge", "findings", "--out=all").stderr
    assert "1 of 1 findings still fail" in planted("replay", "all", status=1).stdout


def test_a_hunt_resumes_with_a_new_round(hlofuzz):
    flags = ["hunt", "--seed=1", "--python", sys.executable, "--reduce-time=1ms", "--json"]
    hlofuzz(*flags, "--runs=5", status=(0, 1))
    summary = json.loads(hlofuzz(*flags, "--runs=8", status=(0, 1)).stdout)
    assert (summary["cases"], summary["rounds"]) == (8, 2)


def test_a_folder_has_one_campaign_at_a_time(hlofuzz, tmp_path):
    hlofuzz("fuzz", "--seed=1", "--runs=1", "--out=other")
    with start(hlofuzz, "fuzz", "--seed=2", "--jobs=1") as process:
        await_line(process, "fuzzing ")
        assert "in use" in hlofuzz("fuzz", "--seed=1", "--runs=1", status=2).stderr
        assert "in use" in hlofuzz("merge", "other", "--out=findings", status=2).stderr
        process.kill()
    hlofuzz("fuzz", "--seed=1", "--runs=1")


def test_what_a_dead_process_half_wrote_is_cleared_and_nothing_else(hlofuzz, tmp_path):
    names = ["hlofuzz-99999999-ab.tmp", f"hlofuzz-{os.getpid()}-ab.tmp", "notes.tmp"]
    for name in names:
        (tmp_path / "findings" / name).mkdir(parents=True)
    hlofuzz("fuzz", "--seed=1", "--runs=1")
    assert {path.name for path in tmp_path.glob("findings/*.tmp")} == set(names[1:])


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_what_a_command_starts_dies_with_the_campaign(hlofuzz, tmp_path, scratch, ending):
    (tmp_path / "hangs.sh").write_text(
        'grep -q probe "$1" && exec cat "$1"\nsleep 900 &\ntouch started\nwait\n'
    )
    with start(hlofuzz, "fuzz", "--target=rewriter", "--rewriter=sh hangs.sh") as process:
        wait_until((tmp_path / "started").exists)
        assert len(processes_using(scratch)) > 4
        process.send_signal(ending)
        process.communicate()
    wait_until(lambda: not processes_using(scratch))
    assert not list(scratch.iterdir())


def test_a_scheduler_that_ends_all_processes_causes_no_finding(hlofuzz, tmp_path, scratch):
    # The script blocks without a child process, which could start too late to get the signal.
    os.mkfifo(tmp_path / "silent")
    (tmp_path / "slow.sh").write_text(
        'grep -q probe "$1" && exec cat "$1"\n: >started\nread -r line <silent'
    )
    flags = ["--target=rewriter", "--rewriter=sh slow.sh", "--seed=1", "--jobs=1", "--json"]
    with start(hlofuzz, "fuzz", *flags) as process:
        wait_until((tmp_path / "started").exists)
        (tmp_path / "started").unlink()
        for pid in set(processes_using(scratch)) - {process.pid}:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
        wait_until((tmp_path / "started").exists)
        # The worker starts the next case before the campaign has read the last verdict.
        (record,) = (tmp_path / "findings").glob("campaign-*.json")
        wait_until(lambda: json.loads(record.read_text())["cases"] > 0)
        process.terminate()
        summary = json.loads(process.communicate()[0])
    assert (summary["unjudged"], summary["findings"]) == (1, [])


def test_a_full_disk_stops_the_campaign_and_loses_nothing(planted, tmp_path):
    # The mount is private to one shell, which copies out what it holds.
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    (tmp_path / "findings").mkdir()
    mount = "mount -t tmpfs -o size=200k none findings"
    if subprocess.run([*private, mount], cwd=tmp_path, capture_output=True).returncode != 0:
        pytest.skip("no small disk can be mounted here")
    flags = [*PLANTED, "--ungrouped", "--runs=30"]
    script = f'{mount}; "$@" || true; cp -a findings kept'
    done = subprocess.run(
        [*private, script, "sh", planted.path, *flags], cwd=tmp_path, capture_output=True, text=True
    )
    assert "No space left on device" in done.stderr
    saved = [finding["path"] for finding in json.loads(done.stdout)["findings"] if finding["path"]]
    (tmp_path / "kept").replace(tmp_path / "findings")
    assert saved and {tmp_path / path for path in saved} == set(tmp_path.glob("findings/*/"))
    assert f"{len(saved)} of {len(saved)} " in planted("replay", "findings", status=1).stdout

    resumed = summary_of(planted(*flags, status=1))
    shutil.rmtree(tmp_path / "findings")
    assert resumed == summary_of(planted(*flags, status=1))


@pytest.mark.parametrize(
    "flags",
    [
        PLANTED,
        ["fuzz", "--seed=2", "--json", "--target=rewriter", f"--rewriter=sed '{THREE_FAULTS}'"],
    ],
    ids=["passes", "rewriter"],
)
def test_four_shards_merged_are_one_run(planted, tmp_path, flags):
    def essence(done):
        summary = summary_of(done)
        counts = {finding["cause"]: finding["count"] for finding in summary["findings"]}
        if flags is PLANTED:
            return summary | {"findings": counts}
        # These faults share a stage, and a case that has two counts for the one met first.
        return summary | {"findings": set(counts), "failing": sum(counts.values())}

    whole = planted(*flags, "--runs=202", "--out=whole", status=1)
    for i in range(4):
        planted(*flags, "--runs=202", f"--shard={i}/4", f"--out=shards/{i}", status=1)
    before = files_of(tmp_path / "shards")
    assert (
        "3 of its 4 shards" in planted("merge", *(f"shards/{i}" for i in "012"), "--out=x").stderr
    )
    merged = planted("merge", "shards", "--out=all", "--json")
    assert essence(merged) == essence(whole)
    assert files_of(tmp_path / "shards") == before

    once = files_of(tmp_path / "all")
    assert planted("merge", "shards/3", "all", "--out=all", "--json").stdout == merged.stdout
    assert files_of(tmp_path / "all") == once

    assert essence(planted("merge", "shards", "--out=shards", "--json")) == essence(whole)
    assert "count twice" in planted("merge", "all", "whole", "--out=twice").stderr

    shutil.rmtree(tmp_path / "shards")
    records = list(tmp_path.glob("all/*/finding.json"))
    assert len(records) == len(essence(whole)["findings"]) > 1
    for record in records:
        command = json.loads(record.read_text())["command"]
        assert (
            subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True).returncode == 1
        )


def test_shards_count_from_0_or_1_and_may_be_empty(hlofuzz):
    def run(shard, runs):
        return summary_of(hlofuzz("fuzz", "--seed=1", f"--runs={runs}", "--shard", shard, "--json"))

    assert run("0/3", 10) == run("3/3", 10) != run("1/3", 10)
    assert run("2/3", 2)["cases"] == 0


def test_a_merge_names_a_damaged_finding_and_keeps_the_rest(planted, tmp_path):
    damaged, whole = json.loads(planted(*PLANTED, "--runs=100", status=1).stdout)["findings"][:2]
    (tmp_path / damaged["path"] / "finding.json").write_text("{")
    assert damaged["path"] in planted("merge", "findings", "--out=all", status=2).stderr
    assert (tmp_path / "all" / Path(whole["path"]).name / "reduced.hlo").exists()


@pytest.mark.parametrize(("stage", "findings"), [("algsimp", 1), ("codegen", 2)])
def test_backends_share_the_bugs_of_passes_but_not_of_code_generators(
    planted, tmp_path, stage, findings
):
    done = planted(*PLANTED, "--runs=100", status=1)
    found = tmp_path / json.loads(done.stdout)["findings"][0]["path"]
    for name, gpu in (("cpu", ""), ("gpu", "h100")):
        record = shutil.copytree(found, tmp_path / "both" / name) / "finding.json"
        finding = json.loads(record.read_text())
        finding["cause"] = f"wrong-result in {stage} [add]"
        finding["flags"]["gpu"] = gpu
        record.write_text(json.dumps(finding))
    planted("merge", "both", "--out=all")
    assert len(list(tmp_path.glob("all/*/finding.json"))) == findings


def test_a_terminal_gets_one_live_line_and_a_log_plain_ones(hlofuzz, tmp_path):
    status = r"\d+ cases, [\d.]+ cases/s, \w+ left, 0 findings, [\d.]+% decided"
    screen, terminal = pty.openpty()
    command = [hlofuzz.path, "fuzz", "--time=1h", "--jobs=1"]
    streams = {"stdout": subprocess.DEVNULL, "stderr": terminal}
    with subprocess.Popen(command, cwd=tmp_path, env={"TERM": "xterm"}, **streams) as process:
        shown = ""
        while len(re.findall(rf"\r{status}\x1b\[K", shown)) < 2:
            shown += os.read(screen, 1000).decode()
            assert shown.count("\n") <= 1 and len(shown) < 10_000
        process.terminate()

    with start(hlofuzz, *command[1:]) as process:
        await_line(process, "fuzzing ")
        line = process.stderr.readline()
        process.terminate()
        process.communicate()
    assert re.fullmatch(status + "\n", line)


def test_the_slurm_script_runs_its_shard(hlofuzz, tmp_path, monkeypatch):
    script = Path(__file__).parents[2] / "share" / "campaign.sbatch"
    command = [script, "3", "my shards", hlofuzz.path, "fuzz", "--seed=1", "--runs=10"]
    for task in "012":
        monkeypatch.setenv("SLURM_ARRAY_TASK_ID", task)
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert " 10 cases in" in hlofuzz("merge", "my shards", "--out=all").stdout


def test_only_hazards_show_a_pass_that_is_exponential_in_the_depth_of_calls(planted):
    flags = ["fuzz", "--seed=1", "--passes=planted-exponential", "--timeout=500ms", "--json"]
    planted(*flags, "--runs=200")
    done = planted(*flags, "--runs=40", "--hazards=1", status=1)
    (finding,) = json.loads(done.stdout)["findings"]
    assert (finding["kind"], finding["blame"]) == ("hang", "planted-exponential")
    assert not (Path(finding["path"]) / "reduced.hlo").exists()


def test_an_ordinary_crash_on_a_nest_is_reduced(planted, tmp_path):
    planted("gen", "--hazards=1", "--count=40", "--size=5", "--out=cases")
    nest = next(f for f in sorted(tmp_path.glob("cases/*.hlo")) if "%goes_on" in f.read_text())
    planted("check", nest, "--passes=planted-crash", "--reduce", status=1)
    (reduced,) = tmp_path.glob("findings/*/reduced.hlo")
    assert reduced.read_text().count(" while(") == 1


def test_a_campaign_cannot_vouch_for_a_pass_or_a_rule_that_stayed_idle(hlofuzz):
    flags = ["fuzz", "--seed=1", "--runs=50"]
    hlofuzz(*flags, "--passes=fusion", "--min-changed=0.5")
    done = hlofuzz(*flags, "--passes=map-inliner", "--min-changed=0.5", status=3)
    assert "the pass map-inliner changed" in done.stderr
    done = hlofuzz(*flags, "--passes=algebraic-simplifier", "--min-changed=0", status=3)
    assert "never fired" in done.stderr
    assert "the pass" not in done.stderr


def test_an_idle_pass_is_an_error_in_junit(hlofuzz, tmp_path):
    xml = tmp_path / "results.xml"
    hlofuzz("fuzz", "--seed=1", "--runs=50", "--passes=map-inliner", "--min-changed=0.5",
            f"--junit={xml}", status=3)  # fmt: skip
    assert 'name="passes changed cases"><error message="the pass map-inliner' in xml.read_text()


def test_min_changed_needs_a_pass_and_spares_an_empty_shard(hlofuzz):
    flags = ["fuzz", "--seed=1", "--runs=1", "--min-changed=0.1"]
    assert "runs none" in hlofuzz(*flags, "--passes=none", status=2).stderr
    hlofuzz(*flags, "--passes=cse", "--shard=1/2")


@pytest.mark.parametrize("hazards", [0, 1])
def test_lowering_is_tested_without_a_compiler_and_says_what_it_left_out(hlofuzz, hazards):
    done = hlofuzz(
        "fuzz", "--target=lowering", "--host-compiler=false", "--strict", "--seed=1",
        "--runs=300", f"--hazards={hazards}", "--json",
    )  # fmt: skip
    assert "code generation" in done.stdout
    assert "lowering lacks dynamic arrays" in done.stdout


@pytest.mark.parametrize("flag", ["--devices=2", "--target=cuda-host"])
def test_hazards_are_refused_where_they_would_test_nothing(hlofuzz, flag):
    assert "--hazards works only with" in hlofuzz("gen", "--hazards=1", flag, status=2).stderr
