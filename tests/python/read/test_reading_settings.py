import pytest
from pydantic import ValidationError

from reconciler.ingest.read.formats import PRESETS, READERS
from reconciler.settings.reading import PLAIN_FORMATS, PRESET_FORMATS, Reading


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"format": "asterix"}, "did you mean asterisk"),
        ({"columns": {"calee": "To"}}, "'calee' is not a field of vendor_cdr; did you mean callee"),
        ({"columns": {"callee": 0}}, "positions count from 1"),
        ({"columns": {"callee": []}}, "the list is empty"),
        ({"format": "jsonl", "columns": {"callee": 3}}, "has names, not positions"),
        ({"format": "fixed", "columns": {"callee": "9-2"}}, "write from-to"),
        ({"format": "fixed", "columns": {"callee": "2-9"}}, "needs the place of connected_at"),
        ({"kind": "invoice", "format": "twilio"}, "kind must be call_log or vendor_cdr"),
        ({"time_format": "YYYY-MM-DD"}, "pattern with year, month and day"),
        ({"time_format": "%Y-%m-%d %H:%m"}, "appears twice"),
        ({"time_format": "%Y-%m-%d %I:%M"}, "needs %p"),
        ({"time_format": "%Y-%m-%d %Q"}, "%Q is not a known code"),
        ({"columns": {"lrn": {"lable": "x"}}}, "did you mean label"),
        ({"columns": {"lrn": {"words": {"a": "b"}}}}, "say where the field is"),
        ({"columns": {"lrn": {"value": "1", "cell": "A1"}}}, "only one of"),
        ({"columns": {"lrn": {"cell": "2B"}}}, "such as B2"),
        ({"columns": {"lrn": {"file_name": "*.csv"}}}, "with {value} for the field"),
        ({"format": "jsonl", "columns": {"lrn": {"label": "x"}}}, "no lines above a table"),
        ({"kind": "inventory", "columns": {"number": {"value": "1"}}}, "at least one field"),
        ({"skip_rows": ["(?=a)"]}, "not valid RE2"),
        ({"skip_rows": ["a|"]}, "would skip every row"),
        ({"rate_per_seconds": 30}, "is only for a feed of kind rate_deck"),
        ({"encoding": "base64"}, "not an encoding"),
        ({"money_scale": 60}, "power of ten"),
        ({"trailer": {"prefix": "T", "count": "2-9"}}, "trailer.count: write the cell's position"),
    ],
)
def test_a_mistake_is_named(keys, message):
    with pytest.raises(ValidationError, match=message):
        Reading(**{"kind": "vendor_cdr"} | keys)


def test_every_format_has_a_reader():
    assert (set(READERS), set(PRESETS)) == (set(PLAIN_FORMATS), set(PRESET_FORMATS))
