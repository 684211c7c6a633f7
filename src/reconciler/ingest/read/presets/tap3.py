"""TAP3 roaming batches, in ASN.1 BER. Only the voice calls are records; a record's line is its number in the batch."""

from collections.abc import Iterator
from decimal import Decimal
from enum import IntEnum
from itertools import islice

import pyarrow as pa
from asn1crypto import parser

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.fields import table_of
from reconciler.ingest.read.presets.calls import ANSWERED, PresetFile

MAX_DEPTH = 20


class Tag(IntEnum):
    BATCH = 1
    NOTIFICATION = 2
    EVENTS = 3
    ORIGINATED_CALL = 9
    TERMINATED_CALL = 10
    LOCAL_TIME = 16
    EVENT_COUNT = 43
    START = 44
    CHARGE = 62
    CHARGE_DETAIL = 63
    CHARGE_TYPE = 71
    FILE_SEQUENCE = 109
    FILE_TYPE = 110
    IMSI = 129
    MSISDN = 152
    TELESERVICE = 218
    DURATION = 223
    OFFSET = 231
    OFFSET_CODE = 232
    OFFSET_INFO = 233
    DECIMAL_PLACES = 244
    DIALLED_DIGITS = 279
    CALLING_NUMBER = 405
    CALLED_NUMBER = 407
    CAMEL_FEE = 422


def _children(data: bytes) -> Iterator[tuple[int, bool, bytes]]:
    """Each element's tag, whether it holds others, and its contents."""
    at = 0
    while at < len(data):
        size = 1024  # the library takes bytes, and a window spares copying the whole rest for each element
        while True:
            try:
                _, is_constructed, tag, header, contents, trailer = parser.parse(data[at : at + size])
                break
            except ValueError:
                if at + size >= len(data):
                    raise
                size *= 8
        at += len(header) + len(contents) + len(trailer)
        yield tag, bool(is_constructed), contents


class _Element:
    """Everything inside an element, at any depth, by tag."""

    def __init__(self, data: bytes = b"") -> None:
        self.found: dict[int, list[bytes]] = {}
        self.add(data)

    def add(self, data: bytes, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise ValueError("elements are nested too deeply")
        for tag, is_constructed, contents in _children(data):
            self.found.setdefault(tag, []).append(contents)
            if is_constructed:
                self.add(contents, depth + 1)

    def each(self, tag: Tag) -> list["_Element"]:
        return [_Element(contents) for contents in self.found.get(tag, [])]

    def first(self, tag: Tag) -> bytes:
        return self.found.get(tag, [b""])[0]

    def text(self, tag: Tag) -> str:
        return self.first(tag).decode("latin-1").strip()

    def integer(self, tag: Tag) -> int:
        return int.from_bytes(self.first(tag)[:16], signed=True)

    def digits(self, tag: Tag) -> str:
        return self.first(tag).hex().rstrip("f")

    def number(self, tag: Tag) -> str:
        """TAP writes numbers in international form, without the plus."""
        digits = self.digits(tag)
        return f"+{digits}" if len(digits) > 6 and digits[0] != "0" else digits


def read_batch(file: PresetFile) -> Iterator[pa.Table]:
    try:
        rows = _rows(file.source.whole_bytes(), file.controls)
        while batch := list(islice(rows, 10_000)):
            yield table_of(batch)
    except ValueError as error:
        raise UnreadableFileError(f"it is not a TAP3 batch, or is cut short ({error}). Ask for it again.") from None


def _rows(data: bytes, controls: Controls) -> Iterator[dict[str, object]]:
    kind, _, contents = next(_children(data), (0, False, b""))
    if kind not in (Tag.BATCH, Tag.NOTIFICATION):
        raise ValueError("it opens with neither a transfer batch nor a notification")
    batch, events = _Element(contents if kind == Tag.NOTIFICATION else b""), b""
    for tag, _, section in _children(contents if kind == Tag.BATCH else b""):
        if tag == Tag.EVENTS:
            events = section
        else:
            batch.add(section)
    # Test batches are numbered in a series of their own.
    is_test = batch.text(Tag.FILE_TYPE).upper() == "T"
    left_out = "the batch is marked as a test, and is not chargeable" if is_test else None
    if batch.text(Tag.FILE_SEQUENCE).isdecimal() and not is_test:
        controls.sequence_number = int(batch.text(Tag.FILE_SEQUENCE)[:18])
    offsets = {info.integer(Tag.OFFSET_CODE): info.text(Tag.OFFSET) for info in batch.each(Tag.OFFSET_INFO)}
    decimals = batch.integer(Tag.DECIMAL_PLACES)
    if not 0 <= decimals <= 9:
        raise ValueError(f"it states {decimals} decimal places")

    count = 0
    for count, (tag, _, event) in enumerate(_children(events), 1):
        if tag in (Tag.ORIGINATED_CALL, Tag.TERMINATED_CALL):
            call = _Element(event)
            if not call.text(Tag.TELESERVICE).startswith("2"):  # 21 and 22 are text messages
                yield {"line": count, "raw_text": event.hex(), "left_out": left_out} | _call(
                    call, tag, offsets, decimals
                )
    if Tag.EVENT_COUNT in batch.found and batch.integer(Tag.EVENT_COUNT) != count:
        controls.cut_short = f"its audit block states {batch.integer(Tag.EVENT_COUNT)} events, but it holds {count}"


def _call(call: _Element, tag: int, offsets: dict[int, str], decimals: int) -> dict[str, object]:
    start = _Element(call.first(Tag.START))
    time, offset = start.text(Tag.LOCAL_TIME), offsets.get(start.integer(Tag.OFFSET_CODE), "")
    date = f"{time[:4]}-{time[4:6]}-{time[6:8]}"
    subscriber = call.number(Tag.MSISDN) or f"imsi{call.digits(Tag.IMSI)}"
    # Charge type 00 is the total of its group. The other types break it down.
    totals = [item.integer(Tag.CHARGE) for item in call.each(Tag.CHARGE_DETAIL) if item.text(Tag.CHARGE_TYPE) == "00"]
    totals += [call.integer(Tag.CAMEL_FEE)] if Tag.CAMEL_FEE in call.found else []
    seconds = call.integer(Tag.DURATION)
    is_originated = tag == Tag.ORIGINATED_CALL
    called = call.number(Tag.CALLED_NUMBER) or call.text(Tag.DIALLED_DIGITS) or "unknown"
    return {
        "problem": None if offset else "the batch does not define the call's UTC offset code",
        "caller": subscriber if is_originated else call.number(Tag.CALLING_NUMBER),
        "callee": called if is_originated else subscriber,
        "initiated_at": f"{date} {time[8:10]}:{time[10:12]}:{time[12:]}{offset[:3]}:{offset[3:]}",
        "duration_seconds": str(seconds),
        "status": ANSWERED if seconds else "no_answer",
        "direction": "outbound" if is_originated else "inbound",
        "charge": f"{Decimal(sum(totals)).scaleb(-decimals):.9f}" if totals else None,
        "account": call.digits(Tag.IMSI),
    }
