"""FreeSWITCH's JSON and XML records, which are one document for each leg of a call."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

import pyarrow as pa

from reconciler.errors import UnreadableFileError
from reconciler.read.controls import Controls
from reconciler.read.fields import table_of
from reconciler.read.json_records import as_text, decoded, is_document, objects_in
from reconciler.read.presets.calls import ANSWERED
from reconciler.read.source import Source
from reconciler.settings.reading import Reading

Leg = tuple[int, str, dict[str, Any] | None, dict[str, Any]]  # line, text, variables, caller profile

_BARE_NAN = re.compile(r'(?<=":)\s*-?(nan|inf)(?=\s*[,}])')
_GATEWAY = re.compile(r"sofia/gateway/([^/]+)/([^,|@]*)")


def read_json_legs(source: Source, reading: Reading, controls: Controls) -> Iterator[pa.Table]:
    found: Iterable[tuple[int, str, object]]
    if is_document(source.opening()):
        found = objects_in(_BARE_NAN.sub("null", source.whole_text()))
    else:
        pairs = (pair for lines in source.lines() for pair in lines.pairs())
        found = ((line, raw, decoded(_BARE_NAN.sub("null", raw))) for line, raw in pairs)
    return _tables((_json_leg(*entry) for entry in found), reading)


def _json_leg(line: int, raw: str, document: object) -> Leg:
    if not isinstance(document, dict) or not isinstance(document.get("variables"), dict):
        return line, raw, None, {}
    # After a transfer there are several call flows, the latest first.
    flows = document.get("callflow")
    flow = flows[0] if isinstance(flows, list) and flows else flows
    profile = flow.get("caller_profile") if isinstance(flow, dict) else None
    return line, raw, document["variables"], profile if isinstance(profile, dict) else {}


def read_xml_legs(source: Source, reading: Reading, controls: Controls) -> Iterator[pa.Table]:
    return _tables(_xml_legs(source.whole_text()), reading)


def _xml_legs(document: str) -> Iterator[Leg]:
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
            yield line, raw, None, {}
            continue
        variables = {element.tag: element.text for element in cdr.iterfind("variables/*")}
        yield line, raw, variables, {item.tag: item.text for item in cdr.iterfind("callflow[1]/caller_profile/*")}


def _tables(legs: Iterator[Leg], reading: Reading) -> Iterator[pa.Table]:
    rows = filter(None, (_call(leg, reading) for leg in legs))
    while batch := list(islice(rows, 500)):
        yield table_of(batch)


def _call(leg: Leg, reading: Reading) -> dict[str, object] | None:
    line, raw, variables, profile = leg
    if not variables:
        return {"line": line, "raw_text": raw, "problem": "it is not a whole FreeSWITCH record with `variables`"}
    known = profile | variables

    def value(*names: str) -> str:
        return next(filter(None, (unquote(as_text(known.get(name))).strip() for name in names)), "")

    def time(event: str) -> str:
        epoch = value(f"{event}_uepoch", f"{event}_epoch")
        return "" if epoch == "0" else epoch or value(f"{event}_stamp")

    is_b_leg = bool(value("originating_leg_uuid", "originator"))
    if reading.legs == ("a" if is_b_leg else "b"):
        return None
    bridge = _GATEWAY.search(value("last_arg")) or _GATEWAY.search(value("current_application_data"))
    is_sent_by_us = value("direction") == "outbound"
    call: dict[str, object] = {
        "line": line,
        "raw_text": raw,
        "record_id": value("uuid"),
        "call_id": value("sip_call_id") if is_sent_by_us or reading.kind == "vendor_cdr" else "",
        "caller": value("effective_caller_id_number", "caller_id_number", "sip_from_user"),
        "callee": value("destination_number", "sip_to_user"),
        "initiated_at": time("start"),
        "answered_at": time("answer"),
        "ended_at": time("end"),
        "duration_seconds": value("billsec"),
        "status": ANSWERED if time("answer") else "busy" if value("hangup_cause") == "USER_BUSY" else "no_answer",
        "vendor": bridge[1] if bridge else value("sip_gateway_name"),
        "account": value("accountcode"),
    }
    if bridge and re.fullmatch(r"\+?\d{7,15}", bridge[2]):
        call["callee"] = bridge[2]
    # FreeSWITCH calls every leg that reaches it inbound. Only one that a gateway sent is inbound to the operator.
    if value("sip_gateway_name", "sip_gateway") and not is_sent_by_us and "sofia/" not in value("last_arg"):
        call["direction"] = "inbound"
    if is_b_leg and not reading.legs:
        call["problem"] = "it is a B leg, which its A leg may repeat; set `legs` on the feed to a, b or both"
    return call | {name: " ".join(value(str(p)) for p in places).strip() for name, places in reading.places().items()}
