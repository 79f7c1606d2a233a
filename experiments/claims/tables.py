"""The findings as a table, for programs and for readers."""

from collections.abc import Iterable

import pandas as pd

from .findings import Claim

TITLE = "# The paper's claims, checked by simulation"


def findings_table(claims: Iterable[Claim]) -> pd.DataFrame:
    """A table with one row for each finding.

    >>> from belief_samples.experiments.claims import verify
    >>> findings_table([next(verify())])[["claim", "verdict"]]
         claim verdict
    0  Lemma 1   holds
    """
    return pd.DataFrame(
        [
            {"claim": claim.name, **vars(finding), "verdict": finding.verdict.value}
            for claim in claims
            for finding in claim.findings
        ]
    )


def markdown_report(claims: Iterable[Claim], seed: int, figure_format: str) -> str:
    """A report with one section for each claim. It links to figures in the report's own folder.

    >>> from belief_samples.experiments.claims import verify
    >>> markdown_report([next(verify())], seed=1, figure_format="png").splitlines()[-1]
    '![private odds fall exponentially](lemma-1.png)'
    """
    lines = [
        TITLE,
        "",
        'The paper is "Belief Samples Are All You Need For Social Learning" (arXiv 2403.17174). '
        f"The seed is {seed}, and all intervals are at the 95% level.",
    ]
    for claim in claims:
        lines += ["", f"## {claim.name}", "", claim.statement, ""]
        lines += ["| Setting | Prediction | Measurement | Verdict |", "|---|---|---|---|"]
        for row in claim.findings:
            verdict = f"**{row.verdict}**" + f". {row.note}" * bool(row.note)
            lines.append(f"| {row.setting} | {row.prediction} | {row.measurement} | {verdict} |")
        lines += ["", f"![{claim.headline}]({claim.file_stem}.{figure_format})"]
    return "\n".join(lines) + "\n"
