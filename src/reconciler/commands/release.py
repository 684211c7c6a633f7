"""Make held claims claimable, after you have checked them.

A held claim waits for an answer, and goes into no dispute. Your name and reason are recorded.

Example: reconciler release my-company --doubt 7ecdd28b3f10a9c4 --reason "Checked on the switch"
"""

import argparse

from reconciler.errors import ExitStatus
from reconciler.outputs.disputes import decisions

GROUP = "Review the claims"
add_arguments = decisions.add_arguments


def main(arguments: argparse.Namespace) -> ExitStatus:
    return decisions.decide(arguments, "released")
