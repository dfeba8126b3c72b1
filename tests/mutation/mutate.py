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
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from pathlib import Path

from mutants import Mutant, slips_in, weakened_preconditions_in

TOP = Path(__file__).resolve().parents[2]
CORES = len(os.sched_getaffinity(0))
CALLER_MAPS = ["instruction", "computation", "module", "call_context"]
# About what one core judges.
CASES_PER_SECOND = 2500
HAZARDS_PER_SECOND = 800
CANNOT_JUDGE = 3
# What hlofuzz allows a worker. Under a lower limit, it would not blame a pass that runs out.
MOST_BYTES = 12 << 30
# Only the changed file is compiled with these, and the precompiled header was not.
SANITIZERS = [
    "-fsanitize=address,undefined", "-fno-sanitize=vptr", "-fno-sanitize-recover=all",
    "-Xclang", "-fno-validate-pch",
]  # fmt: skip


class Outcome(Enum):
    CAUGHT = "caught"
    # There is no finding, but a pass or a rule has stopped rewriting.
    IDLE = "idle"
    SURVIVED = "survived"
    BROKEN = "do not compile"


class Builder:
    def __init__(self, build: Path, sanitizes: bool) -> None:
        self._build = build
        self._extra = SANITIZERS if sanitizes else []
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
        if self._fails(*flags, *self._extra, "-w", "-o", f"{source}.o", "-c", source):
            return None
        library = mutant.file.relative_to(TOP).parts[0]
        (archive,) = {word for word in self._link if re.fullmatch(rf"{library}/\w+\.a", word)}
        copy = shutil.copy(self._build / archive, folder)
        subprocess.run(["ar", "r", copy, f"{source}.o"], check=True)
        link = [copy if word == archive else word for word in self._link]
        return None if self._fails(*link, *self._extra, "-o", binary) else binary

    def _fails(self, *command: str | Path) -> bool:
        return subprocess.run(command, cwd=self._build, capture_output=True).returncode != 0


def campaigns_for(folder: str, seconds: int) -> list[str]:
    """The flags of each campaign on a mutant in that folder of passes/."""
    fifth = max(seconds // 5, 1)
    # A lost limit shows as a hang, and --time would not wait for that.
    hazards = f"--hazards=1 --runs={HAZARDS_PER_SECOND * fifth}"
    if folder == "lowering":
        return [
            f"--target=lowering --time={2 * fifth}s",
            # Only a kernel that runs shows what it overwrites.
            f"--target=cuda-host --time={3 * fifth}s",
            f"--target=lowering {hazards}",
        ]
    # Whether a rare rule fires must not depend on the speed of the machine.
    ordinary = f"--runs={CASES_PER_SECOND * 4 * fifth} --time={4 * seconds}s --min-changed=0.01"
    # Only sharded cases have collectives on several devices.
    campaigns = [ordinary, f"--devices=4 --time={fifth}s", hazards]
    # passes/ itself has the helpers, of which some serve only lowering.
    if folder == "passes":
        campaigns.append(f"--target=lowering --time={fifth}s")
    return campaigns


def outcome_of(binary: Path, flags: str, seconds: int, seed: int) -> Outcome:
    # A mutant may hang the campaign itself, which nobody would miss.
    command = ["timeout", "--kill-after=5s", f"{4 * seconds + 100}s", str(binary), "fuzz"]
    command += ["--jobs=1", "--no-reduce", "--strict", "--timeout=5s", f"--seed={seed}"]
    command += flags.split()
    with subprocess.Popen(
        command, cwd=binary.parent, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as campaign:
        assert campaign.stderr is not None
        for line in campaign.stderr:
            if line.startswith(b"found "):
                campaign.send_signal(signal.SIGINT)
        status = campaign.wait()
    if status == CANNOT_JUDGE and "--min-changed" in flags:
        return Outcome.IDLE
    return Outcome.SURVIVED if status in (0, CANNOT_JUDGE) else Outcome.CAUGHT


def check_unchanged_build(build: Path, seconds: int, seed: int) -> None:
    """If that build had a finding, every mutant would count as caught."""

    def check(flags: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            binary = Path(shutil.copy(build / "hlofuzz", folder))
            if outcome_of(binary, flags, seconds, seed) != Outcome.SURVIVED:
                sys.exit(f"`hlofuzz fuzz --strict {flags} --seed={seed}` fails unchanged")

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(check, campaigns_for("lowering", seconds) + campaigns_for("", seconds)))


def limit_memory(sanitizes: bool) -> None:
    """hlofuzz limits only its workers, but a mutant may also run away in its main process."""
    if sanitizes:
        # AddressSanitizer reserves terabytes of address space.
        os.environ["ASAN_OPTIONS"] = f"hard_rss_limit_mb={MOST_BYTES >> 20}:detect_leaks=0"
    else:
        _, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, hard_limit))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=TOP / "build" / "release")
    parser.add_argument("--count", type=int, default=150, help="slips that compile")
    parser.add_argument("--preconditions", type=int, default=50, help="weakened ones that compile")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=int, default=20, help="of fuzzing, on one core")
    parser.add_argument("--only", nargs="+", metavar="PLACE", help="run just these mutants")
    parser.add_argument("--sanitize", action="store_true", help="show stray reads, at some cost")
    args = parser.parse_args()

    passes = sorted(TOP.glob("passes/**/*.cc"))
    caller_maps = [TOP / f"ir/graph/{name}.cc" for name in CALLER_MAPS]
    limit_memory(args.sanitize)
    builder = Builder(args.build, args.sanitize)

    check_unchanged_build(args.build, args.seconds, args.seed)

    def fuzz(mutant: Mutant) -> Outcome:
        outcome = Outcome.SURVIVED
        with tempfile.TemporaryDirectory() as folder:
            binary = builder.make(mutant, Path(folder))
            if binary is None:
                return Outcome.BROKEN
            for flags in campaigns_for(mutant.file.parent.name, args.seconds):
                # Sanitizers slow the largest hazards past the time limit.
                if args.sanitize and "--hazards" in flags:
                    continue
                latest = outcome_of(binary, flags, args.seconds, args.seed)
                if latest != Outcome.SURVIVED:
                    outcome = latest
                if latest == Outcome.CAUGHT:
                    break
        return outcome

    def trial(mutant: Mutant) -> Outcome:
        outcome = fuzz(mutant)
        # A sanitizer may object to something else in the file.
        if args.sanitize and outcome == Outcome.CAUGHT:
            unchanged = Mutant(mutant.file, 0, 0, "")
            if fuzz(unchanged) != Outcome.SURVIVED:
                sys.exit(f"with sanitizers, {mutant.file} fails unchanged")
        print(outcome.value, mutant.describe(TOP), flush=True)
        return outcome

    def sample(kind: str, pending: list[Mutant], count: int) -> None:
        print(f"sampling {count} of {len(pending)} {kind}", flush=True)
        random.Random(args.seed).shuffle(pending)
        tally: Counter[Outcome] = Counter()
        with ThreadPoolExecutor(CORES) as pool:
            while pending and (lacking := count - tally.total() + tally[Outcome.BROKEN]) > 0:
                tally.update(pool.map(trial, pending[:lacking]))
                del pending[:lacking]
        print(f"{kind}:", ", ".join(f"{n} {outcome.value}" for outcome, n in tally.most_common()))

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
