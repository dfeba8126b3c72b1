"""What came of a check, in the words of the Python program."""

import html
import linecache
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

MOST_OUTPUTS_TO_LIST = 12
COLORS = {"agrees": "#1a7f37", "finding": "#cf222e", "unjudged": "#9a6700"}


def _shortened(path: str | Path) -> str:
    return str(path).removeprefix(f"{Path.cwd()}/")


@dataclass(frozen=True)
class Place:
    """An instruction, and the Python that it came from.

    Attributes:
        instruction: Its name in the HLO.
        op_name: JAX's path to it, such as "jit(f)/layer2/dot_general".
        source: The file and line, such as "model.py:12". It is empty if JAX recorded none.
        code: The text of that line.
    """

    instruction: str
    op_name: str
    source: str
    code: str

    @staticmethod
    def of(place: Mapping[str, str] | None) -> "Place | None":
        if place is None:
            return None
        file, _, line = place["source"].rpartition(":")
        code = linecache.getline(file, int(line)).strip() if line.isdigit() else ""
        return Place(place["instruction"], place["op_name"], place["source"], code)

    def __str__(self) -> str:
        name = self.op_name or self.instruction
        where = f"{_shortened(self.source)}, in {name}" if self.source else name
        return f"{where}\n{self.code}" if self.code else where


@dataclass(frozen=True)
class Finding:
    """A fault of the compiler.

    Attributes:
        kind: "wrong-result", "crash", "error" or "hang".
        blame: The pass or stage of XLA that is at fault.
        evidence: How that is known.
        detail: What is wrong.
        output: The pytree path of a wrong output, such as "result['loss']".
        place: Where the program first goes wrong, if that is known.
        workaround: XLA_FLAGS with which the program was seen to be right, if any were found.
        explaining_precision: For a result from elsewhere, a `precision` at which it would agree.
        cause: The line that silences it in a file of known findings.
        folder: Where it is saved, with a reduced case and a report.md.
    """

    kind: str
    blame: str
    evidence: str
    detail: str
    output: str | None
    place: Place | None
    workaround: str | None
    explaining_precision: str | None
    cause: str
    folder: Path | None

    def _rows(self) -> list[tuple[str, object]]:
        precision = self.explaining_precision
        return [
            ("what", self.detail),
            ("where", self.place),
            ("blame", self.evidence),
            ("avoid it", self.workaround and f"XLA_FLAGS='{self.workaround}'"),
            ("but", precision and f"it is rounding, if the device's dots use {precision}"),
            ("report", self.folder and _shortened(self.folder / "report.md")),
        ]


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict on one program. It prints well, and shows as a table in a notebook.

    Attributes:
        name: The program's, such as "jit_train_step".
        verdict: "agrees", "finding" or "unjudged".
        findings: What is wrong. A failure of a known cause has the verdict "finding", and no entry.
        detail: What is wrong, or why the program was not judged.
        elements: Those of all outputs.
        decided: The elements in which an error would have shown.
        sharpness: In a deep program, the share of an output by which such an error must be off.
        unchecked_outputs: The pytree paths of outputs that rounding leaves undecided.
        conditioning: Why they are undecided.
        noisiest: The instruction that `conditioning` names.
        not_tested: What hlofuzz left out or changed, such as "callbacks".
        devices: On how many the program ran.
        is_unreadable: Whether hlofuzz could not even read the program.
    """

    name: str
    verdict: Literal["agrees", "finding", "unjudged"]
    findings: tuple[Finding, ...]
    detail: str
    elements: int
    decided: int
    sharpness: float
    unchecked_outputs: tuple[str, ...]
    conditioning: str
    noisiest: Place | None
    not_tested: tuple[str, ...]
    devices: int
    is_unreadable: bool

    @staticmethod
    def of(
        name: str,
        outputs: Sequence[str],
        entry: Mapping[str, Any],
        findings: Sequence[Mapping[str, Any]],
        folder: Path,
    ) -> "Result":
        """From one file's part of what `hlofuzz check --json` prints in `folder`."""

        def with_paths(text: str) -> str:
            paths = {f"output {index}": path for index, path in enumerate(outputs)}
            return re.sub(r"\boutput \d+", lambda words: paths.get(words[0], words[0]), text)

        # A finding's own detail is of its reduced case, whose outputs are not the user's.
        detail = with_paths(entry["detail"])
        wrong = entry["wrong_output"]
        is_unreadable = entry["verdict"] == "unreadable"
        return Result(
            name=name,
            verdict="unjudged" if is_unreadable else entry["verdict"],
            findings=tuple(
                Finding(
                    kind=found["kind"],
                    blame=found["blame"],
                    evidence=found["evidence"],
                    detail=detail,
                    output=None if wrong is None else outputs[wrong],
                    place=Place.of(found["first_wrong"]),
                    workaround=found["workaround"] or None,
                    explaining_precision=entry["explaining_precision"] or None,
                    cause=found["cause"],
                    folder=folder / found["path"] if found["path"] else None,
                )
                for found in findings
            ),
            detail=detail,
            elements=entry["elements"],
            decided=entry["decided"],
            sharpness=entry["sharpness"],
            unchecked_outputs=tuple(outputs[index] for index in entry["unchecked_outputs"]),
            conditioning=with_paths(entry["conditioning"]),
            noisiest=Place.of(entry["noisiest"]),
            not_tested=tuple(entry["dropped"]),
            devices=entry["devices"],
            is_unreadable=is_unreadable,
        )

    def _headline(self) -> str:
        if self.verdict == "agrees":
            return f"agrees on {self.decided} of {self.elements} elements"
        if self.verdict == "unjudged":
            return "cannot judge"
        return ", ".join(f"{x.kind} in {x.blame}" for x in self.findings) or "a known finding"

    def _rows(self) -> list[tuple[str, str]]:
        listed = self.unchecked_outputs[:MOST_OUTPUTS_TO_LIST]
        more = len(self.unchecked_outputs) - len(listed)
        is_sharp = self.verdict == "agrees" and self.sharpness > 0
        rows = [
            *(row for finding in self.findings for row in finding._rows()),
            ("what", not self.findings and self.detail),
            ("devices", self.devices > 1 and self.devices),
            ("sharpness", is_sharp and f"an error of {self.sharpness:.1g} of an output would show"),
            ("unchecked", ", ".join(listed) + (f" and {more} more" if more else "")),
            ("why", self.conditioning),
            ("where", self.noisiest),
            ("not tested", ", ".join(self.not_tested)),
        ]
        return [(label, str(value)) for label, value in rows if value]

    def __repr__(self) -> str:
        lines = [f"{self.name}: {self._headline()}"]
        for label, text in self._rows():
            lines.append(f"  {label + ':':12}" + text.replace("\n", "\n" + " " * 16))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        rows = "".join(
            f'<tr><th style="vertical-align:top">{label}</th><td style="text-align:left">'
            f'<pre style="margin:0;white-space:pre-wrap">{html.escape(text)}</pre></td></tr>'
            for label, text in self._rows()
        )
        return (
            f"<p><code>{html.escape(self.name)}</code>: "
            f'<b style="color:{COLORS[self.verdict]}">{html.escape(self._headline())}</b></p>'
            f"<table>{rows}</table>"
        )
