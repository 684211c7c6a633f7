"""What calamine does not say of an OpenDocument workbook: its size once repeats are expanded, and its merged cells."""

import zipfile
from collections import defaultdict
from xml.parsers import expat

from reconciler.ingest.read.sheets import Merge, damage_refused
from reconciler.ingest.read.source import check_unpacked_size

BYTES_A_CELL = 50  # in calamine's memory, where the empty ones between filled ones count too


class Outline:
    """Refuses a workbook that is too large, before calamine makes a cell of each repeat."""

    def __init__(self, archive: zipfile.ZipFile, packed_bytes: int) -> None:
        self.merges: defaultdict[str, list[Merge]] = defaultdict(list)  # by sheet
        self.starts_in_1904 = False
        self._title = ""
        self._packed_bytes = packed_bytes
        self._earlier_cells = self._text = 0
        self._row = self._column = self._height = self._width = 0
        self._rows_alike = self._cells_alike = 1
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self.element, lambda text: self.add_text(len(text))
        with damage_refused(), archive.open("content.xml") as content:
            parser.ParseFile(content)

    def element(self, name: str, attributes: dict[str, str]) -> None:
        def count(attribute: str) -> int:
            return max(int(attributes.get(attribute, 1)), 1)

        if name == "table:null-date":
            self.starts_in_1904 = attributes.get("table:date-value", "").startswith("1904")
        elif name == "table:table":
            self._title = attributes.get("table:name", "")
            self._earlier_cells += self._height * self._width
            self._row = self._height = self._width = 0
        elif name == "table:table-row":
            self._rows_alike, self._column = count("table:number-rows-repeated"), 0
            self._row += self._rows_alike
        elif name in ("table:table-cell", "table:covered-table-cell"):
            self._cells_alike = count("table:number-columns-repeated")
            if (rows := count("table:number-rows-spanned")) > 1:
                self.merges[self._title].append(Merge(self._column + 1, self._row, self._row + rows - 1))
            self._column += self._cells_alike
            # Spreadsheets end a sheet with a million empty rows, which cost nothing.
            if values := [text for key, text in attributes.items() if "value" in key or "formula" in key]:
                self._height, self._width = self._row, max(self._width, self._column)
                self.add_text(sum(map(len, values)))
        elif name == "text:s":
            self.add_text(count("text:c"))

    def add_text(self, length: int) -> None:
        self._text += length * self._rows_alike * self._cells_alike * (self._height == self._row)
        cells = self._earlier_cells + self._height * self._width
        check_unpacked_size(BYTES_A_CELL * cells + self._text, self._packed_bytes)
