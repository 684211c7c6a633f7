"""What an Asterisk row says of its two channels. A call has a row for each pair of channels that it joined or rang."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import column, first_filled, text, with_columns
from reconciler.ingest.read.presets.calls import PresetFile, captured, matches, only_if, status_of
from reconciler.ingest.read.presets.legs import FULL_NUMBER, Legs, Side, called_in, if_full, number_called

_UNANSWERED = "(?i)^(NO ?ANSWER|BUSY|FAILED|CONGESTION|CANCEL)$"
_NO_TRUNK = r"^(\d{0,6}|Local|dsp|pseudo)$"
# IAX2 and analogue channels take the same name again for later calls.
_NAMED_ONCE = r"^\w+/.+-[0-9a-f]{8}$|^DAHDI/i\d+/"
_NUMBER = r"\+?[\d#*]+"
_TARGETS = (  # number@trunk, and trunk/number with what may surround either
    rf"^\w+/(?P<number>{_NUMBER})@(?P<trunk>[^/:;]+)",
    rf"^\w+/(?:[^/@]*@)?(?P<trunk>[^/]+)/(?:[^/]+/)?(?:sips?:)?(?P<number>{_NUMBER})(?:[@/;].*)?$",
)


def asterisk_records(table: pa.Table, file: PresetFile, legs: Legs) -> pa.Table:
    source, destination = column(table, "source"), column(table, "destination")
    source_trunk, trunk = _endpoint(source), _endpoint(destination)
    outcome, dialled = column(table, "status"), column(table, "callee")

    # The answer time is the source's, which a menu may have answered. The disposition is that of the dialling.
    # A database table often has no answer time, but its billsec counts from that answer too.
    has_answer = matches(
        column(table, "answered_at" if "answered_at" in table.column_names else "duration_seconds"), "[1-9]"
    )
    says_answered = matches(outcome, "(?i)^ANSWERED$")
    has_failed = matches(outcome, _UNANSWERED)
    has_talk = pc.and_(has_answer, matches(column(table, "duration_seconds"), "[1-9]"))
    is_answered = pc.or_(says_answered, pc.and_not(has_answer, has_failed))
    source_is_up = pc.or_(is_answered, has_talk)
    has_dialled = pc.or_(pc.not_equal(destination, text("")), matches(column(table, "app"), "(?i)dial$|^queue$"))
    is_answered = pc.if_else(has_dialled, is_answered, source_is_up)

    sent, is_named = _number_sent(column(table, "app_data"), trunk)
    is_long = matches(sent, r"\d{7}")
    callee = number_called(dialled, only_if(is_long, sent), file.known)
    rows = with_columns(
        table, status=status_of(is_answered, outcome), answered_at=only_if(is_answered, column(table, "answered_at"))
    )
    rows = file.with_found(rows, callee=callee, leg_id=only_if(matches(destination, _NAMED_ONCE), destination))

    # What a queue or a group rings is not what its caller dialled.
    rings_others = pc.or_(
        matches(column(table, "app"), "(?i)^(queue|followme)$"), matches(column(table, "app_data"), "^[^,]*&|^Local/")
    )
    has_number = pc.or_(pc.not_equal(sent, text("")), pc.and_not(matches(dialled, FULL_NUMBER), rings_others))
    short_code = only_if(pc.invert(is_long), sent)
    going = {
        "callee": only_if(has_number, first_filled(short_code, callee)),
        "direction": only_if(has_number, "outbound"),
    }
    is_dialled_out = pc.and_(is_long, pc.not_equal(sent, trunk))

    # FreePBX keeps the number that was called in `did`, as dst becomes a group or an extension. Where a trunk dials
    # dst on the same trunk, as in a callback, dst is the second leg's number and the first leg's is not logged.
    ends = [pc.utf8_slice_codeunits(number, -7) for number in (dialled, sent)]
    is_called_back = pc.and_(pc.equal(source_trunk, trunk), pc.and_(is_long, pc.equal(*ends)))
    ours = first_filled(if_full(column(table, "did")), only_if(pc.invert(is_called_back), dialled))
    coming = called_in(ours) | {
        "leg_id": only_if(matches(source, _NAMED_ONCE), source),
        "status": status_of(source_is_up, outcome),
        "answered_at": column(table, "answered_at"),
    }
    # Only a call that reached a phone is taken for inbound on a guess. One that went nowhere may be a failed dial.
    is_from_outside = pc.and_not(matches(column(table, "caller"), FULL_NUMBER), matches(source_trunk, _NO_TRUNK))
    is_from_outside = pc.and_(is_from_outside, pc.not_equal(destination, text("")))
    is_from_outside = pc.and_not(is_from_outside, is_dialled_out)
    return legs.records(
        rows,
        Side(source_trunk, coming, pc.and_(is_from_outside, matches(ours, FULL_NUMBER))),
        Side(trunk, going, pc.and_(is_dialled_out, is_named)),
    )


def _endpoint(channel: pa.ChunkedArray) -> pa.ChunkedArray:
    name = captured(channel, r"^\w+/(?P<x>[^/]+?)(?:-[0-9a-f]+|/.*)?$")
    return pc.if_else(pc.starts_with(channel, "Local/"), text("Local"), name)


def _number_sent(app_data: pa.ChunkedArray, trunk: pa.ChunkedArray) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """The number that Dial gave the row's trunk, among all that it rang at once, and whether it named that trunk."""
    # The field keeps 79 characters, so the last number of a long list may be cut.
    whole = pc.if_else(matches(app_data, "^[^,]{79}$"), pc.replace_substring_regex(app_data, "&[^&@]*$", "&"), app_data)
    lists = pc.split_pattern(captured(whole, "^(?P<x>[^,]*)").combine_chunks(), "&")
    targets, row = pc.utf8_trim_whitespace(lists.flatten()), pc.list_parent_indices(lists)
    parts = [pc.extract_regex(targets, pattern) for pattern in _TARGETS]
    number, named = (pc.coalesce(*(pc.struct_field(part, name) for part in parts)) for name in ("number", "trunk"))
    is_remote = pc.and_not(pc.is_valid(number), pc.starts_with(targets, "Local/"))

    def first_of_each_row(fits: pa.Array) -> pa.Array:
        fits = pc.fill_null(pc.and_(fits, is_remote), False)
        return number.filter(fits).take(pc.index_in(pa.array(np.arange(len(lists))), row.filter(fits)))

    # A group of DAHDI lines is dialled by one name, and its channels have others.
    is_group = pc.and_(pc.starts_with(targets, "DAHDI/"), matches(trunk, r"^i?\d{1,3}$").take(row))
    is_group = pc.and_(is_group, pc.or_(pc.equal(pc.list_value_length(lists), 1), matches(trunk, "^i")).take(row))
    its_own = first_of_each_row(
        pc.or_(pc.equal(pc.utf8_lower(named), pc.utf8_lower(trunk).take(row)), is_group).combine_chunks()
    )
    is_alone = pc.equal(pc.list_value_length(lists), 1).take(row)
    the_only = first_of_each_row(pc.and_(is_alone, matches(number, r"\d{7}")))
    return pa.chunked_array([pc.coalesce(its_own, the_only, text(""))]), pa.chunked_array([pc.is_valid(its_own)])
