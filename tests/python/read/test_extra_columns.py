import json

import pyarrow as pa
import pytest

from reconciler.ingest.read.files import FileReader
from reconciler.settings.reading import Reading

ASTERISK = (
    '"acct","2125550100","14155550123","out","","PJSIP/100-01","PJSIP/acme-02","Dial","PJSIP/14155550123@acme",'
    '"2026-03-10 12:00:00","2026-03-10 12:00:04","2026-03-10 12:00:34",34,30,"ANSWERED","DOCUMENTATION","1.1","gold"\n'
)


def read(tmp_path, text, **keys):
    (tmp_path / "file").write_text(text)
    reader = FileReader(tmp_path / "file", "file", Reading(kind="call_log", **keys))
    return pa.concat_tables(reader.tables()).to_pylist()


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("callee,initiated_at,Plan\n14155550123,2026-03-10 12:00:00,gold\n", {"extra_columns": {"plan": "plan"}}),
        (
            '{"callee": "14155550123", "initiated_at": "2026-03-10 12:00:00", "more": {"plan": "gold"}}\n',
            {"format": "jsonl", "extra_columns": {"plan": "more.plan"}},
        ),
        (
            "141555501232026-03-10 12:00:00gold\n",
            {
                "format": "fixed",
                "columns": {"callee": "1-11", "initiated_at": "12-30"},
                "extra_columns": {"plan": "31-34"},
            },
        ),
        (ASTERISK, {"format": "asterisk", "extra_columns": {"plan": 18}}),
    ],
)
def test_any_format_carries_them(tmp_path, text, keys):
    assert [json.loads(row["extra"]) for row in read(tmp_path, text, **keys)] == [{"plan": "gold"}]


def test_a_value_stays_as_written_and_its_column_still_serves_its_field(tmp_path):
    text = 'callee,initiated_at,account,note\n14155550123,2026-03-10 12:00:00,"a ""b"" \\n",\n'
    [row] = read(tmp_path, text, extra_columns={'"who"': "account", "note": "note"})
    assert (row["account"], json.loads(row["extra"])) == ('a "b" \\n', {'"who"': 'a "b" \\n', "note": None})


@pytest.mark.parametrize("place", ["plan", 3])
def test_an_older_file_may_lack_one(tmp_path, place):
    text = "callee,initiated_at\n" + "14155550123,2026-03-10 12:00:00\n" * 3
    rows = read(tmp_path, text, extra_columns={"plan": place, "to": "callee"})
    assert [(row["damage"], json.loads(row["extra"]).get("plan")) for row in rows] == [(None, None)] * 3
