import inspect
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import xla_corpus

BUILD = Path(__file__).parent.parent / "build" / "release"


def _mentions_xla(test):
    """In its file's name, in its source, or in that of a function of its file that it calls."""
    called = (vars(test.module).get(name) for name in test.function.__code__.co_names)
    functions = [test.function, *filter(inspect.isfunction, called)]
    texts = [test.path.name, *map(inspect.getsource, functions)]
    return any(re.search("xla|jax|--python", text, re.IGNORECASE) for text in texts)


def pytest_itemcollected(item):
    """CI runs the tests with this mark a second time, on the newest jaxlib."""
    if _mentions_xla(item):
        item.add_marker(pytest.mark.xla)


def _runner(binary, folder):
    def run(*args, status=0):
        done = subprocess.run(
            [BUILD / binary, *map(str, args)],
            capture_output=True,
            text=True,
            cwd=folder,
            timeout=300,
        )
        allowed = status if isinstance(status, tuple) else (status,)
        assert done.returncode in allowed, done.stdout[-2000:] + done.stderr[-2000:]
        return done

    run.path = BUILD / binary
    run.folder = folder
    return run


@pytest.fixture
def hlofuzz(tmp_path):
    """Runs the tool in the test's own folder, and checks its exit status."""
    return _runner("hlofuzz", tmp_path)


@pytest.fixture
def planted(tmp_path):
    """The same, with the passes that are wrong on purpose."""
    return _runner("hlofuzz_planted", tmp_path)


@pytest.fixture
def module(tmp_path):
    """Writes an entry computation with these instructions, and gives its path."""

    def write(instructions, name="m.hlo"):
        (tmp_path / name).write_text(f"ENTRY main {{\n{instructions}\n}}\n")
        return tmp_path / name

    return write


@pytest.fixture
def shell(tmp_path):
    """Runs Bash in the test's folder, with the tool on the PATH, and gives all that it prints."""

    def run(commands, status=0):
        path = f"{BUILD}:{Path(sys.executable).parent}:{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-ec", commands],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
        )
        allowed = status if isinstance(status, tuple) else (status,)
        assert done.returncode in allowed, commands + done.stdout[-3000:]
        return done.stdout

    return run


@pytest.fixture
def plant_in_jaxlib(monkeypatch):
    """Gives jaxlib faults, in each Python that starts later. See stand_in/sitecustomize.py."""

    def plant(faults):
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "stand_in"))
        monkeypatch.setenv("PLANTED_IN_JAXLIB", json.dumps(faults))

    return plant


@pytest.fixture(scope="session")
def xla_bug():
    """Any case of corpus/xla that a pass of this jaxlib gets wrong. Without the pass it agrees."""
    for name, outcomes in xla_corpus.recorded().items():
        last_seen = outcomes.get(xla_corpus.JAXLIB) or [*outcomes.values()][-1]
        kind, _, blame = last_seen.partition(" in ")
        off = f"--xla-flags=--xla_disable_hlo_passes={blame}"
        if (
            kind == "wrong-result"
            and blame in ("algsimp", "constant_folding")
            and (xla_corpus.FOLDER / f"{name}.inputs.npz").exists()
            and xla_corpus.outcome(name) == last_seen
            and xla_corpus.outcome(name, off) == "agrees"
        ):
            file, _, inputs = xla_corpus.arguments(name)
            return SimpleNamespace(file=file, inputs=inputs, blame=blame)
    pytest.fail("No case of corpus/xla shows a wrong pass. Add one from a hunt on this jaxlib.")
