"""Approve held claims, so that they go into a dispute.

A held claim is a possible overcharge that is not proved yet. Release it once you have checked it yourself. Your name
and reason are recorded. To give a claim up instead, use `reconciler dismiss`.

Example: reconciler release my-company --doubt 7ecdd28b3f10a9c4 --reason "Checked on the switch"
"""

import argparse

from reconciler.errors import ExitStatus
from reconciler.outputs.disputes import decisions

GROUP = "Review the claims"
add_arguments = decisions.add_arguments


def main(arguments: argparse.Namespace) -> ExitStatus:
    return decisions.decide(arguments, "released")
