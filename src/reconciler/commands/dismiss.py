"""Give up claims that you do not want to dispute.

A dismissed claim goes into no dispute, and raises no more questions. Your name and reason are recorded.

Example: reconciler dismiss my-company --vendor acme --reason "Too small to pursue"
"""

import argparse

from reconciler.errors import ExitStatus
from reconciler.outputs.disputes import decisions

GROUP = "Review the claims"
add_arguments = decisions.add_arguments


def main(arguments: argparse.Namespace) -> ExitStatus:
    return decisions.decide(arguments, "dismissed")
