"""Make held claims claimable, on your own judgement."""

import argparse

from reconciler.disputes import decisions
from reconciler.errors import ExitStatus

add_arguments = decisions.add_arguments


def main(arguments: argparse.Namespace) -> ExitStatus:
    return decisions.decide(arguments, "released")
