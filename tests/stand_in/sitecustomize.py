"""Plants faults in the real jaxlib, so that a test needs no bug of XLA's own.

Python runs this at its start, if this folder is on PYTHONPATH. PLANTED_IN_JAXLIB is a JSON object:

    "xor": "or"                  XLA's parser takes each xor for an or,
    "divide": "SIGFPE"           dies of a divide,
    "add": "TypeError"           raises this at an add, as if its interface had changed,
    "popcnt": "device-number"    or takes a u32[] popcnt for the number of the device that runs it.
    "compiler": "INTERNAL: no"   Each compile fails with this message.
    "options": "ValueError"      Making a compile's options raises this.
    "protos": "INTERNAL: no"     Loading a module from its proto fails with this message.
    "library": 1.002             Each LAPACK call multiplies its first operand by this.
    "stablehlo": "word"          The compiler aborts on StableHLO that has this word.
    "stablehlo-op": ["xor", "or"]   The compiler takes each xor of StableHLO for an or.
    "run": "hang"                Each run of a compiled program hangs, or fails with this message,
    "cure": "fusion"             unless this pass was turned off.
"""

import builtins
import json
import os
import re
import signal
import time

# As hlofuzz's worker sets it, since it forks after the import.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from jaxlib import _hlo, xla_client  # noqa: E402

FAULTS = json.loads(os.environ["PLANTED_IN_JAXLIB"])
real_parser = _hlo.hlo_module_from_text
real_compiler = xla_client.Client.compile_and_load


def scale_library_operands(text):
    scaled = (
        rf"\g<name>.factor = f32[] constant({FAULTS['library']})\n"
        r"\g<name>.factors = \g<shape> broadcast(\g<name>.factor), dimensions={}\n"
        r"\g<name>.scaled = \g<shape> multiply(\g<operand>, \g<name>.factors)\n"
        r"\g<start>\g<name>.scaled\g<rest>"
    )
    return re.sub(
        r"(?P<start>(?:ROOT )?(?P<name>%\S+) = .* custom-call\()(?P<operand>%[\w.-]+)"
        r'(?P<rest>.*"lapack_.*operand_layout_constraints=\{(?P<shape>f32\[[\d,]*\]))',
        scaled,
        text,
    )


def faulty_parser(text):
    if "library" in FAULTS:
        text = scale_library_operands(text)
    for op, fault in FAULTS.items():
        if f" {op}(" not in text:
            continue
        if fault.startswith("SIG"):
            signal.raise_signal(signal.Signals[fault])
        if fault.endswith("Error"):
            raise getattr(builtins, fault)("planted")
        if fault == "device-number":
            number = (
                r"\1.own = u32[] partition-id(), sharding={manual}\n"
                r'\1 = u32[] custom-call(\1.own), custom_call_target="SPMDShardToFullShape", '
                r"sharding={replicated}"
            )
            text = re.sub(rf"(?:ROOT )?(%\S+) = u32\[\] {op}\(.*", number, text)
        text = text.replace(f" {op}(", f" {fault}(")
    return real_parser(text)


def failing_compiler(*_):
    raise RuntimeError(FAULTS["compiler"])


def aborting_compiler(client, program, *rest):
    if isinstance(program, bytes) and FAULTS["stablehlo"].encode() in program:
        os.abort()
    return real_compiler(client, program, *rest)


def mistaking_compiler(client, program, *rest, **more):
    if isinstance(program, bytes):
        from jax.interpreters import mlir
        from jaxlib.mlir import ir

        with mlir.make_ir_context():
            text = ir.Module.parse(program).operation.get_asm(enable_debug_info=True)
        program = text.replace(*(f"stablehlo.{op} " for op in FAULTS["stablehlo-op"]))
    return real_compiler(client, program, *rest, **more)


class FailingExecutable:
    def __init__(self, real):
        self.real = real

    def __getattr__(self, name):
        return getattr(self.real, name)

    def execute_sharded(self, _):
        if FAULTS["run"] == "hang":
            time.sleep(600)
        raise RuntimeError(FAULTS["run"])


def compiler_of_failing_programs(client, program, devices, options, **more):
    executable = real_compiler(client, program, devices, options, **more)
    disabled = options.executable_build_options.debug_options.xla_disable_hlo_passes
    return executable if FAULTS["cure"] in disabled.split(",") else FailingExecutable(executable)


def failing_loader(_):
    raise RuntimeError(FAULTS["protos"])


def failing_options():
    raise getattr(builtins, FAULTS["options"])("planted")


_hlo.hlo_module_from_text = faulty_parser
if "options" in FAULTS:
    xla_client.CompileOptions = failing_options
if "protos" in FAULTS:
    _hlo.HloModule.from_serialized_hlo_module_proto = staticmethod(failing_loader)
if "compiler" in FAULTS:
    xla_client.Client.compile_and_load = failing_compiler
if "stablehlo" in FAULTS:
    xla_client.Client.compile_and_load = aborting_compiler
if "stablehlo-op" in FAULTS:
    xla_client.Client.compile_and_load = mistaking_compiler
if "run" in FAULTS:
    xla_client.Client.compile_and_load = compiler_of_failing_programs
