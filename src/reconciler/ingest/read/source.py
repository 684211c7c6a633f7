"""Turns a delivered file into numbered lines of text, whatever its compression and encoding."""

import bz2
import codecs
import gzip
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BufferedIOBase
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.errors import UnreadableFileError

MIB = 1 << 20
BLOCK_BYTES = 4 * MIB
BLOCK_LINES = 100_000  # fewer than 4 MiB of very short lines, so that a limit on rows is met in good time
MAX_LINE_BYTES = MIB
MAX_UNPACKED_BYTES = 64 * 1024 * MIB
MAX_PACKING_RATIO = 200  # call records pack 5 to 30 times
ANY_RATIO_BYTES = 64 * MIB
MAX_DOCUMENT_BYTES = 128 * MIB

_UNPACKERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
DAMAGE = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError)
_QUOTED_WHOLE = r'^"(?P<line>(?:[^"]|"")+)"[,;\t]*$'
_ENCODINGS = ["utf_8", "cp1252", "cp1251"]
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


@dataclass(frozen=True)
class Lines:
    """A run of lines that are not blank, without their line ends."""

    numbers: pa.Array
    texts: pa.Array
    data: bytes | None = None  # the same lines as they were read, where nothing has been taken out

    def __len__(self) -> int:
        return len(self.texts)

    def where(self, wanted: pa.Array) -> "Lines":
        return Lines(self.numbers.filter(wanted), self.texts.filter(wanted))

    def slice(self, start: int, length: int | None = None) -> "Lines":
        texts = self.texts.slice(start, length)
        return self if len(texts) == len(self) else Lines(self.numbers.slice(start, length), texts)

    def followed_by(self, more: "Lines") -> "Lines":
        return Lines(pa.concat_arrays([self.numbers, more.numbers]), pa.concat_arrays([self.texts, more.texts]))

    def pairs(self) -> list[tuple[int, str]]:
        return list(zip(self.numbers.to_pylist(), self.texts.to_pylist(), strict=True))

    def as_bytes(self) -> pa.Buffer:
        """The lines as one text, for Arrow's parsers."""
        if self.data is not None:
            return pa.py_buffer(self.data)
        whole = pa.ListArray.from_arrays(pa.array([0, len(self)], pa.int32()), self.texts)
        return pc.binary_join(whole, pa.scalar("\n", pa.string()))[0].as_buffer()


class Source:
    """One stream of bytes: a file, or a member of an archive. It can be read more than once."""

    is_text = True  # otherwise its lines are made from cells, with commas between them
    is_sheet = False

    def __init__(self, opener: Callable[[], Any], packed_bytes: int, encoding: str | None, label: str = "") -> None:
        self.label = label  # which member or sheet this is, for messages
        self.is_packed = self.is_cut_short = False  # as far as it has been read
        self.lines_given = 0  # so far, by the latest pass of `lines`
        self.unended_line: int | None = None  # the last line, if no line end follows it
        self._opener = opener
        self._packed_bytes = packed_bytes
        self._encoding = encoding

    @contextmanager
    def _open(self) -> Iterator[BufferedIOBase]:
        with ExitStack() as stack:
            stream = stack.enter_context(self._opener())
            start = stream.peek(6)
            for magic, unpacker in _UNPACKERS.items():
                if start.startswith(magic):
                    stream, self.is_packed = stack.enter_context(unpacker(stream)), True
            yield stream

    def blocks(self) -> Iterator[bytes]:
        is_measured = False
        for block in self._unpacked(BLOCK_BYTES):
            # Text that packs far better than records do is measured first, so a refusal does not wait on parsing.
            if not is_measured and len(block) > MIB and len(zlib.compress(block[-16384:], 1)) < 16384 // 50:
                is_measured = all(self._unpacked(BLOCK_BYTES))
            yield block

    def _unpacked(self, size: int) -> Iterator[bytes]:
        unpacked = 0
        with self._open() as stream:
            while block := self._read(stream, size):
                unpacked += len(block)
                check_unpacked_size(unpacked, self._packed_bytes)
                yield block

    def _read(self, stream: BufferedIOBase, size: int) -> bytes:
        pieces = []
        try:
            # read1 hands over all that precedes a cut, where read would lose it.
            while size > 0 and (piece := stream.read1(min(size, MIB // 4))):
                pieces.append(piece)
                size -= len(piece)
        except EOFError:
            self.is_cut_short = True
        except (*DAMAGE, OSError) as error:
            if getattr(error, "errno", None):
                raise
            raise UnreadableFileError(f"the compressed data is damaged ({error}). Ask for the file again.") from None
        return b"".join(pieces)

    @cached_property
    def start(self) -> bytes:
        return next(self._unpacked(65536), b"")

    @cached_property
    def _found_encoding(self) -> str:
        return self._encoding or _encoding_of(self.start)

    def _text_blocks(self) -> Iterator[bytes]:
        """Valid UTF-8. A byte that fits no character costs that character only."""
        encoding = self._found_encoding
        decoder = codecs.getincrementaldecoder(encoding)("replace")
        for block in self.blocks():
            if encoding == "utf-8" and block.isascii() and not decoder.getstate()[0]:
                yield block
            else:
                yield decoder.decode(block).replace("\ufeff", "").encode(errors="replace")
        yield decoder.decode(b"", final=True).encode()

    def opening(self) -> str:
        """The start of the text, by which formats are told apart."""
        text = self.start.decode(self._found_encoding, "replace").lstrip("\ufeff")
        # A tab before a table's first value is an empty cell.
        return re.sub(r"^\s*(\n|\r|\Z|(?=[{\[<]))", "", text, count=1).lstrip(" ")

    def with_usual_dates(self, table: pa.Table) -> pa.Table:
        """For a source that writes dates in its own way, which shows only once the fields are known."""
        return table

    def whole_text(self) -> str:
        return _whole(self._text_blocks()).decode().replace("\r\n", "\n").replace("\r", "\n")

    def whole_bytes(self) -> bytes:
        return _whole(self.blocks())

    def lines(self) -> Iterator[Lines]:
        given, is_wrapped = 0, False
        for block in self._line_blocks():
            if not given:
                is_wrapped = _are_quoted_whole(block.texts[:50].to_pylist())
            block = _unwrapped(block) if is_wrapped else block
            for start in range(0, len(block), BLOCK_LINES):
                lines = block.slice(start, BLOCK_LINES)
                self.lines_given = given = given + len(lines)
                yield lines

    def _line_blocks(self) -> Iterator[Lines]:
        rest, number = b"", 1
        for block in chain(self._text_blocks(), [None]):
            if block is None:
                self.unended_line = number if rest.strip(b"\x1a\0 ") and not rest.endswith(b"\r") else None
                data, rest = rest.rstrip(b"\x1a\0\r") + b"\n" if rest else b"", b""
            else:
                data = rest + block
                # Closing carriage returns wait, since a line feed may follow them.
                end = max(data.rfind(b"\n"), data.rstrip(b"\r").rfind(b"\r")) + 1
                data, rest = data[:end], data[end:]
            if data:
                lines, count = _split(data, number)
                number += count
                yield lines
            if len(rest) > MAX_LINE_BYTES:
                raise too_long(number)


def _are_quoted_whole(texts: list[str]) -> bool:
    """A spreadsheet that expects another delimiter takes each line for one cell, and saves it between quotes."""
    inner = (found[1] for text in texts if text[0] == '"' and (found := re.fullmatch(_QUOTED_WHOLE, text)))
    return 2 * sum(bool(re.search(r"[,;\t|]", text)) for text in inner) > len(texts)


def _unwrapped(lines: Lines) -> Lines:
    inner = pc.replace_substring(pc.struct_field(pc.extract_regex(lines.texts, _QUOTED_WHOLE), [0]), '""', '"')
    return Lines(lines.numbers, pc.coalesce(inner, lines.texts))


def too_long(line: int) -> UnreadableFileError:
    return UnreadableFileError(f"line {line} is longer than the limit of 1 MiB. Check the feed's format.")


def _split(data: bytes, first_number: int) -> tuple[Lines, int]:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in data:
        data = data.replace(b"\0", b" ")
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1
    lengths = np.diff(ends, prepend=0)
    if lengths.max() > MAX_LINE_BYTES:
        raise too_long(first_number + int(lengths.argmax()))
    offsets = np.concatenate([[0], ends]).astype(np.int32)
    texts = pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(data))
    numbers = pa.array(np.arange(first_number, first_number + len(ends), dtype=np.int32))
    lines, blank = Lines(numbers, pc.ascii_rtrim(texts, "\n"), data), pc.ascii_is_space(texts)
    return lines.where(pc.invert(blank)) if blank.true_count else lines, len(ends)


def _encoding_of(start: bytes) -> str:
    if start.isascii() and b"\0" not in start[:64]:
        return "utf-8"
    from charset_normalizer import from_bytes

    is_wide = start[:64].count(b"\0") > 2
    sample = start if is_wide else start[: start.rfind(b"\n") + 1] or start
    fitting = from_bytes(sample, cp_isolation=_WIDE_ENCODINGS if is_wide else _ENCODINGS, threshold=1.0)
    best = next((match for match in fitting if "utf_8" in match.could_be_from_charset), fitting.best())
    return codecs.lookup(best.encoding if best else "utf-8").name


def _whole(blocks: Iterator[bytes]) -> bytes:
    data = bytearray()
    for block in blocks:
        data += block
        if len(data) > MAX_DOCUMENT_BYTES:
            raise UnreadableFileError(
                f"the document is larger than the limit of {MAX_DOCUMENT_BYTES // MIB} MiB. "
                "Ask for smaller files, or for one record a line."
            )
    return bytes(data)


def check_unpacked_size(unpacked: int, packed: int) -> None:
    if unpacked > max(MAX_UNPACKED_BYTES, packed):
        raise UnreadableFileError("it unpacks to more than the limit of 64 GiB. Split it into smaller files.")
    if unpacked > max(ANY_RATIO_BYTES, packed * MAX_PACKING_RATIO):
        raise UnreadableFileError(
            f"it unpacks to more than {MAX_PACKING_RATIO} times its size, which is the limit. "
            "If you trust the file, unpack it and put the contents in the inbox."
        )
