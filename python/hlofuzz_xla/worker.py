"""Answers the requests of fuzz/targets/xla/jaxlib.cc.

Each message is one line of JSON. A request is about module.hlo and in0.npy, in1.npy... in the
folder above this package, and its results go to answer/ there. The worker replies with any number
of {"phase": ...}, and then with one {"outcome": ...}, which is one of

    ok       it did what was asked
    lacks    the case is beyond this jaxlib, or this machine
    error    XLA failed on a case that it should take
    broken   this package cannot drive this jaxlib
    died     XLA was killed by a signal
"""

import contextlib
import ctypes
import importlib
import importlib.util
import itertools
import json
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from hlofuzz_xla import crashes, dumps, forms
from hlofuzz_xla.compiler import Compiler, Program, set_environment, status_code

FOLDER = Path(__file__).parent.parent
ANSWER = FOLDER / "answer"

# The status codes by which XLA declines a valid program.
DECLINING_CODES = ("UNIMPLEMENTED", "NOT_FOUND", "RESOURCE_EXHAUSTED")
# jaxlib turns XLA's statuses and C++ exceptions into these, the last being for a plugin's
# exceptions. Any other comes from a wrong call.
ERRORS_OF_XLA = (RuntimeError, ValueError, IndexError, OverflowError, SystemError)
# What Shardy says of input that it does not take. Releases before 0.12 say the second of named
# shardings.
LIMITS_OF_SHARDY = ("doesn't support tuples", "expected CustomCallOp with a sharding attribute")
# XLA:GPU says this of a collective on a type that its library lacks.
LIMIT_OF_NCCL = "not supported by NCCL"
# StableHLO lets a backend refuse the algorithm of a dot with an error.
REFUSED_ALGORITHM = re.compile(
    r"^INVALID_ARGUMENT: (Algorithm not supported|Unsupported [\w ]*algorithm)"
)
# A plugin takes only StableHLO, which lacks some ops.
NO_STABLEHLO_OP = re.compile(r"=> StableHLO failed.*?legalize operation '([\w.]+)'", re.DOTALL)
NO_SUCH_CALL = (
    "a custom-call; lower the program for this platform alone, and install jax beside jaxlib."
)
MAX_MESSAGE_LENGTH = 3000

# XLA aborts when a device waits 40 s for the others, as it may on a busy machine.
PATIENT_COLLECTIVES = {"xla_cpu_collective_call_terminate_timeout_seconds": "86400"}

PR_SET_PDEATHSIG = 1
# The exit status of a fork that wants to be replaced.
RENEWING = 75


@dataclass
class Request:
    # "execute", "compile", "optimize", which stops before code generation, or "survey", which
    # also leaves out the dumps' constants. "convert" is about the file `form` instead.
    action: str
    # A regular expression.
    dumped_passes: str
    disabled_pass: str
    # As NumPy and ml_dtypes name them.
    input_types: list[str]
    # The fields of a Program, but for its text.
    program: dict[str, Any]
    # Whether to compile module.mlir, which the HLO was made from.
    has_stablehlo: bool
    # Whether "execute" also writes optimized.hlo.
    describes_executable: bool


class Refusal(Exception):
    """Ends a request with the outcome and the message that are its arguments."""


def say(replies: TextIO, **message: Any) -> None:
    print(json.dumps(message), file=replies, flush=True)


def load_input(index: int, type_name: str) -> Any:
    # NumPy stores the types of ml_dtypes as raw bytes.
    narrow = getattr(importlib.import_module("ml_dtypes"), type_name, None)
    array = np.load(FOLDER / f"in{index}.npy")
    return array if narrow is None else array.view(narrow)


def is_set_by_user(option: str) -> bool:
    return re.search(rf"--(no)?{option}\b", os.environ["XLA_FLAGS"]) is not None


class Worker:
    def __init__(self, compiler: Compiler, replies: TextIO, *, can_stop: bool) -> None:
        """If it `can_stop`, a hook in XLA may end a compile after the HLO passes."""
        self.replies = replies
        self.compiler = compiler
        self.stops_after_passes = False
        has_hooks = importlib.util.find_spec("jaxlib._xla") is not None
        hooks = importlib.import_module("jaxlib._xla") if has_hooks else None
        self.can_stop = can_stop and hasattr(hooks, "register_xla_transform")
        if hooks is not None and self.can_stop:
            hooks.register_xla_transform("hlofuzz", 0, self.after_passes)

    def probe(self) -> None:
        """Raises an error if no case could work."""

    def after_passes(self, proto: bytes) -> None:
        if self.stops_after_passes:
            (ANSWER / "optimized.pb").write_bytes(proto)
            raise RuntimeError("code generation is not needed")

    def program_for(self, request: Request) -> Program:
        program = Program((FOLDER / "module.hlo").read_text(errors="replace"), **request.program)
        if request.has_stablehlo:
            program.stablehlo = (FOLDER / "module.mlir").read_bytes()
        available = len(self.compiler.devices_for(program))
        if program.devices > available:
            raise Refusal("lacks", f"it needs {program.devices} devices, and has {available}")
        wanted = program.options | (PATIENT_COLLECTIVES if program.devices > 1 else {})
        options = {name: text for name, text in wanted.items() if not is_set_by_user(name)}
        disabled = [wanted.get("xla_disable_hlo_passes"), request.disabled_pass]
        options["xla_disable_hlo_passes"] = ",".join(filter(None, disabled))
        if request.dumped_passes or not (self.can_stop or request.action == "execute"):
            is_survey = request.action == "survey"
            # Without the hook, the optimized module comes from the dumps too.
            exact_for = (".*",) if self.can_stop else (".*", "", "spmd-partitioning")
            exact = not is_survey and request.dumped_passes in exact_for
            options |= dumps.dump_options(
                ANSWER, request.dumped_passes, exact=exact, constants=not is_survey
            )
        return replace(program, options=options)

    def import_declines(self, stablehlo: Any) -> bool:
        """Compiling starts with this step, and does not say whether it got past it."""
        try:
            self.compiler.core.mlir.mlir_module_to_xla_computation(stablehlo)
        except ERRORS_OF_XLA as error:
            return bool(status_code(error))
        return False

    def compile(self, program: Program) -> Any:
        say(self.replies, phase="import")
        try:
            stablehlo = self.compiler.to_stablehlo(program)
        except ERRORS_OF_XLA as error:
            # In this phase any status declines the module, but a C++ exception is a bug.
            raise Refusal("lacks" if status_code(error) else "error", str(error)) from error
        say(self.replies, phase="compile")
        try:
            return self.compiler.compile(stablehlo, program)
        except ERRORS_OF_XLA as error:
            if (ANSWER / "optimized.pb").exists():
                return None
            if "No FFI handler" in str(error):
                raise Refusal("lacks", f"{NO_SUCH_CALL} {error}") from error
            if op := NO_STABLEHLO_OP.search(str(error)):
                raise Refusal("lacks", f"a way to pass {op[1]} to a plugin") from error
            lacks = (
                status_code(error) in DECLINING_CODES
                or any(limit in str(error) for limit in (*LIMITS_OF_SHARDY, LIMIT_OF_NCCL))
                or REFUSED_ALGORITHM.search(str(error))
                or self.import_declines(stablehlo)
            )
            raise Refusal("lacks" if lacks else "error", str(error)) from error
        finally:
            if "xla_dump_to" in program.options:
                crashes.wait_for_dumps()
            dumps.print_protos(self.compiler, ANSWER)

    def optimize(self, program: Program) -> None:
        self.stops_after_passes = self.can_stop
        try:
            self.compile(program)
        finally:
            self.stops_after_passes = False
        (ANSWER / "optimized.hlo").write_text(
            dumps.text_of(self.compiler, (ANSWER / "optimized.pb").read_bytes())
            if self.can_stop
            else max(ANSWER.glob("*after_optimizations.txt")).read_text()
        )

    def execute(self, program: Program, request: Request) -> list[int]:
        """Writes outI.D.npy, output I as device D has it, and gives those devices."""
        executable = self.compile(program)
        if request.describes_executable:
            with contextlib.suppress(dumps.Unreadable):
                (ANSWER / "optimized.hlo").write_text(dumps.module_of(executable).to_string())
        say(self.replies, phase="execute")
        inputs = list(itertools.starmap(load_input, enumerate(request.input_types)))
        try:
            results = self.compiler.run(executable, program, inputs)
        except RuntimeError as error:
            lacks = status_code(error) in DECLINING_CODES
            raise Refusal("lacks" if lacks else "error", str(error)) from error
        for device, outputs in results.items():
            for index, array in enumerate(outputs):
                np.save(ANSWER / f"out{index}.{device}.npy", array)
        return list(results)

    def convert(self) -> None:
        try:
            conversion = forms.convert(self.compiler, (FOLDER / "form").read_bytes())
        except ERRORS_OF_XLA as error:
            raise Refusal("error", str(error)) from error
        (ANSWER / "converted.mlir").write_bytes(conversion.stablehlo)
        (ANSWER / "converted.hlo").write_text(conversion.hlo)
        for index, argument in enumerate(conversion.arguments):
            (ANSWER / f"argument{index}.hlo").write_text(argument)

    def act_on(self, request: Request) -> dict[str, Any]:
        ANSWER.mkdir(exist_ok=True)
        if request.action == "convert":
            self.convert()
            return {}
        program = self.program_for(request)
        devices = []
        if request.action == "execute":
            devices = self.execute(program, request)
        elif request.action == "compile":
            self.compile(program)
        else:
            self.optimize(program)
        heeded = program.options.keys() - self.compiler.unknown_options
        return {"devices": devices, "ignored": sorted(request.program["options"].keys() - heeded)}

    def serve(self, request: Request) -> None:
        try:
            return say(self.replies, outcome="ok", **self.act_on(request))
        except Refusal as refusal:
            outcome, message = refusal.args
        except MemoryError:
            outcome, message = "lacks", "out of memory"
        except dumps.Unreadable as error:
            outcome, message = "lacks", f"a way to read back its own module: {error}"
        except OSError as error:
            # A full disk is no fault of XLA's.
            outcome, message = "lacks", str(error)
        except Exception:
            outcome, message = "broken", traceback.format_exc(limit=-3)
        say(self.replies, outcome=outcome, message=message[:MAX_MESSAGE_LENGTH])


def serve_until_renewed(make: Callable[[TextIO], Worker], replies: TextIO, is_first: bool) -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    worker = make(replies)
    if is_first:
        worker.probe()
        say(replies, outcome="ok", version=importlib.import_module("jaxlib.version").__version__)
    for line in sys.stdin:
        request = json.loads(line)
        if request["action"] == "renew":
            say(replies, outcome="ok")
            os._exit(RENEWING)
        worker.serve(Request(**request))


def worker_for(platform: str, replies: TextIO) -> Worker:
    return Worker(Compiler(platform), replies, can_stop=platform == "cpu")


def main(make: Callable[[TextIO], Worker], devices: int, flags: str) -> None:
    # XLA prints too, and must not be taken for a reply.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    set_environment(devices, flags)
    # Importing takes longer than ten cases, so XLA runs in a fork, which is quick to replace.
    importlib.import_module("jaxlib.xla_client")
    importlib.import_module("ml_dtypes")
    crashes.install_handler()
    crashes.skip_slow_symbolizing()
    for forks in itertools.count():
        if os.fork() == 0:
            return serve_until_renewed(make, replies, is_first=forks == 0)
        status = os.wait()[1]
        if os.WIFSIGNALED(status):
            say(replies, outcome="died", signal=os.WTERMSIG(status), stack=crashes.take_stack())
            # If it died between requests, that was the reply to the next, which is skipped here.
            # Nothing is read ahead, since the next fork is to get it.
            with open(0, "rb", buffering=0, closefd=False) as requests:
                next((line for line in requests if json.loads(line)["action"] == "resume"), None)
        elif os.WEXITSTATUS(status) != RENEWING:
            sys.exit(os.WEXITSTATUS(status))
