"""What a check of one claim returns: the rows of a table, and the numbers behind a figure."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from ...common.arrays import Floats


class Verdict(StrEnum):
    HOLDS = "holds"
    FAILS = "FAILS"
    # The paper's wording admits a case that its proof does not cover, and that case fails.
    NOT_AS_PRINTED = "false as printed"
    # The statement is about the limit, and no round that can be played comes close to it.
    OUT_OF_REACH = "beyond any reachable round"


@dataclass(frozen=True)
class Finding:
    setting: str
    prediction: str
    measurement: str
    verdict: Verdict
    note: str = ""


@dataclass(frozen=True, eq=False)
class Curve:
    """A measurement or a prediction. Curves that belong together share a colour; None is ink."""

    x: Floats
    y: Floats
    label: str = ""
    colour: int | None = 0
    predicted: bool = False
    band: tuple[Floats, Floats] | None = None
    band_label: str = ""


@dataclass(frozen=True, eq=False)
class Panel:
    title: str
    y_label: str
    curves: list[Curve]
    x_scale: Literal["log", "linear"] = "log"
    y_scale: Literal["log", "linear"] = "log"
    label_ends: bool = False  # name each measurement at its end, not in the legend


@dataclass(frozen=True, eq=False)
class Claim:
    name: str
    headline: str
    statement: str
    findings: list[Finding]
    panels: list[Panel]

    @property
    def file_stem(self) -> str:
        return self.name.lower().replace(" ", "-")

    @property
    def failed(self) -> bool:
        return any(finding.verdict is Verdict.FAILS for finding in self.findings)


def holds_if(passed: object, otherwise: Verdict = Verdict.FAILS) -> Verdict:
    return Verdict.HOLDS if passed else otherwise
