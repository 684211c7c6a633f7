"""VICIdial's export of calls, which lists outbound campaigns and inbound groups under one header."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import column, text, with_columns
from reconciler.ingest.read.presets.calls import PresetFile, cells, matches, only_if, status_of

_NEEDED = {"initiated_at": "call_date", "callee": "phone_number_dialed", "duration_seconds": "length_in_sec"}
_OPTIONAL = {"status": "status", "user": "user", "code": "phone_code", "alt_dial": "alt_dial", "did": "did_pattern"}
# Only the dialler sets these. It can set B and DC too, but so can an agent who has taken an answered call.
_UNANSWERED = "(?i)^(NA|AB|ADC|ADCT)$"
_UNANSWERED_WITH_NO_AGENT = "(?i)^(B|DC|N)$"
_KEEPS_ITS_ZERO = "39"  # Italy


def read_export(file: PresetFile) -> Iterator[pa.Table]:
    for table in file.tables(_NEEDED, _OPTIONAL):
        status, seconds = column(table, "status"), column(table, "duration_seconds")
        has_no_length = matches(seconds, "^0*$")
        has_no_agent = pc.and_(matches(column(table, "user"), "^(VDAD)?$"), has_no_length)
        is_unanswered = pc.or_(
            matches(status, _UNANSWERED), pc.and_(has_no_agent, matches(status, _UNANSWERED_WITH_NO_AGENT))
        )
        outcome = pc.if_else(matches(status, "(?i)DC"), text("failed"), only_if(matches(status, "(?i)B$"), "busy"))
        # An inbound row has its seconds in the queue under alt_dial, and the caller under phone_number_dialed.
        is_inbound = matches(column(table, "alt_dial"), r"^\d+([.,]\d+)?$")
        party = pa.array([_with_code(*row) for row in cells(table, "code", "callee")], pa.string())
        yield file.with_found(
            # A call that was dropped before it reached an agent was answered, but nothing timed it.
            with_columns(
                table,
                status=status_of(pc.invert(is_unanswered), outcome),
                duration_seconds=only_if(pc.invert(has_no_length), seconds),
            ),
            caller=only_if(is_inbound, column(table, "callee")),
            callee=pc.if_else(is_inbound, column(table, "did"), party),
            direction=only_if(is_inbound, "inbound"),
        )


def _with_code(code: str, number: str) -> str:
    """A lead's code is 1 unless someone sets it, in any country, so that code says nothing."""
    code = code.lstrip("+0")
    if code in ("", "1") or not (code + number).isdecimal() or number.startswith("00"):
        return number
    if number.startswith(code) and len(number) > 10:
        return f"+{number}"
    return f"+{code}{number if code == _KEEPS_ITS_ZERO else number.removeprefix('0')}"
