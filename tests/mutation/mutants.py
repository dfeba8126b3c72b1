"""Lists the small faults that mutate.py can plant in a C++ file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SWAPS = [
    (" == ", " != "), (" != ", " == "), (" < ", " <= "), (" <= ", " < "), (" > ", " >= "),
    (" >= ", " > "), (" && ", " || "), (" || ", " && "), (" + ", " - "), (" - ", " + "),
    (" += ", " -= "), (" -= ", " += "), (" * ", " + "), (" / ", " * "), (" % ", " / "),
    ("true", "false"), ("false", "true"), ("std::min", "std::max"), ("std::max", "std::min"),
    ("all_of", "any_of"), ("any_of", "all_of"), ("continue;", "break;"),
]  # fmt: skip
OPERATORS = [(re.escape(old), new) for old, new in SWAPS] + [
    (r"!(?=[\w(])", ""),
    (r"(?<![\w.'])0(?![\w.'])", "1"),
    (r"(?<![\w.'])1(?![\w.'])", "0"),
    # A call that is a whole statement.
    (r"^ +(?!return|HLO_CHECK)[\w.>:\[\]-]+\([^;\n]*\);$", ";"),
]

# What follows the condition of an `if` that declines to rewrite.
DECLINES = re.compile(r"\s*\{?\s*(return (false|nullptr|std::nullopt|\{\})|continue);")
# A test that only guards a dereference. Without it the pass crashes at once, which says nothing.
GUARDS_ACCESS = re.compile(r"has_value\(\)|nullptr|\.ok\(\)")


@dataclass(frozen=True)
class Mutant:
    """`file`, with its characters from `start` up to `end` replaced by `new`."""

    file: Path
    start: int
    end: int
    new: str

    def source(self) -> str:
        text = self.file.read_text()
        return text[: self.start] + self.new + text[self.end :]

    def place(self, top: Path) -> str:
        """Such as passes/cleanup/cse.cc:61:9, for the line and column at which it starts."""
        lines = self.file.read_text()[: self.start].split("\n")
        return f"{self.file.relative_to(top)}:{len(lines)}:{len(lines[-1]) + 1}"

    def describe(self, top: Path) -> str:
        text = self.file.read_text()
        before = text[: self.start].rpartition("\n")[2]
        after = text[self.end :].partition("\n")[0]
        old, new = (
            " ".join(f"{before}{middle}{after}".split())
            for middle in (text[self.start : self.end], self.new)
        )
        return f"{self.place(top)}\n  - {old}\n  + {new}"


def code_of(file: Path) -> str:
    """Blanks out strings, comments and directives, and keeps all offsets."""
    return re.sub(
        r'"[^"\n]*"|//.*|^#.*', lambda text: "_" * len(text[0]), file.read_text(), flags=re.M
    )


def slips_in(file: Path) -> Iterator[Mutant]:
    """A wrong operator or number, or a lost statement."""
    for pattern, replacement in OPERATORS:
        for match in re.finditer(pattern, code_of(file), re.M):
            yield Mutant(file, match.start(), match.end(), replacement)


def terms_of(code: str, start: int, operator: str) -> list[tuple[int, int]]:
    """The spans of the operands of `operator` in the expression that begins at `start`."""
    spans, depth = [], 0
    for token in re.compile(r"[][(){};]|&&|\|\|").finditer(code, start):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        has_ended = depth < 0 or (depth == 0 and token[0] == ";")
        if has_ended or (depth == 0 and token[0] == operator):
            spans.append((start, token.start()))
            start = token.end()
        if has_ended:
            break
    return spans


def weakened_preconditions_in(file: Path) -> Iterator[Mutant]:
    """One reason to decline is lost, or one of several conditions for going ahead."""
    code = code_of(file)
    for match in re.finditer(r"\bif \(|\breturn ", code):
        reasons = terms_of(code, match.end(), "||")
        conditions = terms_of(code, match.end(), "&&")
        if match[0] != "return " and DECLINES.match(code, reasons[-1][1] + 1):
            spans, new = reasons, "false"
        else:
            spans, new = conditions if len(conditions) > 1 else [], "true"
        for start, end in spans:
            if not GUARDS_ACCESS.search(code, start, end):
                yield Mutant(file, start, end, new)
