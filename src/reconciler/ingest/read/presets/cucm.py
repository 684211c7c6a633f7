"""The call records of Cisco Unified Communications Manager. A transfer starts a new row for the same leg."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import column, first_filled, simplified, with_columns
from reconciler.ingest.read.presets.calls import PresetFile, matches, only_if, status_of
from reconciler.ingest.read.presets.legs import FULL_NUMBER, Legs, Side, called_in

_NEEDED = {
    "initiated_at": "dateTimeOrigination",
    "answered_at": "dateTimeConnect",
    "ended_at": "dateTimeDisconnect",
    "duration_seconds": "duration",
    "caller": "callingPartyNumber",
    "callee": "finalCalledPartyNumber",
}
_OPTIONAL = {
    "record_type": "cdrRecordType",
    "record_id": "pkid",
    "account": "clientMatterCode",
    "first_callee": "originalCalledPartyNumber",
    "sent_caller": "outpulsedCallingPartyNumber",
    "sent_callee": "outpulsedCalledPartyNumber",
    "mobile_callee": "finalMobileCalledPartyNumber",
    "source": "origDeviceName",
    "destination": "destDeviceName",
    "source_leg": "origLegCallIdentifier",
    "destination_leg": "destLegIdentifier",
    "cluster": "globalCallId_ClusterID",
    "joined_by": "joinOnBehalfOf",
}
# Cisco's own names for phones, soft clients, voicemail ports and media resources.
_NO_TRUNK = r"^$|^(SEP|CSF|BOT|TCT|TAB|ATA|AN[0-9A-F]{13}|CTI|CiscoUM|CFB|ANN_|MTP|MOH|ParkingLot)"
_CONFERENCE_OR_TRANSFER = "^(4|10)$"


def read_cucm(file: PresetFile) -> Iterator[pa.Table]:
    names = simplified(file.source.opening()[:4000])
    if "numberpacketssent" in names and "datetimeorigination" not in names:
        return  # a cmr file holds call quality, not calls
    legs = Legs(file)
    for table in file.tables(_NEEDED, _OPTIONAL):
        yield _records(table.filter(pc.invert(matches(column(table, "record_type"), "^[02]$"))), file, legs)


def _records(table: pa.Table, file: PresetFile, legs: Legs) -> pa.Table:
    def leg_id(side: str) -> pa.ChunkedArray:
        leg = column(table, f"{side}_leg")
        return only_if(
            matches(leg, "[1-9]"),
            pc.utf8_trim_whitespace(pc.binary_join_element_wise(column(table, "cluster"), leg, " ")),
        )

    source, destination = column(table, "source"), column(table, "destination")
    caller, last, first = (column(table, name) for name in ("caller", "callee", "first_callee"))
    # When Single Number Reach rings a mobile, the called party is still the desk phone's number.
    mobile = only_if(pc.invert(matches(destination, _NO_TRUNK)), column(table, "mobile_callee"))
    callee = first_filled(column(table, "sent_callee"), mobile, last, first)
    is_answered = matches(column(table, "answered_at"), "[1-9]")
    rows = file.with_found(
        with_columns(table, status=status_of(is_answered)),
        caller=first_filled(column(table, "sent_caller"), caller),
        callee=callee,
        leg_id=leg_id("destination"),
    )
    # Whoever is transferred becomes the calling party, even if we called them. The leg's first row knows better.
    is_joined = matches(column(table, "joined_by"), _CONFERENCE_OR_TRANSFER)
    begins = pc.if_else(pc.and_(is_joined, is_answered), column(table, "answered_at"), column(table, "initiated_at"))
    coming = called_in(only_if(pc.invert(is_joined), first_filled(first, last)))
    coming |= {"caller": caller, "leg_id": leg_id("source"), "initiated_at": begins}
    going = {"direction": only_if(pc.invert(is_joined), "outbound")}
    return legs.records(
        rows,
        Side(source, coming, pc.and_not(matches(caller, FULL_NUMBER), matches(source, _NO_TRUNK))),
        Side(destination, going, pc.and_not(matches(callee, FULL_NUMBER), matches(destination, _NO_TRUNK))),
    )
