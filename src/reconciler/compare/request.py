"""What the user asked to compare, and the command that would ask it again."""

import shlex
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class SideRequest:
    name: str  # ours or theirs
    path: Path
    answers: dict[str, str]  # a field and its column, or another key of a feed and its value
    only: tuple[str, str] | None  # a column, and the value that a row must have there


@dataclass(frozen=True)
class Request:
    ours: SideRequest
    theirs: SideRequest
    country: str | None
    out: Path | None
    as_json: bool

    def command(self, more_answers: dict[str, dict[str, str]]) -> str:
        """`more_answers` are by side."""
        words = ["reconciler", "compare", str(self.ours.path), str(self.theirs.path)]
        words += ["--country", self.country] if self.country else []
        words += ["--out", str(self.out)] if self.out else []
        words += ["--json"] * self.as_json
        for side in (self.ours, self.theirs):
            words += [f"--{side.name}-only", "=".join(side.only)] if side.only else []
            for key, value in (side.answers | more_answers.get(side.name, {})).items():
                words += [f"--{side.name}", f"{key}={value}"]
        return shlex.join(words)
