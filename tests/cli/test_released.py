"""What the release 80cf737 saved must replay, report, merge and silence as it did."""

import html
import json
import os
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

RELEASED = Path(__file__).parents[1] / "released" / "80cf737"
KNOWN = (RELEASED / "known.txt").read_text().splitlines()
SHARD = ["fuzz", "--seed=1", "--size=8", "--passes=cse,planted-wrong-result,planted-crash"]

# The jaxlib that the findings in XLA were made with. Another may have fixed them.
on_the_same_jaxlib = pytest.mark.skipif(version("jaxlib") != "0.10.2", reason="another jaxlib")


@pytest.fixture(autouse=True)
def released_files(tmp_path, monkeypatch):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    # The findings name their Python as `python3`.
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")


def answer(name):
    return json.loads((RELEASED / "answers" / f"{name}.json").read_text())


def record(folder):
    return json.loads((folder / "finding.json").read_text())


def changes(then, now, at=""):
    """Where JSON has lost a key or changed a value. It may gain keys, and reword a message."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key not in now:
                yield f"{at}/{key} is gone"
            elif key not in ("detail", "evidence", "command"):
                yield from changes(value, now[key], f"{at}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for i, pair in enumerate(zip(then, now, strict=True)):
            yield from changes(*pair, f"{at}/{i}")
    elif then != now:
        yield f"{at} was {then!r}, and is {now!r}"


def each_finding():
    own = sorted(RELEASED.glob("findings/*"))
    in_xla = sorted(RELEASED.glob("xla-findings/*"))
    assert (len(own), len(in_xla)) == (7, 4)
    return pytest.mark.parametrize(
        "folder",
        own + [pytest.param(f, marks=[pytest.mark.xla, on_the_same_jaxlib]) for f in in_xla],
        ids=lambda folder: folder.name,
    )


def test_findings_replay(planted):
    now = json.loads(planted("replay", "findings", "--json", status=1).stdout)
    assert list(changes(answer("replay"), now)) == []


@pytest.mark.xla
@on_the_same_jaxlib
def test_findings_in_xla_replay(planted):
    now = json.loads(planted("replay", "xla-findings", "--json", status=1).stdout)
    assert list(changes(answer("replay-xla"), now)) == []


@pytest.mark.xla
def test_findings_in_xla_are_judged_on_any_jaxlib(planted):
    now = json.loads(planted("replay", "xla-findings", "--json", status=(0, 1)).stdout)
    assert [file["verdict"] in ("agrees", "finding") for file in now["files"]] == [True] * 4


def test_findings_pass_once_they_are_fixed(planted, tmp_path):
    folders = sorted(tmp_path.glob("findings/*-rewriter-*"))
    assert "0 of 2 findings still fail" in planted("replay", *folders, "--rewriter=cat").stdout


@each_finding()
def test_a_recorded_command_fails_until_its_own_line_silences_it(shell, tmp_path, folder):
    finding = record(folder)
    command = f"{finding['command']} --reduce --out=new --known=lines.txt"
    assert finding["cause"] in KNOWN
    (tmp_path / "lines.txt").write_text("\n".join(set(KNOWN) - {finding["cause"]}))
    assert f"cause:  {finding['kind']} in {finding['blame']}" in shell(command, status=1)
    (tmp_path / "lines.txt").write_text(finding["cause"])
    shell(command)


def test_the_known_file_silences_a_campaign(planted):
    flags = [*SHARD, "--runs=150", "--out=new", "--known=known.txt", "--json"]
    summary = json.loads(planted(*flags).stdout)
    assert set(summary["known"]) == {finding["cause"] for finding in answer("merge")["findings"]}


@pytest.mark.parametrize("name", ["findings", "xla-findings", "shards/0"])
def test_findings_are_reported(planted, tmp_path, name):
    done = planted("report", name)
    assert done.stderr == ""
    page = html.unescape((tmp_path / done.stdout.strip()).read_text())
    folders = list((tmp_path / name).glob("*/"))
    assert len(folders) >= 2
    for folder in folders:
        assert record(folder)["cause"] in page
        assert (folder / "reduced.hlo").read_text().splitlines()[-2].strip() in page
    assert ("Cases a second" in page) == name.startswith("shards")


def test_shards_merge(planted, tmp_path):
    done = planted("merge", "shards", "--out=merged", "--json")
    assert done.stderr == ""
    assert list(changes(answer("merge"), json.loads(done.stdout))) == []
    assert "2 of 2 findings still fail" in planted("replay", "merged", status=1).stdout


def test_a_campaign_resumes_and_merges_with_an_old_shard(planted, tmp_path):
    (then,) = (json.loads(file.read_text()) for file in tmp_path.glob("shards/0/campaign-*"))
    done = planted(*SHARD, "--shard=0/2", "--out=shards/0", "--time=1s", "--json", status=1)
    assert f"resuming after {then['cases']} cases" in done.stderr
    now = json.loads(done.stdout)
    counts = {finding["path"]: finding["count"] for finding in now["findings"]}
    assert all(counts[finding["path"]] >= finding["count"] for finding in then["findings"])

    merged = json.loads(planted("merge", "shards", "--out=merged", "--json").stdout)
    assert merged["cases"] == answer("merge")["cases"] + now["cases"] - then["cases"]
