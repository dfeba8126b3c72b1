"""Prints python/hlofuzz/_options.py, from the flags of `check`: generate_options.py HLOFUZZ."""

import json
import subprocess
import sys
import textwrap

# The Python package sets these itself.
OWN_FLAGS = {"--help", "--inputs", "--saved-inputs", "--seed", "--json", "--junit"}

PATH = "str | os.PathLike[str]"
# By what --help calls the flag's value. Any other is a string.
TYPES = {
    "": "bool",
    "N": "int",
    "FLOAT": "float",
    "SHARE": "float",
    "TIME": "float | str",
    "SIZE": "int | str",
    "FILE": PATH,
    "DIR": PATH,
    "PATH": PATH,
}

HEAD = '''\
"""Written by scripts/generate_options.py, from the flags of `hlofuzz check`. Do not edit it."""

import os
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags of `hlofuzz check`, as in `Options(gpu="h100", min_decided=0.9)`.

    One that is None has the command's default, but for these: the target is the XLA of this Python
    and of JAX's default platform, and findings are reduced. `actual` may be the result itself, as a
    pytree. A time is in seconds, or a text such as "2m".
    """
'''


def source(hlofuzz: str) -> str:
    text = HEAD
    for flag in json.loads(subprocess.check_output([hlofuzz, "--describe", "check"])):
        if flag["name"] in OWN_FLAGS:
            continue
        name = flag["name"].removeprefix("--").replace("-", "_")
        annotation = "Any" if name == "actual" else TYPES.get(flag["value"], "str") + " | None"
        words = textwrap.fill(
            f'"""{flag["help"]}."""',
            100,
            initial_indent="    ",
            subsequent_indent="    ",
            break_on_hyphens=False,
        )
        text += f"\n    {name}: {annotation} = None\n{words}\n"
    return text


if __name__ == "__main__":
    print(source(sys.argv[1]), end="")
