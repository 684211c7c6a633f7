"""Picks the reader for a feed's format."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from reconciler.read.controls import Controls
from reconciler.read.delimited import read_delimited
from reconciler.read.fixed import read_fixed
from reconciler.read.json_records import read_json
from reconciler.read.source import Source, sources
from reconciler.settings.reading import Reading


def tables_in(path: Path, reading: Reading) -> Iterator[Source]:
    return sources(path, reading)


def read_source(source: Source, reading: Reading, controls: Controls) -> Iterator[pa.Table]:
    reader = {"csv": read_delimited, "fixed": read_fixed, "jsonl": read_json}[reading.format]
    return reader(source, reading, controls)  # type: ignore
