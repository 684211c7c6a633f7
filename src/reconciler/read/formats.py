"""Picks the reader for a feed's format. A reader yields tables of `line`, `raw_text` and the fields that it finds."""

from collections.abc import Callable, Iterator

import pyarrow as pa

from reconciler.errors import UnreadableFileError
from reconciler.read.controls import Controls
from reconciler.read.delimited import read_delimited
from reconciler.read.fixed import read_fixed
from reconciler.read.json_records import read_json
from reconciler.read.presets import carriers, freeswitch, kamailio, pbx, ribbon, tap3
from reconciler.read.presets.calls import as_kind
from reconciler.read.source import Source
from reconciler.settings.reading import PRESET_FORMATS, Reading

READERS: dict[str, Callable[[Source, Reading, Controls], Iterator[pa.Table]]] = {
    "csv": read_delimited,
    "xlsx": read_delimited,
    "fixed": read_fixed,
    "jsonl": read_json,
    "asterisk": pbx.read_master_csv,
    "freeswitch_csv": pbx.read_master_csv,
    "cucm": pbx.read_cucm,
    "freeswitch_json": freeswitch.read_json_legs,
    "freeswitch_xml": freeswitch.read_xml_legs,
    "kamailio_acc": kamailio.read_acc,
    "ribbon": ribbon.read_act,
    "twilio": carriers.read_twilio,
    "flowroute": carriers.read_flowroute,
    "tap3": tap3.read_batch,
}


def read_source(source: Source, reading: Reading, controls: Controls) -> Iterator[pa.Table]:
    if source.is_sheet and reading.format in ("fixed", "jsonl", "freeswitch_json", "freeswitch_xml", "tap3"):
        raise UnreadableFileError(f"it is a workbook, but the feed's format is {reading.format}.")
    for table in READERS[reading.format](source, reading, controls):
        yield as_kind(table, reading) if reading.format in PRESET_FORMATS else table
