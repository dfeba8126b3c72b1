"""The installed headers, the promise of docs/library.md, and the layers."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests" / "released" / "80cf737"
RELEASED_HEADERS = (RELEASED / "headers.txt").read_text().split()
LISTED = (ROOT / "cmake" / "public_headers.txt").read_text()


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]


def files_in(folder):
    return {str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()}


def headers_in(listing):
    return {line for line in listing.splitlines() if line and not line.startswith("#")}


def includes_of(file):
    return re.findall(r'^#include "((?!absl/|nlohmann/|CLI/).*)"', file.read_text(), re.MULTILINE)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", ROOT / "build" / "release", "--prefix", folder)
    return folder


@pytest.fixture
def installed(prefix):
    return prefix / "include" / "hlofuzz"


def test_only_the_listed_headers_are_installed(installed):
    assert files_in(installed) == headers_in(LISTED) | files_in(ROOT / "compat")


def test_installed_headers_include_no_others(installed):
    headers = files_in(installed)
    needed = {(name, other) for name in headers for other in includes_of(installed / name)}
    assert len(needed) > len(headers)
    assert [pair for pair in needed if pair[1] not in headers] == []


def test_each_released_header_is_installed_and_compiles(installed, tmp_path):
    assert set(RELEASED_HEADERS) - files_in(installed) == set()
    headers = sorted(name for name in files_in(installed) if name.endswith(".h"))
    # In two files, since fuzz/ and passes/ each declare a `Pieces`.
    for of_fuzz in (False, True):
        lines = [f'#include "{name}"\n' for name in headers if name.startswith("fuzz/") == of_fuzz]
        (tmp_path / "all.cc").write_text("".join(lines))
        run("clang++-19", "-std=c++20", "-fsyntax-only", "-I", installed, tmp_path / "all.cc")


def test_the_manual_names_each_header_that_is_new_or_has_moved():
    page = (ROOT / "docs" / "library.md").read_text()
    released, since = map(headers_in, LISTED.split("# Public since then."))
    assert [name for name in sorted(since) if f"`{name}`" not in page] == []

    moved = {name: includes_of(ROOT / "compat" / name) for name in files_in(ROOT / "compat")}
    for old, places in moved.items():
        assert f"| `{old}` | {', '.join(f'`{place}`' for place in places)} |" in page
    assert released <= set(RELEASED_HEADERS).union(*moved.values())


def test_the_released_example_builds_unchanged(prefix, tmp_path):
    """test_walk_throughs.py builds docs/example, so this builds only the programs that differ."""
    old, new = RELEASED / "example", ROOT / "docs" / "example"
    differing = {
        name
        for name in files_in(old)
        if not (new / name).exists() or (new / name).read_text() != (old / name).read_text()
    }
    programs = [
        name
        for name in ("tool", "fuzzer", "property")
        if differing & {f"{name}.cc", "halve.cc", "CMakeLists.txt"}
    ]
    settings = ["-DCMAKE_CXX_COMPILER=clang++-19", f"-DCMAKE_PREFIX_PATH={prefix}"]
    run("cmake", "-S", old, "-B", tmp_path, "-G", "Ninja", *settings)
    for program in programs:
        run("cmake", "--build", tmp_path, "--target", program)


@pytest.mark.parametrize(
    ("file", "header", "fault"),
    [
        ("passes/a.cc", "ir/graph/module.h", ""),
        ("ir/graph/a.cc", "ir/graph/module.h", ""),
        ("ir/graph/a.cc", "passes/pass.h", "ir/graph includes passes/pass.h, which is above it"),
        ("ir/shape/a.h", "ir/graph/module.h", "ir/shape includes ir/graph/module.h"),
        ("passes/a.cc", "ir/base/old.h", "only for released programs"),
        ("fuzz/elsewhere/a.cc", "base/status.h", "its folder is in no layer"),
    ],
)
def test_the_check_of_the_layers(tmp_path, file, header, fault):
    for name, text in {file: f'#include "{header}"\n', "compat/ir/base/old.h": ""}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    command = [sys.executable, ROOT / "scripts" / "check_layers.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == bool(fault) and fault in done.stderr
