"""Plants faults in the real jaxlib, so that a test needs no bug of XLA's own.

Python runs this at its start, if this folder is on PYTHONPATH. PLANTED_IN_JAXLIB is JSON, such as
{"xor": "or", "divide": "SIGFPE"}: XLA's parser then takes each xor for an or, and dies of a divide.
"""

import json
import os
import signal

# As hlofuzz's worker sets it, since it forks after the import.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from jaxlib import _hlo  # noqa: E402

real_parser = _hlo.hlo_module_from_text


def faulty_parser(text):
    for op, fault in json.loads(os.environ["PLANTED_IN_JAXLIB"]).items():
        if fault.startswith("SIG") and f" {op}(" in text:
            signal.raise_signal(signal.Signals[fault])
        text = text.replace(f" {op}(", f" {fault}(")
    return real_parser(text)


_hlo.hlo_module_from_text = faulty_parser
