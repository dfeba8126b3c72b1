"""Runs the commands of the pages that walk a user through a job."""

import re
import shutil
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language="sh"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


@pytest.fixture(autouse=True)
def venv(tmp_path):
    (tmp_path / "venv").symlink_to(sys.prefix)


def test_a_wrong_answer_is_blamed_and_worked_round(shell, tmp_path, xla_bug):
    _, check, compare = blocks("wrong-answer.md")
    shutil.copy(xla_bug.file, tmp_path / "model.hlo")
    shutil.copy(xla_bug.inputs, tmp_path / "inputs.npz")
    assert f"wrong-result in {xla_bug.blame}" in shell(check, status=1)
    assert "0 of 1 findings still fail" in shell(compare.replace("algsimp", xla_bug.blame))


def test_i_maintain_a_backend(shell, tmp_path, monkeypatch, plant_in_jaxlib):
    # Several faults, so that a few small cases are sure to meet one.
    plant_in_jaxlib({"xor": "or", "maximum": "minimum", "subtract": "add", "negate": "copy"})
    monkeypatch.setenv("platform", "cpu")
    doctor, fuzz, silence, replay = blocks("backend.md")
    assert re.search(r"^xla +works", shell(doctor), re.MULTILINE)
    # Larger cases meet real bugs of XLA too, of which some fail differently each time.
    few = "--runs=100 --size=4"
    fuzz, silence = (text.replace("--runs=5000", few) for text in (fuzz, silence))
    fuzz, report = fuzz.splitlines()
    shell(fuzz, status=1)
    shell(report)
    assert (tmp_path / "findings" / "report.html").exists()
    assert " known: " in shell(silence)
    assert "still fails" in shell(replay, status=1)


def test_i_wrote_a_pass(shell, tmp_path, monkeypatch):
    build, find, reduce = blocks("own-pass.md")
    example = shutil.copytree(DOCS / "example", tmp_path / "example")
    monkeypatch.setenv("work", str(tmp_path))
    shell(f"cd '{DOCS.parent}'\n" + build.replace("docs/example", str(example)))
    for command in find.splitlines():
        assert "wrong-result in halve" in shell(command, status=(1, 77)), command
    shell(reduce)
    for small in [tmp_path / "small.hlo", *tmp_path.glob("findings/*/reduced.hlo")]:
        assert " divide(" in small.read_text() and small.read_text().count(" = ") <= 4

    source = example / "halve.cc"
    fix = re.search(r"Add `(.*?)`", (DOCS / "own-pass.md").read_text())[1]
    source.write_text(source.read_text().replace("!IsFree(*op)", f"{fix} !IsFree(*op)"))
    assert "passes now" in shell("cmake --build . --target tool && ./tool replay findings")
