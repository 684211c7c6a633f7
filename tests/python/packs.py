"""Reads a dispute pack as its recipient would."""

import zipfile

from openpyxl import load_workbook


def workbook(folder):
    [file] = folder.glob("*.xlsx")
    return load_workbook(file)


def sheet(folder, name):
    """A detail sheet's rows, by their headings."""
    book = workbook(folder)
    if name not in book:
        return []
    titles, *rows = book[name].iter_rows(min_row=2, values_only=True)
    return [dict(zip(titles, row, strict=True)) for row in rows]


def everything_in(folder):
    texts = []
    for file in folder.iterdir():
        if file.suffix == ".xlsx":
            with zipfile.ZipFile(file) as parts:
                texts += [parts.read(name).decode() for name in parts.namelist()]
        else:
            texts.append(file.read_text("utf-8"))
        texts.append(file.name)
    return "\n".join(texts)
