"""Has jaxlib turn the other forms of a program into HLO text."""

import re
from dataclasses import dataclass, field

from hlofuzz_xla import wire
from hlofuzz_xla.compiler import Compiler
from hlofuzz_xla.dumps import text_of

BYTECODE_MAGIC = b"ML\xefR"

# For what an error of the conversion holds, the way out.
ADVICE = {
    r"dynamic_\w+' op|tensor<[\dx]*\?": "a size is symbolic; export the program with fixed sizes",
    "__elided__": "a constant's value was left out; print the program with lowered.as_text()",
}


@dataclass
class Conversion:
    hlo: str
    # What to compile in the place of `hlo`, as text or bytecode.
    stablehlo: bytes = b""
    # Of a snapshot: for each argument, a module whose root is that constant.
    arguments: list[str] = field(default_factory=list)


def convert(compiler: Compiler, contents: bytes) -> Conversion:
    """Raises ValueError, or an error of jaxlib's, if the contents are no program."""
    # An HloSnapshot starts with an HloProto, and that with an HloModuleProto.
    nested = [wire.fields(contents)]
    for depth in range(3):
        if _is_module(nested[-1]):
            arguments = nested[0][2] if depth == 2 else []
            return Conversion(
                text_of(compiler, nested[-2][1][0] if depth else contents),
                arguments=[text_of(compiler, _module_of_constant(x)) for x in arguments],
            )
        nested.append(wire.fields(b"".join(nested[-1][1])))
    stablehlo = _stablehlo_in(contents)
    try:
        computation = compiler.core.mlir.mlir_module_to_xla_computation(stablehlo)
    except RuntimeError as error:
        for sign, advice in ADVICE.items():
            if re.search(sign, str(error)):
                raise ValueError(f"{advice}. jaxlib says: {error}") from error
        raise
    return Conversion(text_of(compiler, computation.as_serialized_hlo_module_proto()), stablehlo)


def _is_module(message: wire.Fields) -> bool:
    """Field 2 of an HloModuleProto is the name of one of the computations in field 3."""
    return bool(message[2]) and any(wire.fields(x)[1] == message[2] for x in message[3])


def _module_of_constant(literal: bytes) -> bytes:
    """jaxlib prints a LiteralProto only as a part of a module."""
    shape = b"".join(wire.fields(literal)[1])
    constant = wire.message({1: b"c", 2: b"constant", 3: shape, 8: literal, 35: 1})
    signature = wire.message({2: shape})
    entry = wire.message({1: b"main", 2: constant, 4: signature, 5: 1, 6: 1})
    return wire.message({1: b"argument", 2: b"main", 3: entry, 4: signature, 6: 1})


def _stablehlo_in(contents: bytes) -> bytes:
    start = contents.find(BYTECODE_MAGIC)
    if start == 0:
        return contents
    # jax.export keeps the bytecode whole, after its length, and after that of any derivatives.
    # JAX's own reader also wants the classes of the arguments, which only their program has.
    while start >= 4:
        end = start + int.from_bytes(contents[start - 4 : start], "little")
        following = contents.find(BYTECODE_MAGIC, max(end, start + 1))
        if following < 0:
            return contents[start:end]
        start = following
    if b"\0" in contents or b"func" not in contents:
        raise ValueError("it is no whole HloModuleProto, HloProto or HloSnapshot")
    return contents.decode("utf-8-sig").encode()
