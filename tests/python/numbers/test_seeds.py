import csv
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]

# In the layout of NANPA's report, with only the columns that are read.
REPORT = """File Date,01/01/2026
NPA_ID,ASSIGNED,USE,LOCATION,COUNTRY,SERVICE
200,No,N,,,
212,Yes,G,NY,US,
416,Yes,G,ONTARIO,CANADA,
500,Yes,N,NANP AREA,,Non-Geographic Services
670,Yes,G,CNMI,US,
800,Yes,N,NANP AREA,,Toll-Free
876,Yes,G,JAMAICA,JAMAICA,
"""


def test_the_script_derives_seeds_from_a_report(tmp_path):
    (tmp_path / "report.csv").write_text(REPORT)
    script = ROOT / "scripts/refresh_number_seeds.py"
    subprocess.run([sys.executable, script, tmp_path / "report.csv", "--out", tmp_path], check=True)
    assert (tmp_path / "nanp_area_codes.csv").read_text().split() == [
        "area_code,country,state,is_toll_free",
        *("212,US,NY,false", "416,CA,,false", "500,US,,false", "670,MP,MP,false", "800,US,,true", "876,JM,,false"),
    ]
    with (tmp_path / "number_prefixes.csv").open(encoding="utf-8") as lines:
        destinations = {row["prefix"]: row["destination"] for row in csv.DictReader(lines)}
    assert (destinations["1212"], destinations["447"]) == ("United States NY", "United Kingdom mobile")


@pytest.mark.parametrize(
    ("number", "country", "number_type"),
    [
        ("12125550123", "US", "fixed_or_mobile"),
        ("18005550123", "US", "toll_free"),
        ("19005550123", "US", "premium"),
        ("18765550123", "JM", "fixed_or_mobile"),
        ("19995550123", None, "other"),
        ("441534456789", "JE", "fixed"),
        ("449098790123", "GB", "premium"),
        ("4915112345678", "DE", "mobile"),
        ("77710009998", "KZ", "mobile"),
        ("264811234567", "NA", "mobile"),
        ("881612345678", None, "satellite"),
    ],
)
def test_the_longest_prefix_tags_a_number(seeded, number, country, number_type):
    query = "select country, number_type from number_prefixes where starts_with(?, prefix) order by prefix desc limit 1"
    assert seeded.execute(query, [number]).fetchall() == [(country, number_type)]
