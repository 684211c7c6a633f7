"""What the commands that write to the audit log have in common."""

import argparse
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from reconciler.audit import log
from reconciler.workspace import Workspace


@dataclass(frozen=True)
class Author:
    by: str
    reason: str | None
    reference: str | None

    @classmethod
    def of(cls, arguments: argparse.Namespace) -> "Author":
        return cls(arguments.by or log.login(), getattr(arguments, "reason", None), arguments.reference)

    def audit(self, workspace: Workspace, action: str, details: Mapping[str, object]) -> None:
        log.record(workspace, action, {**details, "reason": self.reason}, by=self.by, reference=self.reference)


def add_author(parser: argparse.ArgumentParser, *, needs_reason: bool | None = None) -> None:
    """With `needs_reason` left out, the command takes no reason."""
    if needs_reason is not None:
        parser.add_argument("--reason", type=_words, required=needs_reason, help="why, for the record")
    parser.add_argument("--by", type=_words, metavar="NAME", help="who did this (default: your login name)")
    parser.add_argument("--reference", type=_words, help="the ticket or request behind it, for the audit log")


def iso_date(text: str) -> date:
    try:
        if re.fullmatch(r"2[0-9]{3}-[0-9]{2}-[0-9]{2}", text):
            return date.fromisoformat(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("write a date such as 2026-12-04")


def _words(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("must not be empty")
    return text.strip().encode(errors="replace").decode()
