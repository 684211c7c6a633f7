"""Takes a PDF's text as rows of cells, by where its letters stand, and the XML files that are attached to it."""

import re
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from dataclasses import dataclass
from math import atan2, degrees, hypot
from pathlib import Path
from typing import Any, NamedTuple

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices.rows import MAX_CELL_LENGTH, MAX_CELLS, Cell, Row

MAX_PAGES = 300
MAX_PAGE_LETTERS = 100_000

_SHORTER = "Ask the vendor for the invoice without its call details, or as a workbook."


class Pdf(NamedTuple):
    rows: list[Row]
    attachments: list[bytes]


@dataclass
class _Word:
    text: str
    left: float
    right: float
    base: float  # from the top of the page
    size: float
    font: str

    @property
    def middle(self) -> float:
        return self.base - 0.35 * self.size


def is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF")


def pdf_in(path: Path | bytes) -> Pdf:
    import pypdfium2 as pdfium

    try:
        document = pdfium.PdfDocument(path)
        if len(document) > MAX_PAGES:
            raise UnreadableFileError(f"the PDF has more than the limit of {MAX_PAGES} pages. {_SHORTER}")
        attached = map(document.get_attachment, range(document.count_attachments()))
        xml = [bytes(each.get_data()) for each in attached if each.get_name().lower().endswith(".xml")]
        rows: list[Row] = []
        for number, page in enumerate(document, 1):
            rows += _rows(number, _words(page.get_textpage()))
            page.close()
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise UnreadableFileError("the PDF needs a password. Save a copy without one.") from None
        raise UnreadableFileError("the PDF is damaged or cut short. Ask the vendor for it again.") from None
    return Pdf(rows, xml)


def _words(page: Any) -> list[_Word]:
    """Only those that run in the page's main direction. Stamps and notes in the margin do not."""
    from pypdfium2 import raw

    if page.count_chars() > MAX_PAGE_LETTERS:
        raise UnreadableFileError(f"a page has more than the limit of {MAX_PAGE_LETTERS:,} letters. {_SHORTER}")
    found: dict[int, list[_Word]] = {}
    box, matrix, x, y, name = raw.FS_RECTF(), raw.FS_MATRIX(), c_double(), c_double(), create_string_buffer(200)
    word, last_left, widest = None, None, 0.4
    for at in range(page.count_chars()):
        code = raw.FPDFText_GetUnicode(page, at)
        letter = "-" if code in (0x02, 0xAD, 0xFFFE) else chr(min(code, 0x10FFFF))  # the codes of a soft hyphen
        if letter.isspace() or not letter.isprintable() or letter in "■□•":
            # Letters may be spaced out. Where the parser only supposes a space, they must nearly touch.
            word, widest = word if raw.FPDFText_IsGenerated(page, at) else None, 0.15
            continue
        raw.FPDFText_GetMatrix(page, at, matrix)
        raw.FPDFText_GetLooseCharBox(page, at, box)
        raw.FPDFText_GetCharOrigin(page, at, x, y)
        angle = round(degrees(atan2(matrix.b, matrix.a)) / 3) * 3 % 360
        left, right, base = {
            90: (box.bottom, box.top, x.value),
            180: (-box.right, -box.left, y.value),
            270: (-box.top, -box.bottom, -x.value),
        }.get(angle, (box.left, box.right, -y.value))
        is_ligature, last_left = left == last_left, left
        if word and abs(base - word.base) < 1 and (is_ligature or -0.5 < (left - word.right) / word.size < widest):
            word.text, word.right = word.text + letter, max(right, word.right)
        else:
            raw.FPDFText_GetFontInfo(page, at, name, len(name), None)
            size = abs(raw.FPDFText_GetFontSize(page, at)) * hypot(matrix.c, matrix.d)
            size = size if size > 2 else box.top - box.bottom  # a font of drawings has a scale of its own
            word = _Word(letter, left, right, base, max(size, 1), name.value.decode("latin-1").lower())
            found.setdefault(angle, []).append(word)
        widest = 0.4
    main = max((words for angle, words in found.items() if angle % 90 == 0), key=len, default=[])
    return [word for word in main if not re.search("dings|dingbat", word.font)]


def _rows(number: int, words: list[_Word]) -> Iterator[Row]:
    once = {(word.text, round(word.left / 3), round(word.base / 3)): word for word in words}  # bold is often twice
    lines: list[list[_Word]] = []
    for word in sorted(once.values(), key=lambda word: word.middle):
        if lines and word.middle - lines[-1][0].middle < 0.5 * min(word.size, lines[-1][0].size):
            lines[-1].append(word)
        else:
            lines.append([word])
    for line in lines:
        line.sort(key=lambda word: word.left)
        if cells := _cells(line)[:MAX_CELLS]:
            first = line[0]
            yield Row(number, f"page {number}", cells, first.base - first.size, first.size, "bold" in first.font)


def _cells(words: list[_Word]) -> list[Cell]:
    cells: list[Cell] = []
    for word in words:
        text = re.sub(r"^[._]{3,}|[._]{3,}$", "", word.text[:MAX_CELL_LENGTH])  # dots that lead to an amount
        if not text.strip("._|=") or re.fullmatch(r"-{3,}", text):
            continue
        is_typewriter = abs((word.right - word.left) / len(word.text) / word.size - 0.6) < 0.005
        last = cells[-1].text if cells else ""
        is_near = cells and -2 < word.left - cells[-1].right < (0.7 if is_typewriter else 0.5) * word.size
        is_last_digit = re.search(r"\d[.,]\d$", last) and re.fullmatch(r"\d", text)
        is_next_figure = re.search(r"\d[.,]\d+$", last) and re.fullmatch(r"\W{0,2}\d[\d.,]*\)?", text)
        if is_near and (is_last_digit or not is_next_figure):
            whole = f"{last}{'' if is_last_digit else ' '}{text}"
            cells[-1] = Cell(whole[:MAX_CELL_LENGTH], cells[-1].left, word.right)
        else:
            cells.append(Cell(text, word.left, word.right))
    return cells
