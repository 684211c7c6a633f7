"""Turns a rate deck's rows into one row per E.164 prefix."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.fields import column, in_line_order, rows_not_left_out, simplified, text, with_columns
from reconciler.settings.reading import Reading

MAX_PREFIXES_IN_A_ROW = 100_000
MAX_PREFIXES_FROM_LISTS = 20_000_000

_EXIT_CODE = r"^(\+|00|011) *"
_NPA_NXX = r"^[2-9]\d\d[ -]?[2-9]\d\d\d?$"
# A dial plan's pattern or a regular expression. What stands for any ending says nothing of the prefix.
_PATTERN = re.compile(
    r"(?<![\w\]])(?P<start>[\^_]?(?:\\\+\??)?)(?P<digits>\d(?:[\dxXNZ]|\[(?:\d(?:-\d)?)+\]){0,14}?)"
    r"(?P<end>(?:[xX*%!#]|(?:\.|\\d|\[0-9\])(?:[*+]|\{[\d,]+\})|\\d|\.){0,20}+\$?)(?= *(?:[,;|\n]|$))"
)
_STANDS_FOR = {"x": "[0-9]", "X": "[0-9]", "N": "[2-9]", "Z": "[1-9]"}
_BY_STATE = ("interstate_rate", "intrastate_rate")


def prefixes_in(cell: str, is_joined: bool = False, is_nanp: bool = False) -> list[str]:
    """Reads `+44`, `1 876`, `9370, 9371`, `4420-4425`, `61 38,39` and patterns. Raises ValueError with the cause."""
    cell = re.sub(r"[^\S\n]+", " ", cell)
    if re.search(r"\d[eE]\+?\d", cell):
        raise ValueError("was turned into scientific notation by a spreadsheet, and its digits are lost")
    if re.fullmatch(r"\d{1,3}(,\d{3})+", cell) and len({group[:2] for group in cell.split(",")}) > 1:
        raise ValueError("could be a list or one prefix with thousands separators; put a space after a list's commas")
    if re.search(r"[^\d\s,;|+-]", cell):
        cell = _PATTERN.sub(_written_out, cell)
    tidy = re.sub(r" *(?:[-\u2013]|\bto\b|\.\.) *", "-", re.sub(r"""\.0$|[()="']""", "", cell))
    found: list[str] = []
    head = ""
    for item in filter(None, (item.strip() for item in re.split(r"[,;|\n]", tidy))):
        is_full = not head or item.startswith("+")
        words = (re.sub(_EXIT_CODE, "", item) if is_full else item).replace("+", "").split()
        if not words or not all(re.fullmatch(r"[0-9]+(-[0-9]+)*", word) for word in words):
            raise ValueError("is not a dialling prefix, a list of them or a range")
        if len(words) > 1 and not is_joined and not is_nanp and _is_spaced_list(words):
            found += [prefix for word in words for prefix in _range(word, "", is_nanp)]
        else:
            if len(words) > 1 or is_full:
                head = "".join(words[:-1]).replace("-", "")
            elif not is_joined and words[0].startswith(head) and words[0] != head:
                raise ValueError(f"does not show whether {words[0]} already has the code {head}")
            found += _range(words[-1], head, is_nanp)
        if len(found) > MAX_PREFIXES_IN_A_ROW:
            raise ValueError(f"holds more than the limit of {MAX_PREFIXES_IN_A_ROW:,} prefixes")
    return list(dict.fromkeys(found))


def _written_out(pattern: re.Match[str]) -> str:
    """The prefixes that a pattern allows, as a list."""
    places = (_STANDS_FOR.get(place, place) for place in re.findall(r"\[.*?\]|.", pattern["digits"]))
    try:
        choices = [re.findall(place, "0123456789") for place in places]
    except re.error:
        raise ValueError("has a range of digits that runs backwards") from None
    if prod(map(len, choices)) > MAX_PREFIXES_IN_A_ROW:
        raise ValueError(f"holds more than the limit of {MAX_PREFIXES_IN_A_ROW:,} prefixes")
    return ", ".join(map("".join, product(*choices)))


def _is_spaced_list(words: list[str]) -> bool:
    """`9370 9371` is two prefixes, and `44 20` or `1201 555` is one."""
    first = words[0].split("-")[0]
    if len(first) > 3:
        return all(len(word) > 3 or word[:2] == first[:2] for word in words)
    return len(first) > 1 and all(word.startswith(first[:2]) and len(word) > 2 for word in words[1:])


def _range(word: str, head: str, is_nanp: bool) -> list[str]:
    low, *rest = word.split("-")
    if len(rest) != 1 or (is_nanp and not head and len(low) <= 4):
        return [head + word.replace("-", "")]
    high = rest[0]
    if len(low) == len(high) and (head or len(low) > 3 or low[:2] == high[:2]):
        if not 0 <= int(high) - int(low) < MAX_PREFIXES_IN_A_ROW:
            raise ValueError(f"is a range that runs backwards or past the limit of {MAX_PREFIXES_IN_A_ROW:,} prefixes")
        return [f"{head}{number:0{len(low)}}" for number in range(int(low), int(high) + 1)]
    if len(low) <= 3 and not head:
        return [low + high]
    raise ValueError("could be a range or a single prefix; write both ends of a range in full")


class Prefixes:
    def __init__(self, reading: Reading, controls: Controls) -> None:
        self._reading, self._controls = reading, controls
        self._is_joined = len(reading.places().get("prefix", [])) > 1
        self._code = reading.prefix_country_code
        self._expanded = 0

    def tables(self, table: pa.Table) -> Iterator[pa.Table]:
        table = with_columns(table, prefix=column(table, "prefix"))
        self._code = self._code or self._missing_code(rows_not_left_out(table))
        if self._code not in (None, "none", "1"):
            # A national list can hold international codes too, and its own 0113 does not start with an exit code.
            is_complete = pc.match_substring_regex(table["prefix"], r"^(\+|00)")
            national = pc.replace_substring_regex(table["prefix"], r"(^|[,;|-] *)0([1-9])", r"\1\2")
            table = with_columns(
                table, prefix=pc.if_else(is_complete, table["prefix"], national), is_complete=is_complete
            )
        bare = pc.replace_substring_regex(table["prefix"], _EXIT_CODE, "")
        is_plain = pc.match_substring_regex(bare, r"^\d*$")
        if self._is_joined:
            is_plain = pc.match_substring_regex(bare, r"^[\d ]*$")
            bare = pc.replace_substring(bare, " ", "")
        if "origin_prefix" in table.column_names:
            is_plain = pc.and_(is_plain, pc.equal(pc.fill_null(table["origin_prefix"], text("")), text("")))
        plain = with_columns(table, prefix=bare).filter(is_plain)
        rows: list[dict[str, object]] = []
        for row in table.filter(pc.invert(is_plain)).to_pylist():
            rows += self._expand(row)
            if len(rows) > MAX_PREFIXES_IN_A_ROW:
                is_before = pc.less(plain["line"], row["line"])
                yield self._merged(plain.filter(is_before), rows)
                plain, rows = plain.filter(pc.invert(is_before)), []
        yield self._merged(plain, rows)

    def _expand(self, row: dict[str, object]) -> list[dict[str, object]]:
        if row.get("left_out") or row.get("damage"):
            return [row]
        lists: dict[str, list[str]] = {}
        for name in ("prefix", "origin_prefix"):
            cell = str(row.get(name) or "")
            is_any = name == "origin_prefix" and cell.lower() in ("*", "any", "all", "default")
            is_own = name == "prefix"
            try:
                found = [] if is_any else prefixes_in(cell, is_own and self._is_joined, is_own and self._code == "1")
            except ValueError as error:
                return [row | {"problem": f"{name} {cell[:80]!r} {error}"}]
            lists[name] = found or [""]
        count = len(lists["prefix"]) * len(lists["origin_prefix"])
        self._expanded += count
        if count > 10 * MAX_PREFIXES_IN_A_ROW or self._expanded > MAX_PREFIXES_FROM_LISTS:
            raise UnreadableFileError(
                f"line {row['line']}: its lists and ranges pass the limit of {10 * MAX_PREFIXES_IN_A_ROW:,} prefixes "
                f"from a row or {MAX_PREFIXES_FROM_LISTS:,} from a file. Ask for a deck with shorter prefixes."
            )
        shared = row | {"raw_text": str(row["raw_text"])[:500]} if count > 1 else row
        return [shared | {"prefix": own, "origin_prefix": origin} for own, origin in product(*lists.values())]

    def _merged(self, plain: pa.Table, rows: list[dict[str, object]]) -> pa.Table:
        extra = [pa.field(name, pa.string()) for name in ("problem", "origin_prefix") if name not in plain.column_names]
        table = in_line_order([plain, pa.Table.from_pylist(rows, pa.schema([*plain.schema, *extra]))])
        if self._code in (None, "none"):
            return table
        # No North American area code starts with 1, so a 1 there is the country's.
        start = r"^([2-9])" if self._code == "1" else r"^(\d)"
        coded = pc.replace_substring_regex(table["prefix"], start, rf"{self._code}\1")
        is_complete = table["is_complete"] if "is_complete" in table.column_names else False
        return with_columns(table, prefix=pc.if_else(is_complete, table["prefix"], coded))

    def _missing_code(self, table: pa.Table) -> str:
        named = "".join(map(str, self._reading.places().get("prefix", [])))
        layout = self._controls.layout
        if "npa" in simplified(named + (layout.values(layout.header).get("prefix", "") if layout else "")):
            return "1"
        prefixes = table["prefix"].filter(pc.not_equal(table["prefix"], text("")))
        fitting = pc.sum(pc.match_substring_regex(prefixes, _NPA_NXX), min_count=0).as_py()
        if fitting <= 0.9 * len(prefixes):
            return "none"
        if any(name in table.column_names and pc.any(pc.not_equal(table[name], "")).as_py() for name in _BY_STATE):
            return "1"
        if len(pc.unique(pc.utf8_slice_codeunits(prefixes, 0, 2))) < 3:
            return "none"  # one or two countries' own codes
        raise UnreadableFileError(
            f"prefixes such as {prefixes[0].as_py()} could be North American NPA-NXX codes without their 1. "
            "Set `prefix_country_code: 1` on the feed if so, or `prefix_country_code: none` if they are complete."
        )
