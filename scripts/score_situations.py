"""Measures false and missed claims on simulated vendors, each in one situation from ordinary telecom life.

honest    The files show that the vendor is right. Nothing is claimable, and at most 0.5% of spend is held.
doubtful  The files cannot settle it. Nothing is claimable, and fct_attention names the vendor if anything is amiss.
noise     Honest timers disagree. At most 0.15% of spend is claimable.
planted   The vendor overcharges. At least 90% of that is claimable or held.
confirmed A planted vendor's twin, whose settings have `confirmed`. At least 97% is claimable.
suspect   The vendor overcharges, and the proof has holes. At least 90% is claimable or held.

No vendor may be asked more than three questions.
A planted or suspect claim may pass the truth by 0.75% of spend, since our log cuts talk time down to whole seconds.
A situation's data depends only on the seed and its own name.
"""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path

from situations.scoring import generate, score
from situations.world import SITUATIONS

from reconciler import cli


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="where to make the workspace; it must not exist yet")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=SITUATIONS, default=list(SITUATIONS), metavar="NAME")
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists already")
    generate(arguments.folder, arguments.seed, arguments.only)
    with (arguments.folder / "summary.txt").open("w") as summary, redirect_stdout(summary):
        cli.main(["run", str(arguments.folder)])
    sys.exit(bool(score(arguments.folder)))


if __name__ == "__main__":
    main()
