"""Picks the reader for a feed's format. A reader yields tables of `line`, `raw_text` and the fields that it finds."""

from collections.abc import Callable, Iterator

import pyarrow as pa

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.containers import refuse_markup
from reconciler.ingest.read.controls import Controls
from reconciler.ingest.read.delimited import read_delimited
from reconciler.ingest.read.fixed import read_fixed
from reconciler.ingest.read.json_records import read_json
from reconciler.ingest.read.key_values import read_key_values
from reconciler.ingest.read.known import Known
from reconciler.ingest.read.presets import (
    avaya,
    carriers,
    cucm,
    freeswitch,
    kamailio,
    master_csv,
    ribbon,
    tap3,
    three_cx,
    vicidial,
)
from reconciler.ingest.read.presets.calls import PresetFile
from reconciler.ingest.read.source import Source
from reconciler.settings.reading import DOCUMENT_FORMATS, TABLE_FORMATS, Reading

READERS: dict[str, Callable[[Source, Reading, Controls], Iterator[pa.Table]]] = {
    **dict.fromkeys(TABLE_FORMATS, read_delimited),
    "fixed": read_fixed,
    "jsonl": read_json,
    "key_value": read_key_values,
}
PRESETS: dict[str, Callable[[PresetFile], Iterator[pa.Table]]] = {
    "asterisk": master_csv.read_master_csv,
    "freepbx": master_csv.read_master_csv,
    "freeswitch_csv": master_csv.read_master_csv,
    "cucm": cucm.read_cucm,
    "freeswitch_json": freeswitch.read_json_legs,
    "freeswitch_xml": freeswitch.read_xml_legs,
    "kamailio_acc": kamailio.read_acc,
    "ribbon": ribbon.read_act,
    "avaya": avaya.read_smdr,
    "3cx": three_cx.read_cdr,
    "3cx_log": three_cx.read_cdr,
    "3cx_report": three_cx.read_report,
    "vicidial": vicidial.read_export,
    "teams": carriers.read_teams,
    "twilio": carriers.read_twilio,
    "flowroute": carriers.read_flowroute,
    "tap3": tap3.read_batch,
}


def read_source(source: Source, reading: Reading, controls: Controls, known: Known) -> Iterator[pa.Table]:
    if not source.is_text and reading.format in ("fixed", "key_value", *DOCUMENT_FORMATS):
        what = "a workbook" if source.is_sheet else "a Parquet file"
        raise UnreadableFileError(f"it is {what}, but the feed's format is {reading.format}.")
    if reading.format != "freeswitch_xml":
        refuse_markup(source)
    if reading.format in PRESETS:
        return PRESETS[reading.format](PresetFile(source, reading, controls, known))
    return READERS[reading.format](source, reading, controls)
