"""The claims of "Belief Samples Are All You Need For Social Learning" (arXiv 2403.17174), and our
forecast, each compared with simulation."""

from collections.abc import Iterator

from ...agents import Rule
from .counts import lemma_4, lemma_5, lemma_6, lemma_7
from .findings import Claim, Finding, Verdict
from .learning import forecast_slopes, mislearning, theorem_1
from .runs import Runs
from .signals import lemma_1, lemma_2, lemma_3, proposition_1
from .tables import findings_table, markdown_report

CHECKS = (
    lemma_1,
    lemma_2,
    lemma_3,
    lemma_4,
    proposition_1,
    lemma_5,
    lemma_6,
    lemma_7,
    theorem_1,
    mislearning,
    forecast_slopes,
)

__all__ = ["Claim", "Finding", "Verdict", "findings_table", "markdown_report", "verify"]


def verify(rule: str | Rule = "belief-samples", seed: int = 1) -> Iterator[Claim]:
    """Check each claim in turn, with `rule` in the place of the paper's.

    The findings that need a leap are left out for a rule that cannot leap.

    >>> claim = next(verify())
    >>> claim.name, claim.failed
    ('Lemma 1', False)
    """
    runs = Runs(rule, seed)
    return (check(runs) for check in CHECKS)
