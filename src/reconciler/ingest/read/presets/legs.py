"""Makes a record of each leg that a switch's row has on a vendor's trunk: its source, its destination, or both."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import column, first_filled, in_line_order, with_columns
from reconciler.ingest.read.known import Known
from reconciler.ingest.read.presets.calls import PresetFile, matches, only_if

FULL_NUMBER = r"^\W{0,3}\d([\WE]{0,2}\d){6,}\W?$"  # however a spreadsheet has written it


@dataclass(frozen=True)
class Side:
    """One end of each row."""

    trunk: pa.ChunkedArray
    fields: dict[str, pa.ChunkedArray]  # where its own record differs from the row's
    acts_as_trunk: pa.ChunkedArray | None = None  # whatever its name


def if_full(number: pa.ChunkedArray) -> pa.ChunkedArray:
    return only_if(matches(number, FULL_NUMBER), number)


def called_in(callee: pa.ChunkedArray) -> dict[str, pa.ChunkedArray]:
    """For a trunk as the source. Without a full number the switch may as well have made the call, as a dialler does."""
    is_full = matches(callee, FULL_NUMBER)
    return {"callee": only_if(is_full, callee), "direction": only_if(is_full, "inbound")}


def number_called(dialled: pa.ChunkedArray, sent: pa.ChunkedArray, known: Known) -> pa.ChunkedArray:
    """The vendor sees what was sent. Where that has a technical prefix that the feed does not strip, nothing shows
    where the prefix ends, and the number as dialled will do."""
    bare = pc.replace_substring_regex(sent, r"^\d+[#*](\+?\d{7})", r"\1")
    ends = [pc.utf8_slice_codeunits(number, -10) for number in (dialled, bare)]
    is_prefixed = pc.and_(pc.equal(*ends), pc.greater(pc.binary_length(bare), pc.binary_length(dialled)))
    is_prefixed = pc.and_(is_prefixed, matches(bare, r"^[1-9]\d{12}"))
    found = first_filled(bare, dialled)
    if pc.any(is_prefixed).as_py():
        # A first 8 or 9 that was not sent on only asked for an outside line.
        pairs = zip(dialled.to_pylist(), bare.to_pylist(), strict=True)
        whole = [own[1:] if own.startswith(("8", "9")) and not out.endswith(own) else own for own, out in pairs]
        found = pc.if_else(is_prefixed, pa.array(whole, pa.string()), found)
    if known.strip_prefixes:
        return pc.if_else(matches(sent, f"^({'|'.join(map(re.escape, known.strip_prefixes))})."), sent, found)
    return found


class Legs:
    def __init__(self, file: PresetFile, trunk_names: str | None = None) -> None:
        """`trunk_names` is a pattern, for a switch that names all its trunks alike."""
        self._file, self._known = file, file.known
        self._trunk_names = trunk_names if file.known.has_unnamed_trunks else None
        self._seen: set[str] = set()  # the names that have acted as trunks in this file

    def _is_a_vendors(self, trunk: str) -> bool:
        return bool(self._known.vendor_of_trunk(trunk) or (self._trunk_names and re.match(self._trunk_names, trunk)))

    def records(self, rows: pa.Table, source: Side, destination: Side) -> pa.Table:
        """A row with no vendor's trunk stays one record, under the name of its destination."""
        rows = self._file.with_found(rows, vendor=destination.trunk)
        if not self._file.is_split:
            return rows
        incoming = self._file.with_found(rows, vendor=source.trunk, **source.fields)
        outgoing = self._file.with_found(rows, **destination.fields)
        comes_in, goes_out = (_among(side.trunk, self._is_a_vendors) for side in (source, destination))
        if destination.acts_as_trunk is not None:
            # A call that is passed on under its own number is a customer's, so only one of its ends is a vendor.
            ends = [pc.utf8_slice_codeunits(column(leg, "callee"), -7) for leg in (incoming, outgoing)]
            is_passed_on = pc.and_(pc.equal(*ends), pc.not_equal(source.trunk, destination.trunk))
            # A trunk that the settings do not know may yet be a vendor's, so the call that it carried is kept.
            is_guessed = pc.and_not(pc.and_(comes_in, destination.acts_as_trunk), is_passed_on)
            if self._known.has_unnamed_trunks:
                self._seen |= set(pc.unique(destination.trunk.filter(destination.acts_as_trunk)).to_pylist())
                was_seen_in, was_seen_out = (
                    _among(side.trunk, self._seen.__contains__) for side in (source, destination)
                )
                is_guessed = pc.and_not(was_seen_out, pc.and_(is_passed_on, comes_in))
                leaves = pc.or_(goes_out, is_guessed)
                comes_in = pc.or_(comes_in, pc.and_not(was_seen_in, pc.and_(is_passed_on, leaves)))
                # A desk phone that shows the company's number looks like a trunk, until its call leaves on one.
                comes_in = pc.or_(comes_in, pc.and_not(source.acts_as_trunk, leaves))
            direction = only_if(goes_out, column(outgoing, "direction"))  # a guessed trunk may be a customer's
            outgoing, goes_out = self._file.with_found(outgoing, direction=direction), pc.or_(goes_out, is_guessed)
        is_sound = pc.equal(column(rows, "damage"), "")
        comes_in, goes_out = pc.and_(comes_in, is_sound), pc.and_(goes_out, is_sound)
        whole = rows.filter(pc.invert(pc.or_(comes_in, goes_out)))
        incoming = with_columns(incoming, is_further_leg=goes_out)
        return in_line_order([whole, incoming.filter(comes_in), outgoing.filter(goes_out)])


def _among(trunks: pa.ChunkedArray, is_wanted: Callable[[str], object]) -> pa.ChunkedArray:
    names = [name for name in pc.unique(trunks).to_pylist() if name and is_wanted(name)]
    return pc.is_in(trunks, pa.array(names, pa.string()))
