"""A new opcode in jaxlib forces a decision: model it, or list it as unmodelled."""

import importlib
import importlib.util
import re
from pathlib import Path

OPS = Path(__file__).parent.parent.parent / "ir" / "ops"
# Where XLA's enumerator is not its name in HLO text.
SPELLINGS = {
    "clz": "count-leading-zeros",
    "cos": "cosine",
    "exp": "exponential",
    "expm1": "exponential-minus-one",
    "log1p": "log-plus-one",
    "optimizationbarrier": "opt-barrier",
    "populationcount": "popcnt",
    "sin": "sine",
}


def opcodes_of_jaxlib():
    holder = "jaxlib._hlo" if importlib.util.find_spec("jaxlib._hlo") else "jaxlib._jax"
    names = [name[1:].lower() for name in importlib.import_module(holder).HloOpcode.__members__]
    return {SPELLINGS.get(name, name).replace("-", "") for name in names}


def names_in(file):
    rows = re.findall(r'^HLO_\w+\((?:k\w+, )?"([\w-]+)"', (OPS / file).read_text(), re.MULTILINE)
    return {name.replace("-", "") for name in rows}


def test_each_opcode_of_jaxlib_is_in_one_table():
    modelled, unmodelled = names_in("ops.def"), names_in("unmodelled_ops.def")
    assert len(opcodes_of_jaxlib()) > 100
    assert opcodes_of_jaxlib() - modelled - unmodelled == set()
    assert modelled & unmodelled == set()
