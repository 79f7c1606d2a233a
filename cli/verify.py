"""Check the paper's lemmas and theorem, and our forecast, by simulation.

This writes claims.md, claims.csv and one figure for each claim. The exit status is 1 if a check
fails.
"""

import argparse
from collections import Counter

from .numbers import count
from .outputs import add_overwrite_argument, begins, check_nothing_is_lost
from .paths import typed_path
from .plot import FORMATS
from .printing import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--out",
        metavar="DIR",
        type=typed_path,
        default="verification",
        help="the folder for the report (default: %(default)s)",
    )
    add("--seed", metavar="N", type=count, default=1, help="the random seed (default: %(default)s)")
    add(
        "--format",
        choices=FORMATS,
        default="png",
        help="the file type of the figures (default: %(default)s)",
    )
    add_overwrite_argument(parser)


def run(args: argparse.Namespace) -> int:
    from ..experiments.claims import findings_table, markdown_report, verify
    from ..experiments.claims.tables import TITLE
    from ..visualization.figures.claims import claim_figure
    from ..visualization.figures.style import save_figure

    # A folder whose report is ours holds our table and figures too.
    is_ours = args.overwrite or begins(args.out / "claims.md", TITLE)
    for name in () if is_ours else ("claims.md", "claims.csv"):
        check_nothing_is_lost("--out", args.out / name)
    checks = verify(seed=args.seed)
    args.out.mkdir(parents=True, exist_ok=True)
    claims = []
    for claim in checks:
        claims.append(claim)
        say(f"{claim.name}. {claim.statement}", indent=0)
        for finding in claim.findings:
            say(f"[{finding.verdict}] {finding.setting}")
            say(f"predicted: {finding.prediction}", indent=6)
            say(f"measured:  {finding.measurement}", indent=6)
            if finding.note:
                say(finding.note, indent=6, hang=0)
        print()

    figures = [args.out / f"{claim.file_stem}.{args.format}" for claim in claims]
    for path in () if is_ours else figures:
        check_nothing_is_lost("--out", path)
    report = markdown_report(claims, args.seed, args.format)
    (args.out / "claims.md").write_text(report, encoding="utf-8")
    for claim, path in zip(claims, figures, strict=True):
        save_figure(claim_figure(claim), path)
    table = findings_table(claims)
    # With a byte-order mark, Excel shows the ± sign.
    table.to_csv(args.out / "claims.csv", index=False, encoding="utf-8-sig")
    tally = ", ".join(f"{verdict}: {n}" for verdict, n in Counter(table.verdict).items())
    say(f"There are {len(table)} findings ({tally}). All intervals are at the 95% level.", indent=0)
    say(f"The table and the figures are in {args.out}.", indent=0)
    return int(any(claim.failed for claim in claims))
