import csv
import hashlib
import os
import shutil
import subprocess

import pytest

from reconciler.audit import log
from reconciler.cli import main
from reconciler.workspace import Workspace


def write(office, folder):
    words = [office, "2125550100", "--from", "2026-03-01", "--to", "2026-03-04", "--bundle", folder]
    return main(["lookup", *map(str, words), "--reference", "Order 17", "--by", "abuse desk"])


@pytest.fixture
def bundle(office, tmp_path):
    assert write(office, tmp_path / "bundle") == 0
    return tmp_path / "bundle"


def test_it_quotes_the_records_of_every_kind_of_file(bundle):
    with (bundle / "records.csv").open() as index:
        quoted = {
            (row["file"], row["member"], int(row["line"])): (
                (bundle / row["excerpt"]).read_text("utf-8").splitlines()[int(row["excerpt_line"]) - 1]
            )
            for row in csv.DictReader(index)
        }
    assert quoted["switch_1.csv", "", 1].startswith("call_id,caller")
    assert quoted["switch_1.csv", "", 3] == "c1,(212) 555-0100,4155550111,2026-03-01 10:00:00,60,outbound,desk,Zoë"
    assert quoted["switch_2.csv.gz", "", 2].startswith('c5, "2125550100", "4155550113"')
    assert quoted["switch_4.csv.bz2", "", 2].startswith("c6,")
    assert quoted["acme_1.zip", "b.csv", 2].startswith("a2,")
    assert quoted["acme_1.zip", "b.csv", 4].startswith("a4,")
    assert quoted["acme_2.xlsx", "", 3].startswith("a6,")
    assert quoted["zenith_1.json", "", 1].startswith('{"record_id": "z2"')
    assert quoted["acc_1.csv", "", 4].startswith("BYE,k1,")
    assert quoted["acc_2.csv", "", 2].startswith("BYE,k2,")


def test_it_holds_no_other_subscribers_call(bundle):
    texts = [file.read_text("utf-8") for file in bundle.rglob("*.*")]
    assert len(texts) == 12
    assert not any("555099" in text for text in texts)


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_sha256sum_checks_every_file(bundle):
    def check():
        return subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=bundle, capture_output=True, text=True)

    assert (check().returncode, check().stdout.count(": OK")) == (0, 12)
    (bundle / "calls.json").write_text("{}")
    assert "calls.json: FAILED" in check().stdout


def test_the_lookup_and_the_export_are_logged(office, bundle):
    *_, lookup, export = map(log.Entry.parse, log.lines(Workspace(office)))
    assert (lookup.action, lookup.by, lookup.reference) == ("lookup", "abuse desk", "Order 17")
    assert (lookup.details["numbers"], lookup.details["calls"]) == (["+12125550100"], 9)
    assert export.details["manifest_sha256"] == hashlib.sha256((bundle / "SHA256SUMS").read_bytes()).hexdigest()
    assert main(["verify", str(office), "--head", str(lookup.head)]) == 0


def test_an_earlier_bundle_is_never_overwritten(office, bundle):
    assert write(office, bundle) == 2


def test_a_changed_original_is_not_quoted(office, tmp_path, capsys):
    (original,) = office.glob("originals/proxy/*acc_1.csv")
    original.chmod(0o600)
    original.write_text(original.read_text().replace("13:01", "13:09"))
    assert write(office, tmp_path / "bundle") == 1
    assert original.name in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [office]


def test_changed_settings_cannot_put_another_call_in_its_place(office, tmp_path, capsys):
    settings = office / "reconciler.yml"
    settings.write_text(settings.read_text().replace("files: acme_*", "files: acme_*\n    members: b.csv"))
    assert write(office, tmp_path / "bundle") == 1
    assert "acme_1.zip does not read as it did" in capsys.readouterr().err


def open_to_others(folder):
    return [path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o007]


def test_a_whole_workspace_is_closed_to_others(demo):
    assert open_to_others(demo.folder) == []


def test_outputs_are_closed_to_others_whatever_the_umask_and_the_delivered_files_mode(office, dock, tmp_path):
    def carelessly(command, *words):
        os.umask(0)
        assert command(*words) == 0

    earlier = os.umask(0)
    try:
        carelessly(write, office, tmp_path / "new" / "bundle")
        carelessly(dock.command, "verify")
        dock.put("cdr_1.csv", "callee,connected_at,billed_seconds\n4155550100,2026-03-01 00:00:00,6\n").chmod(0o777)
        dock.take_in()
    finally:
        os.umask(earlier)
    for folder in (tmp_path / "new", dock.workspace.store, dock.workspace.originals):
        assert open_to_others(folder) == []
