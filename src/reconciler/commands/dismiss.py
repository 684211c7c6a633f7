"""Give claims up, so that they go in no pack and raise no warning."""

import argparse

from reconciler.disputes import decisions
from reconciler.errors import ExitStatus

add_arguments = decisions.add_arguments


def main(arguments: argparse.Namespace) -> ExitStatus:
    return decisions.decide(arguments, "dismissed")
