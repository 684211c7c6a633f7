"""Workspaces that earlier releases stored. Each archive is one as that release left it, less marts and scratch."""

import tarfile
from decimal import Decimal
from pathlib import Path

from company import query

from reconciler.cli import main


def test_format_1_keeps_its_archived_cycle_its_decision_and_its_dispute(tmp_path, capsys):
    """Simulated: two days of March, archived, and two of April. Each has a padded call and a phantom."""
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as stored:
        stored.extractall(tmp_path, filter="data")
    # Its raw file is read together with the old one of that day, and repeats it.
    stored_file = tmp_path / "inbox/acme/vendor_cdr_30.csv"
    stored_file.with_stem("vendor_cdr_again").write_text(stored_file.read_text() + "\n")
    assert main(["run", str(tmp_path)]) == 0
    assert query(tmp_path, "select count(*) from fct_duplicate_records") == [(5,)]
    assert "keeps its old results" not in capsys.readouterr().out
    errors = "select vendor_record_id, decision, claimed_amount from fct_vendor_errors where invoice_id = 'March'"
    assert query(tmp_path, f"{errors} and row_key is not null order by 1") == [
        ("padded0", None, Decimal("0.096")),
        ("padded1", None, Decimal("0.096")),
        ("phantom0", "dismissed", 0),
        ("phantom1", None, Decimal("0.06")),
    ]
    assert query(tmp_path, "select sum(vendor_records), sum(pairs) from fct_vendor_days") == [(20, 16)]
    assert main(["verify", str(tmp_path)]) == 0
