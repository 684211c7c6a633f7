"""An explanation as text: sections of labelled lines."""

import shlex
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from textwrap import TextWrapper

from reconciler.outputs.marts import Row
from reconciler.outputs.tables import plain

WIDTH, LABEL_WIDTH = 118, 13


class Page:
    def __init__(self, folder: str) -> None:
        self.folder = folder  # as it was typed
        self._lines: list[str] = []

    def __str__(self) -> str:
        return "\n".join(self._lines).lstrip("\n")

    def section(self, title: str) -> None:
        self._lines += ["", plain(title)]

    def add(self, label: str, *sentences: str | None) -> None:
        """A line with nothing to say is left out."""
        if text := plain(joined(" ", sentences)):
            wrapper = TextWrapper(WIDTH, f"  {label:{LABEL_WIDTH}}", " " * (LABEL_WIDTH + 2))
            wrapper.break_long_words = wrapper.break_on_hyphens = False
            self._lines.append(wrapper.fill(text))

    def command(self, label: str, name: str, *words: str) -> None:
        """On one line, so that it can be copied."""
        self._lines.append(plain(f"  {label:{LABEL_WIDTH}}{shlex.join(['reconciler', name, self.folder, *words])}"))


def joined(separator: str, parts: Iterable[object]) -> str:
    """Leaves out the parts that do not apply."""
    return separator.join(str(part) for part in parts if part)


def place(file: str | None, line: int | None) -> str | None:
    return file and (f"{file}, line {line}" if line else file)


def moment(at: datetime) -> str:
    return f"{at.isoformat(' ', 'milliseconds' if at.microsecond else 'seconds')} UTC"


def seconds(value: Decimal | float) -> str:
    return f"{value:.3f}".rstrip("0").rstrip(".") + " s"


def stop(text: str | None) -> str | None:
    return text and (text if text.endswith((".", "?", "!")) else f"{text}.")


def sides_of(call: Row) -> str:
    """Names a row of fct_call_reconciliation by its ids, or else by where it is."""
    record = call.vendor_record_id or f"at {place(call.vendor_file, call.vendor_line)}"
    own_call = call.own_call_id or f"at {place(call.own_file, call.own_line)}"
    theirs, ours = call.vendor_file and f"the CDR {record}", call.own_file and f"our call {own_call}"
    return f"{theirs}, paired with {ours}" if theirs and ours else f"{theirs or ours}, unpaired"
