"""Measures the harness: plants small faults in the passes and the caller maps, and fuzzes.

Each mutant is one changed source file, linked with the rest of a release build. The
checkout is left alone. Mull needs the whole project rebuilt with its LLVM plugin, and
runs unit tests, so it does not fit.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mutants import Mutant, slips_in, weakened_preconditions_in

TOP = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))
CALLER_MAPS = ["instruction", "computation", "module", "call_context"]
HAZARDS_PER_SECOND = 800


class Builder:
    def __init__(self, build: Path) -> None:
        self._build = build
        entries = json.loads((build / "compile_commands.json").read_text())
        self._compiles = {
            e["file"]: e["command"] for e in entries if "-o tests/" not in e["command"]
        }
        steps = subprocess.check_output(
            ["ninja", "-t", "commands", "hlofuzz"], cwd=build, text=True
        )
        self._link = shlex.split(steps.splitlines()[-1].split("&&")[1])

    def make(self, mutant: Mutant, folder: Path) -> Path | None:
        source, binary = folder / mutant.file.name, folder / "hlofuzz"
        source.write_text(mutant.source())
        flags = shlex.split(self._compiles[str(mutant.file)])[:-4]
        if self._fails(*flags, "-w", "-o", f"{source}.o", "-c", source):
            return None
        library = mutant.file.relative_to(TOP).parts[0]
        (archive,) = {word for word in self._link if re.fullmatch(rf"{library}/\w+\.a", word)}
        copy = shutil.copy(self._build / archive, folder)
        subprocess.run(["ar", "r", copy, f"{source}.o"], check=True)
        link = [copy if word == archive else word for word in self._link]
        return None if self._fails(*link, "-o", binary) else binary

    def _fails(self, *command: str | Path) -> bool:
        return subprocess.run(command, cwd=self._build, capture_output=True).returncode != 0


def campaigns_for(folder: str, seconds: int) -> list[str]:
    """The flags of each campaign on a mutant in that folder of passes/."""
    # Only the CUDA targets lower a module.
    if folder == "lowering":
        return [f"--target=cuda-host --time={seconds}s"]
    fifth = max(seconds // 5, 1)
    campaigns = [
        f"--time={seconds - fifth}s",
        # Only sharded cases have collectives.
        f"--devices=4 --time={fifth}s",
        # A lost limit shows as a hang, and --time would not wait for that.
        f"--hazards=1 --runs={HAZARDS_PER_SECOND * fifth}",
    ]
    # passes/ itself has the helpers, of which some serve only lowering.
    if folder == "passes":
        campaigns.append(f"--target=cuda-host --time={fifth}s")
    return campaigns


def is_caught(binary: Path, flags: str, seconds: int, seed: int) -> bool:
    # A mutant may hang the campaign itself, which nobody would miss.
    command = ["timeout", "--kill-after=5s", f"{seconds + 100}s", str(binary), "fuzz"]
    command += ["--jobs=1", "--no-reduce", "--strict", "--timeout=5s", f"--seed={seed}"]
    command += flags.split()
    with subprocess.Popen(
        command, cwd=binary.parent, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as campaign:
        assert campaign.stderr is not None
        for line in campaign.stderr:
            if line.startswith(b"found "):
                campaign.send_signal(signal.SIGINT)
        return campaign.wait() not in (0, 3)


def check_unchanged_build(build: Path, seconds: int, seed: int) -> None:
    """If that build had a finding, every mutant would count as caught."""

    def check(flags: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            if is_caught(Path(shutil.copy(build / "hlofuzz", folder)), flags, seconds, seed):
                sys.exit(f"`hlofuzz fuzz --strict {flags} --seed={seed}` fails unchanged")

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(check, campaigns_for("lowering", seconds) + campaigns_for("", seconds)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=TOP / "build" / "release")
    parser.add_argument("--count", type=int, default=150, help="slips that compile")
    parser.add_argument("--preconditions", type=int, default=50, help="weakened ones that compile")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=int, default=20, help="of fuzzing, on one core")
    parser.add_argument("--only", nargs="+", metavar="PLACE", help="run just these mutants")
    args = parser.parse_args()

    passes = sorted(TOP.glob("passes/**/*.cc"))
    caller_maps = [TOP / f"ir/graph/{name}.cc" for name in CALLER_MAPS]
    builder = Builder(args.build)

    check_unchanged_build(args.build, args.seconds, args.seed)

    def trial(mutant: Mutant) -> str:
        with tempfile.TemporaryDirectory() as folder:
            binary = builder.make(mutant, Path(folder))
            if binary is None:
                return "do not compile"
            campaigns = campaigns_for(mutant.file.parent.name, args.seconds)
            caught = any(is_caught(binary, flags, args.seconds, args.seed) for flags in campaigns)
        outcome = "caught" if caught else "survived"
        print(outcome, mutant.describe(TOP), flush=True)
        return outcome

    def sample(kind: str, pending: list[Mutant], count: int) -> None:
        print(f"sampling {count} of {len(pending)} {kind}", flush=True)
        random.Random(args.seed).shuffle(pending)
        tally: Counter[str] = Counter()
        with ThreadPoolExecutor(CORES) as pool:
            while pending and (lacking := count - tally["caught"] - tally["survived"]) > 0:
                tally.update(pool.map(trial, pending[:lacking]))
                del pending[:lacking]
        print(f"{kind}:", ", ".join(f"{n} {outcome}" for outcome, n in tally.most_common()))

    slips = [mutant for file in passes + caller_maps for mutant in slips_in(file)]
    weakened = [mutant for file in passes for mutant in weakened_preconditions_in(file)]
    if args.only:
        chosen = [mutant for mutant in slips + weakened if mutant.place(TOP) in args.only]
        if unknown := set(args.only) - {mutant.place(TOP) for mutant in chosen}:
            sys.exit(f"no mutant starts at {', '.join(sorted(unknown))}")
        sample("chosen mutants", chosen, len(chosen))
    else:
        sample("slips", slips, args.count)
        sample("weakened preconditions", weakened, args.preconditions)


if __name__ == "__main__":
    main()
