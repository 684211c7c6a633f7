"""A printed document as rows of cells, whether it came as a PDF, a workbook or delimited text."""

import re
from dataclasses import dataclass

MAX_CELLS = 60
MAX_CELL_LENGTH = 500

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width letters and digits


@dataclass(frozen=True)
class Cell:
    """Its edges are in points, or in columns of a sheet."""

    text: str
    left: float
    right: float

    def overlap(self, other: "Cell") -> float:
        """Negative by their distance, where they are apart."""
        return min(self.right, other.right) - max(self.left, other.left)

    def followed_by(self, other: "Cell") -> "Cell":
        text = f"{self.text}{'' if re.search('[a-z]-$', self.text) else ' '}{other.text}"[:MAX_CELL_LENGTH]
        return Cell(text, min(self.left, other.left), max(self.right, other.right))


@dataclass(eq=False)
class Row:
    line: int  # in a PDF, the page
    page: str  # or sheet
    cells: list[Cell]
    top: float = 0
    height: float = 0  # of its letters. A sheet's rows have none
    is_bold: bool = False

    @property
    def text(self) -> str:
        return "  ".join(cell.text for cell in self.cells)

    @property
    def at(self) -> tuple[int, float]:
        return self.line, self.top

    @property
    def spread(self) -> list[str]:
        """A sheet's cells in their columns."""
        texts = {at if self.height else int(cell.left): cell.text for at, cell in enumerate(self.cells)}
        return [texts.get(at, "") for at in range(max(texts) + 1)]

    @property
    def place(self) -> str:
        return self.page if self.height else ", ".join(filter(None, [self.page, f"line {self.line}"]))

    def gap_to(self, lower: "Row") -> float:
        return lower.top - self.top - self.height if lower.page == self.page else float("inf")

    def under(self, cell: Cell) -> Cell | None:
        """This row's cell that is in the same column as a cell of another row."""
        nearest = max(self.cells, key=cell.overlap)
        return nearest if nearest.overlap(cell) > 0 else None


def row_of(line: int, sheet: str, texts: list[str]) -> Row | None:
    spaced = (" ".join(text[:MAX_CELL_LENGTH].translate(_NARROW).split()) for text in texts[:MAX_CELLS])
    cells = [Cell(text, at, at + 1) for at, text in enumerate(spaced) if text]
    return Row(line, sheet, cells) if cells else None
