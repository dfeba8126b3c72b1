"""Compiles and runs HLO with jaxlib, for hlofuzz, which holds this file in its binary.

    worker.py PLATFORM XLA_FLAGS

A request is a line of five fields with tabs between them: an action, the passes to dump, a pass to
turn off, the types of the inputs, and the case's own flags. It is about module.hlo and in0.npy,
in1.npy... in this file's folder, and results go to answer/ there. The reply is lines of a word and
a text, of which the last starts with ok, unsupported, error or died.

jaxlib's interface differs between versions, so each step asks what this one has.
"""

import contextlib
import ctypes
import importlib
import itertools
import json
import os
import re
import signal
import sys
import types
from pathlib import Path
from typing import Any, TextIO

FOLDER = Path(__file__).parent
ANSWER = FOLDER / "answer"

# How jaxlib says that it lacks an op, a type or an attribute.
UNSUPPORTED = re.compile(
    r"UNIMPLEMENTED|[Uu]nsupported|not supported|not implemented|Unknown opcode|expects opcode"
    r"|unexpected attribute|can't be translated|failed to legalize|different precisions"
    r"|No registered implementation|No FFI handler"
)
# NumPy stores these as raw bytes.
RAW_TYPES = {"bf16": "bfloat16", "f8e4m3fn": "float8_e4m3fn", "f8e5m2": "float8_e5m2"}


UNKNOWN_OPTION = re.compile(r"No such compile option: '?(\w+)")
PR_SET_PDEATHSIG = 1
# The exit status of a fork that wants to be replaced.
RENEWING = 75


class Request:
    def __init__(self, line: str) -> None:
        fields = line.rstrip("\n").split("\t")
        self.action, self.dumped_passes, self.disabled_pass = fields[:3]
        self.input_types = fields[3].split()
        self.flags: dict[str, Any] = {
            name: json.loads(text) if re.fullmatch(r"true|false|0|[1-9]\d*", text) else text
            for name, text in re.findall(r"--(\w+)=(\S+)", fields[4])
        }


class Xla:
    def __init__(self, platform: str, replies: TextIO) -> None:
        self.replies = replies
        self.np = importlib.import_module("numpy")
        self.api = importlib.import_module("jaxlib.xla_client")
        self.core = self.api._xla
        self.hlo = optional_module("jaxlib._hlo") or self.core
        self.client = self.make_client(platform)
        self.device = self.client.local_devices()[0]
        self.stop_after_passes = False
        # The options of cases that this version does not know.
        self.lacks: set[str] = set()
        hooks = optional_module("jaxlib._xla")
        self.has_callback = platform == "cpu" and hasattr(hooks, "register_xla_transform")
        if self.has_callback:
            hooks.register_xla_transform("hlofuzz", 0, self.after_passes)
        self.say("version", "jaxlib " + importlib.import_module("jaxlib.version").__version__)

    def make_client(self, platform: str) -> Any:
        if platform != "cpu":
            # It is JAX that finds the plugins.
            importlib.import_module("jax").config.update("jax_enable_x64", True)
            return importlib.import_module("jax.extend.backend").get_backend(platform)
        # What importing jax would do, so that jaxlib alone is enough.
        jit = self.core.jax_jit
        if hasattr(jit, "global_state"):
            jit.set_thread_local_state_initialization_callback(lambda: None)
            jit.global_state().enable_x64 = True
        if hasattr(jit, "global_state") and hasattr(jit.global_state(), "enable_memories"):
            jit.global_state().enable_memories = False
        replicated = self.api.HloSharding.replicate()
        self.core.SingleDeviceSharding._to_xla_hlo_sharding = lambda _, rank: replicated
        return self.api.make_cpu_client()

    def say(self, word: str, text: str = "") -> None:
        print(word, "\t".join(text[:3000].splitlines()), file=self.replies, flush=True)

    def after_passes(self, proto: bytes) -> None:
        if not self.stop_after_passes:
            return
        (ANSWER / "optimized.pb").write_bytes(proto)
        raise RuntimeError("code generation is not needed")

    def text_of(self, proto: bytes) -> str:
        """While XLA compiles, it flushes subnormals, also those of constants that it prints."""
        options = self.hlo.HloPrintOptions()
        options.print_large_constants = True
        return str(self.hlo.HloModule.from_serialized_hlo_module_proto(proto).to_string(options))

    def print_dumps_again(self) -> None:
        for dump in ANSWER.glob("*.hlo.pb"):
            text = dump.with_name(dump.name.removesuffix(".hlo.pb") + ".txt")
            text.write_text(self.text_of(first_field(dump.read_bytes())))

    def options_for(self, request: Request) -> Any:
        options = self.api.CompileOptions()
        overrides = {name: value for name, value in request.flags.items() if name not in self.lacks}
        debug = options.executable_build_options.debug_options
        disabled = [overrides.pop("xla_disable_hlo_passes", ""), request.disabled_pass]
        if any(disabled):
            names = filter(None, [debug.xla_disable_hlo_passes, *disabled])
            debug.xla_disable_hlo_passes = ",".join(names)
        # The user's own flags come first.
        overrides = {k: v for k, v in overrides.items() if k not in os.environ["XLA_FLAGS"]}
        if request.dumped_passes or not (self.has_callback or request.action == "execute"):
            # Text is there even after a crash, but only protos are exact.
            is_exact = request.action != "survey" and request.dumped_passes in ("", ".*")
            overrides |= {
                "xla_dump_to": str(ANSWER),
                "xla_dump_hlo_as_text": not is_exact,
                "xla_dump_hlo_as_proto": is_exact,
                "xla_dump_large_constants": request.action != "survey",
                "xla_dump_hlo_pass_re": request.dumped_passes,
            }
        options.env_option_overrides = list(overrides.items())
        return options

    def compile(self, request: Request) -> Any:
        self.say("phase", "import")
        text = (FOLDER / "module.hlo").read_text(errors="replace")
        proto = self.hlo.hlo_module_from_text(text).as_serialized_hlo_module_proto()
        if hasattr(self.core.mlir, "hlo_to_stablehlo"):
            program = self.core.mlir.hlo_to_stablehlo(proto)
        else:
            program = self.core.mlir.xla_computation_to_mlir_module(self.api.XlaComputation(proto))

        self.say("phase", "compile")
        try:
            if hasattr(self.client, "compile_and_load"):
                devices = self.core.DeviceList((self.device,))
                return self.client.compile_and_load(program, devices, self.options_for(request))
            return self.client.compile(program, self.options_for(request))
        except RuntimeError as error:
            unknown = UNKNOWN_OPTION.search(str(error))
            if not unknown or unknown[1] in self.lacks or unknown[1] not in request.flags:
                raise
            self.lacks.add(unknown[1])
            return self.compile(request)
        finally:
            self.print_dumps_again()

    def optimize(self, request: Request) -> None:
        proto = ANSWER / "optimized.pb"
        self.stop_after_passes = self.has_callback
        try:
            self.compile(request)
        except Exception:
            if not proto.exists():
                raise
        finally:
            self.stop_after_passes = False
        (ANSWER / "optimized.hlo").write_text(
            self.text_of(proto.read_bytes())
            if proto.exists()
            else max(ANSWER.glob("*after_optimizations.txt")).read_text()
        )

    def execute(self, request: Request) -> None:
        executable = self.compile(request)
        self.say("phase", "execute")
        arguments = [self.to_device(i, name) for i, name in enumerate(request.input_types)]
        for i, result in enumerate(executable.execute(arguments)):
            if hasattr(result, "_single_device_array_to_np_array_did_copy"):
                array = result._single_device_array_to_np_array_did_copy()[0]
            else:
                array = result._single_device_array_to_np_array()
            self.np.save(ANSWER / f"out{i}.npy", array)

    def to_device(self, index: int, type_name: str) -> Any:
        array = self.np.load(FOLDER / f"in{index}.npy")
        if type_name in RAW_TYPES:
            array = array.view(getattr(importlib.import_module("ml_dtypes"), RAW_TYPES[type_name]))
        if hasattr(self.client, "buffer_from_pyval"):
            return self.client.buffer_from_pyval(array, self.device)
        shape = types.SimpleNamespace(shape=array.shape, dtype=array.dtype, weak_type=False)
        sharding = self.core.SingleDeviceSharding(self.device)
        put = self.core.batched_device_put
        return put(shape, sharding, [array], [self.device], enable_x64=True)

    def serve(self, request: Request) -> None:
        ANSWER.mkdir(exist_ok=True)
        actions = {"execute": self.execute, "compile": self.compile}
        try:
            actions.get(request.action, self.optimize)(request)
        except (RuntimeError, ValueError) as error:
            self.say("unsupported" if UNSUPPORTED.search(str(error)) else "error", str(error))
        except OSError as error:
            # A full disk is no fault of XLA's.
            self.say("unsupported", str(error))
        else:
            self.say("ok")


def first_field(message: bytes) -> bytes:
    """A dump is an HloProto, which jaxlib cannot read: a tag, a length, the module, and more."""
    end = next(i for i in range(1, 11) if message[i] < 0x80) + 1
    length = sum((byte & 0x7F) << 7 * i for i, byte in enumerate(message[1:end]))
    return message[end : end + length]


def optional_module(name: str) -> Any:
    with contextlib.suppress(ImportError):
        return importlib.import_module(name)
    return None


def main() -> None:
    platform, flags = sys.argv[1:]
    # XLA prints too, and must not be taken for a reply.
    replies = os.fdopen(os.dup(1), "w", errors="replace")
    os.dup2(2, 1)
    os.environ["XLA_FLAGS"] = f"{os.environ.get('XLA_FLAGS', '')} {flags}".strip()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    # A fork would lack the threads.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    needed = "jaxlib" if platform == "cpu" else "jax"
    if optional_module(needed) is None:
        sys.exit(f"{needed} is missing. Install it with: {sys.executable} -m pip install {needed}")

    # Importing takes longer than ten cases, so XLA runs in a fork, which is quick to replace.
    importlib.import_module("jaxlib.xla_client")
    for forks in itertools.count():
        if os.fork() == 0:
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            xla = Xla(platform, replies)
            if forks == 0:
                xla.say("ok")
            for line in sys.stdin:
                if line.startswith("renew"):
                    xla.say("ok")
                    os._exit(RENEWING)
                xla.serve(Request(line))
            return
        status = os.wait()[1]
        if os.WIFSIGNALED(status):
            print("died", os.WTERMSIG(status), file=replies, flush=True)
            # If it died between requests, that was the reply to the next. Nothing is read ahead,
            # since the next fork is to get it.
            with open(0, "rb", buffering=0, closefd=False) as requests:
                next((line for line in requests if line == b"resume\n"), None)
        elif os.WEXITSTATUS(status) != RENEWING:
            sys.exit(os.WEXITSTATUS(status))


if __name__ == "__main__":
    main()
