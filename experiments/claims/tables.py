"""The findings as a table, for programs and for readers."""

from collections.abc import Iterable

import pandas as pd

from .findings import Claim

TITLE = "# The paper's claims, checked by simulation"


def findings_table(claims: Iterable[Claim]) -> pd.DataFrame:
    return pd.DataFrame(
        [
            {"claim": claim.name, **vars(finding), "verdict": finding.verdict.value}
            for claim in claims
            for finding in claim.findings
        ]
    )


def markdown_report(claims: Iterable[Claim], seed: int, figure_format: str) -> str:
    """A section for each claim, which shows the figure of its name from the same folder."""
    lines = [
        TITLE,
        "",
        'The paper is "Belief Samples Are All You Need For Social Learning" (arXiv 2403.17174). '
        f"The seed is {seed}, and intervals are 95%.",
    ]
    for claim in claims:
        lines += ["", f"## {claim.name}", "", claim.statement, ""]
        lines += ["| Setting | Prediction | Measurement | Verdict |", "|---|---|---|---|"]
        for row in claim.findings:
            verdict = f"**{row.verdict}**" + f". {row.note}" * bool(row.note)
            lines.append(f"| {row.setting} | {row.prediction} | {row.measurement} | {verdict} |")
        lines += ["", f"![{claim.headline}]({claim.file_stem}.{figure_format})"]
    return "\n".join(lines) + "\n"
