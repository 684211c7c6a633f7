"""Files that other software wrote. They are not part of this repository, so these tests skip without them."""

import csv
import shutil
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest
import yaml

from reconciler.cli import main

SAMPLES = Path(__file__).parents[4] / "shared" / "samples"

pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the public samples are not beside this checkout")

FIXED = {"format": "fixed", "record_prefix": "CDR"}
PLACES = {"caller": "30-49", "callee": "51-80", "duration_seconds": "128-133"}
FORMATS = {"fixed_width": FIXED | {"columns": PLACES | {"initiated_at": "15-28"}}, "asn1_ber": {"format": "tap3"}}


def test_every_sample_gives_its_figures_through_a_run(tmp_path):
    with (SAMPLES / "EXPECTED.tsv").open() as file:
        expected = list(csv.DictReader(file, delimiter="\t"))
    folders = sorted({row["file"].split("/")[0] for row in expected})
    feeds = {}
    for folder in folders:
        shutil.copytree(SAMPLES / folder, tmp_path / "inbox" / folder, copy_function=shutil.copyfile)
        feeds[folder] = {"kind": "call_log", "vendor": "carrier", "files": f"{folder}/*", "format": folder}
        feeds[folder] |= FORMATS.get(folder, {})
    (tmp_path / "reconciler.yml").write_text(yaml.safe_dump({"vendors": {"carrier": {}}, "feeds": feeds}))

    assert main(["run", str(tmp_path)]) == 3  # one sample has an unclosed quote

    with duckdb.connect(tmp_path / "marts.duckdb", read_only=True) as marts:
        rejected = marts.execute("select file, line from fct_rejected_records").fetchall()
        found = marts.execute("""
            select
                own_file, count(*), count(*) filter (own_duration_seconds > 0), coalesce(sum(own_duration_seconds), 0),
                min(own_initiated_at), max(own_initiated_at)
            from fct_call_reconciliation
            group by own_file
        """).fetchall()
    assert rejected == [("asterisk/testsuite_unclosed_quote.csv", 1)]
    assert {file: (*figures, second(first), second(last)) for file, *figures, first, last in found} == {
        row["file"]: (
            *(Decimal(row[name]) for name in ("records", "answered", "billable_seconds")),
            *(second(datetime.fromisoformat(row[name])) for name in ("first_start", "last_start")),
        )
        for row in expected
        if row["records"] != "0"
    }


def second(time):
    return (time.astimezone(UTC) if time.tzinfo else time).replace(tzinfo=None, microsecond=0)


def test_the_fixed_width_sample_agrees_with_its_trailer(read):
    keys = FIXED | {"columns": PLACES | {"connected_at": "15-28"}, "duration_format": "hhmmss"}
    keys["header"] = {"prefix": "HDR", "sequence": "136-141"}
    keys["trailer"] = {"prefix": "TRL", "count": "142-149", "seconds": "150-159"}
    lines = (SAMPLES / "fixed_width" / "cgrates_hdr_cdr_trl.fwv").read_text().splitlines(keepends=True)
    found = read("".join(lines), **keys)
    assert (sum(found["duration_ms"]), found.sequence, found.incomplete) == (1_855_000, 309, None)
    assert "states 33 records" in read("".join(lines[:1] + lines[2:]), **keys).incomplete


@pytest.mark.parametrize(
    ("name", "keys", "first", "rejected"),
    [
        (
            "astpp_termination.csv",
            {"columns": {"prefix": "Code", "rate": "Cost / Min (USD)", "first_increment": "Initial Increment"}},
            ("1", "0.05", 30),
            [],
        ),
        (
            "cdrtool_integer_rates.csv",
            {"columns": {"prefix": "Destination", "rate": "Duration"}, "money_scale": 10000},
            ("3706", "0.0999", None),
            ["prefix is empty"],
        ),
        (
            "ivozprovider_plus_prefix.csv",
            {"columns": {"rate": "Per minute charge", "increments": "Charge period"}},
            ("9377", "0.273", 1),
            [],
        ),
    ],
)
def test_the_public_decks(read, name, keys, first, rejected):
    content = (SAMPLES / "rates_az" / name).read_bytes()
    found = read(content, "rate_deck", **keys)
    assert found["prefix", "rate", "first_increment"][0] == first
    assert list(found.reasons.values()) == rejected
    assert len(found.rows) + len(rejected) == len(content.splitlines()) - 1
