"""Shows a bug in XLA, with jax and numpy alone. While the bug is there, this does not exit with 0.

Written by hlofuzz.
"""

import faulthandler
import importlib
import importlib.util
import os
import sys
from typing import Any

import numpy as np

true, false, inf, nan = True, False, np.inf, np.nan

PLATFORM, XLA_FLAGS = "cpu", ""
HLO = """
HloModule lowered

ENTRY %main {
  %p0 = bf16[4] parameter(0)
  %v0 = s64[] bitcast-convert(%p0)
  ROOT %v1 = s32[2] bitcast-convert(%v0)
}
"""
# The type, sizes and elements of each.
INPUTS = [
    ("bfloat16", [4], [0, 0, 0, 0]),
]
# Output, offset, part, and what is allowed: lowest, highest, NaN.
WRONG_ELEMENT = None
# Claimed, and taken.
FALSE_TRIP_COUNT = None


def compile_hlo(client: Any) -> Any:
    """jaxlib takes HLO only by way of StableHLO, and each version in its own way."""
    api = importlib.import_module("jaxlib.xla_client")
    core = api._xla
    has_hlo = importlib.util.find_spec("jaxlib._hlo") is not None
    parser = importlib.import_module("jaxlib._hlo") if has_hlo else core
    proto = parser.hlo_module_from_text(HLO).as_serialized_hlo_module_proto()
    if hasattr(core.mlir, "hlo_to_stablehlo"):
        program = core.mlir.hlo_to_stablehlo(proto)
    else:
        program = core.mlir.xla_computation_to_mlir_module(api.XlaComputation(proto))
    if hasattr(client, "compile_and_load"):
        devices = core.DeviceList((client.local_devices()[0],))
        return client.compile_and_load(program, devices, api.CompileOptions())
    return client.compile(program, api.CompileOptions())


def is_allowed(outputs: list[Any], output: int, offset: int, part: str, allowed: Any) -> bool:
    low, high, may_be_nan = allowed
    value = getattr(outputs[output].reshape(-1)[offset].item(), part)
    wanted = [] if low is None else [f"{low}" if low == high else f"from {low} to {high}"]
    print(f"element {offset} of output {output} has the {part} part {value},", end=" ")
    print("and must be", " or ".join(wanted + ["nan"] * may_be_nan))
    return bool(may_be_nan if value != value else low is not None and low <= value <= high)


def main() -> None:
    os.environ["XLA_FLAGS"] = f"{os.environ.get('XLA_FLAGS', '')} {XLA_FLAGS}".strip()
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)
    device = jax.local_devices(backend=PLATFORM)[0]
    # A hang ends with a traceback, and a status of 1.
    faulthandler.dump_traceback_later(120, exit=True)
    executable = compile_hlo(device.client)
    arrays = [np.array(data, jax.numpy.dtype(name)).reshape(dims) for name, dims, data in INPUTS]
    results = executable.execute([jax.device_put(array, device) for array in arrays])
    outputs = [np.asarray(result) for result in results]
    print("outputs:", *outputs, sep="\n")
    if WRONG_ELEMENT and not is_allowed(outputs, *WRONG_ELEMENT):
        sys.exit("The result is wrong.")
    if FALSE_TRIP_COUNT:
        claimed, taken = FALSE_TRIP_COUNT
        if f'"known_trip_count":{{"n":"{claimed}"}}' in executable.hlo_modules()[0].to_string():
            sys.exit(f"XLA gives a loop of {taken} trips a known_trip_count of {claimed}.")
    print("The bug did not show.")


if __name__ == "__main__":
    main()
