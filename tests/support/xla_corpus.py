"""What XLA makes of the cases in corpus/xla.

As a program, it records that for the jaxlib of its own Python, in corpus/xla/outcomes.tsv.
"""

import csv
import json
import re
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "corpus" / "xla"
TABLE = FOLDER / "outcomes.tsv"
JAXLIB = version("jaxlib")
NAMES = sorted(file.stem for file in FOLDER.glob("*.hlo"))


def arguments(name):
    """The module and its inputs, for hlofuzz's command line."""
    inputs = FOLDER / f"{name}.inputs.npz"
    return [FOLDER / f"{name}.hlo", *(["--inputs", inputs] if inputs.exists() else [])]


def failing_releases_in_manual():
    """The column "Fails on" of docs/xla-bugs.md, for each case of the CPU and the GPU."""
    page = (ROOT / "docs" / "xla-bugs.md").read_text()
    return dict(re.findall(r"^\| `(\w+)` \|.*?\|.*?\| (.*?) \|", page, re.MULTILINE))


def with_root(file, instructions, folder):
    """A copy of a case, with a new root after `{old}`. The entry computation must come last."""
    head, _, tail = file.read_text().rpartition("ROOT ")
    added = instructions.replace("{old}", tail.split()[0])
    (folder / file.name).write_text(f"{head}{tail.rstrip().removesuffix('}')}{added}\n}}\n")
    return folder / file.name


def outcome(name, *flags):
    """Such as "agrees", "unjudged" or "crash in algsimp"."""
    check = [ROOT / "build" / "release" / "hlofuzz", "check", *arguments(name), "--json"]
    xla = ["--target=xla", "--python", sys.executable, *flags]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(check + xla, cwd=folder, capture_output=True, text=True)
    assert done.returncode in (0, 1, 3), done.stderr
    answer = json.loads(done.stdout)
    causes = [re.match(r"\S+ in [\w-]+", finding["cause"])[0] for finding in answer["findings"]]
    return causes[0] if causes else answer["files"][0]["verdict"]


def recorded():
    """For each case, its outcome by version. One that varies is a list with " or " between."""
    rows = csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")
    return {row.pop("case"): row for row in rows}


def record():
    known = recorded()
    rows = {name: known.get(name, {}) for name in NAMES}
    for name, row in rows.items():
        seen = outcome(name)
        if seen not in row.get(JAXLIB, "").split(" or "):
            print(f"{name}: {seen}, and was {row.get(JAXLIB) or 'not recorded'}")
            row[JAXLIB] = seen
    versions = dict.fromkeys(key for row in rows.values() for key in row)
    with TABLE.open("w") as file:
        table = csv.DictWriter(file, ["case", *versions], delimiter="\t", lineterminator="\n")
        table.writeheader()
        table.writerows({"case": name} | row for name, row in rows.items())


if __name__ == "__main__":
    record()
