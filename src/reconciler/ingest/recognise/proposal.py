"""A feed that `inspect` proposes, with what came of trying it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reconciler.ingest.read.fields import simplified
from reconciler.ingest.recognise.columns import Column
from reconciler.ingest.recognise.draft import Draft
from reconciler.ingest.recognise.trial import Trial, footnotes, try_feed
from reconciler.records import TARIFF_KINDS


@dataclass(eq=False)
class Proposal:
    """`keys` are the feed's own. With any of `questions` open, it may read its files wrongly."""

    keys: dict[str, Any]
    trial: Trial = field(default_factory=Trial)
    questions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    currency: str | None = None
    path: Path = Path()  # of the file that it was tried on
    draft: Draft | None = None  # unless it is a preset or a printed invoice
    titles: list[list[str]] = field(default_factory=list)  # the first rows of each sheet of the file
    others: list["Proposal"] = field(default_factory=list)  # for the file's other sheets or members

    @property
    def missing(self) -> list[str]:
        """The required fields for which no column was found."""
        return self.draft.missing if self.draft else []

    def subject(self) -> str:
        part = f"sheet {self.keys['sheet']}" if "sheet" in self.keys else self.keys.get("members")
        return f"{self.path.name} ({part})" if part else self.path.name

    def map(self, name: str, column: Column) -> None:
        columns = self.keys.get("columns", {})
        if simplified(str(columns.get(name, name))) != simplified(str(column.place)):
            self.keys["columns"] = columns | {name: column.place}
            self.try_again()

    def try_again(self) -> None:
        """The questions of the last trial give way to those of this one."""
        trial = try_feed(self.path, self.keys)
        if self.keys["kind"] in TARIFF_KINDS and (patterns := footnotes(trial)):
            self.keys["skip_rows"] = [*self.keys.get("skip_rows", []), *patterns]
            self.notes += [f"Skipped as a note: {row['raw_text'][:120]}" for row in trial.refused]
            trial = try_feed(self.path, self.keys)
        self.questions = [each for each in self.questions if each not in self.trial.questions] + trial.questions
        self.trial = trial
