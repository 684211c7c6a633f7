"""FreeSWITCH's JSON and XML records, which are one document for each leg of a call, and its `asterisk` template."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

import pyarrow as pa

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.fields import column, table_of
from reconciler.ingest.read.json_records import as_text, decoded, is_document, objects_in
from reconciler.ingest.read.presets.calls import PresetFile
from reconciler.ingest.read.presets.freeswitch_legs import Leg, Record, records_of
from reconciler.ingest.read.presets.legs import number_called

_BARE_NAN = re.compile(r'(?<=":)\s*-?(nan|inf)(?=\s*[,}])')
_TEMPLATE_VARIABLES = {
    "uuid": "record_id",
    "caller_id_number": "caller",
    "destination_number": "callee",
    "start_stamp": "initiated_at",
    "answer_stamp": "answered_at",
    "end_stamp": "ended_at",
    "billsec": "duration_seconds",
    "hangup_cause": "status",
    "accountcode": "account",
    "channel_name": "source",
    "bridge_channel": "destination",
    "last_app": "app",
    "last_arg": "app_data",
}


class _Document(NamedTuple):
    line: int
    text: str
    variables: dict[str, Any] | None = None
    profiles: tuple[dict[str, Any], ...] = ()  # one for each call flow, the latest first
    applications: tuple[dict[str, Any], ...] = ()


def read_json_legs(file: PresetFile) -> Iterator[pa.Table]:
    found: Iterable[tuple[int, str, object]]
    if is_document(_BARE_NAN.sub("null", file.source.opening()), _is_leg):
        found = objects_in(_BARE_NAN.sub("null", file.source.whole_text()), _is_leg)
    else:
        pairs = (pair for lines in file.source.lines() for pair in lines.pairs())
        found = ((line, raw, decoded(_BARE_NAN.sub("null", raw))) for line, raw in pairs)
    return _tables((_json_leg(*entry) for entry in found), file)


def _is_leg(document: dict[str, Any]) -> bool:
    return isinstance(document.get("variables"), dict)


def _json_leg(line: int, raw: str, document: object) -> _Document:
    if not isinstance(document, dict) or not _is_leg(document):
        return _Document(line, raw)

    def objects(parents: Iterable[dict[str, Any]], key: str) -> tuple[dict[str, Any], ...]:
        values = (parent.get(key) for parent in parents)
        return tuple(
            o for value in values for o in (value if isinstance(value, list) else [value]) if isinstance(o, dict)
        )

    profiles = objects(objects([document], "callflow"), "caller_profile")
    return _Document(
        line, raw, document["variables"], profiles, objects(objects([document], "app_log"), "applications")
    )


def read_xml_legs(file: PresetFile) -> Iterator[pa.Table]:
    return _tables(_xml_legs(file.source.whole_text()), file)


def _xml_legs(document: str) -> Iterator[_Document]:
    """Each <cdr> is parsed alone, which allows a run of documents and leaves any DOCTYPE unread."""
    starts = [found.start() for found in re.finditer(r"<cdr[\s>]", document)]
    if not starts and document.strip():
        raise UnreadableFileError("it has no <cdr> element, so it is not a FreeSWITCH XML record.")
    line, counted = 1, 0
    for start, stop in zip(starts, [*starts[1:], len(document)], strict=False):
        line, counted = line + document.count("\n", counted, start), start
        raw = "".join(document[start:stop].partition("</cdr>")[:2])
        try:
            cdr = ElementTree.fromstring(raw)
        except ElementTree.ParseError:
            yield _Document(line, raw)
            continue
        variables = {element.tag: element.text for element in cdr.iterfind("variables/*")}
        profiles = tuple({item.tag: item.text for item in each} for each in cdr.iterfind("callflow/caller_profile"))
        yield _Document(
            line, raw, variables, profiles, tuple(each.attrib for each in cdr.iterfind("app_log/application"))
        )


def _tables(documents: Iterator[_Document], file: PresetFile) -> Iterator[pa.Table]:
    while batch := list(islice(documents, 500)):
        yield _table([record for document in batch for record in _records(document, file)], file)


def _table(records: list[Record], file: PresetFile) -> pa.Table:
    table = table_of(records)
    return file.with_found(table, callee=number_called(column(table, "callee"), column(table, "sent"), file.known))


def _records(document: _Document, file: PresetFile) -> list[Record]:
    origin: Record = {"line": document.line, "raw_text": document.text}
    if not document.variables:
        return [origin | {"damage": "it is not a whole FreeSWITCH record with `variables`"}]
    latest, oldest = (document.profiles[0], document.profiles[-1]) if document.profiles else ({}, {})
    variables = latest | document.variables

    def plain(value: object) -> str:
        return unquote(as_text(value)).strip()

    def value(*names: str) -> str:
        return next(filter(None, (plain(variables.get(name)) for name in names)), "")

    # A transfer gives a B leg a new call flow with no originator. FreeSWITCH then logs it as an A leg, although it
    # keeps the variables of a B leg.
    began_as_b_leg = bool(value("originating_leg_uuid", "originator"))
    is_b_leg = began_as_b_leg and (len(document.profiles) < 2 or "originator" in latest)
    if (file.reading.legs == "a" and is_b_leg) or (file.reading.legs == "b" and not began_as_b_leg):
        return []
    bridges = [plain(each.get("app_data")) for each in document.applications if each.get("app_name") == "bridge"]
    bridges = (
        bridges or [each for each in (value("last_arg"), value("current_application_data")) if "sofia/" in each][:1]
    )
    first_callee = plain(oldest.get("destination_number")) or value("destination_number")
    leg = Leg(value, bridges, plain(oldest.get("caller_id_number")), first_callee)
    origin |= {name: " ".join(value(str(p)) for p in places).strip() for name, places in file.reading.places().items()}
    records = _as_rows(records_of(leg, file.known, file.is_split), origin)
    if is_b_leg and not file.reading.legs:
        return [
            records[0]
            | {"problem": "it is a B leg, which its A leg may repeat; set `legs` on the feed to a, b or both"}
        ]
    return records


def _as_rows(records: list[Record], shared: Record) -> list[Record]:
    return [record | shared | {"is_further_leg": at > 0} for at, record in enumerate(records)]


def template_records(table: pa.Table, file: PresetFile) -> pa.Table:
    """The `asterisk` template has a few of a leg's variables, in Asterisk's columns."""
    records: list[Record] = []
    for row in table.to_pylist():
        if row.get("damage") or row.get("left_out"):
            records.append(row)
            continue
        variables = {name: row.get(field) or "" for name, field in _TEMPLATE_VARIABLES.items()}
        # The template has no time of bridging, but names the other channel once there is one.
        variables["bridge_epoch"] = "" if variables["bridge_channel"] else "0"

        def value(*names: str, variables: dict[str, str] = variables) -> str:
            return next(filter(None, map(variables.get, names)), "")

        bridges = [value("last_arg")] if "sofia/" in value("last_arg") else []
        profile = "".join(value("bridge_channel").split("/")[1:2])
        leg = Leg(value, bridges, value("caller_id_number"), value("destination_number"), profile)
        shared = {name: row[name] for name in ("line", "raw_text", *file.reading.places()) if name != "status"}
        records += _as_rows(records_of(leg, file.known, file.is_split), shared)
    return _table(records, file)
