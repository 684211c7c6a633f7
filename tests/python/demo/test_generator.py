from collections import Counter
from decimal import Decimal

import pytest

from reconciler.demo import files, folder, pricing, simulate
from reconciler.errors import UsageError

FILES = {"reconciler.yml": b"country: US\n", "inbox/east/calls.csv": b"a,b\n"}


def contents(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def world():
    return simulate()


def test_a_seed_always_gives_the_same_files(world):
    assert files.render(simulate()) == files.render(world)


def test_every_cause_is_planted(world):
    assert {overcharge.error_type for overcharge in world.key.overcharges} >= {
        *("phantom_call", "duplicate_charge", "unanswered_billed", "duration_overbilled", "wrong_increment"),
        *("wrong_rate", "wrong_deck", "wrong_jurisdiction", "wrong_rounding", "invoice_exceeds_cdrs"),
    }


def test_nothing_planted_is_also_a_look_alike(world):
    claimed = {overcharge.record for overcharge in world.key.overcharges if overcharge.claim_status == "claimable"}
    assert [alike.case for alike in world.key.look_alikes if not alike.records or claimed & set(alike.records)] == []


def test_calls_follow_the_working_day(world):
    hours = Counter(call.initiated_at.hour for call in world.calls)
    assert hours[16] > 5 * hours[8] > 0


@pytest.mark.parametrize(("talk_s", "billed"), [(0, 0), (1, 90), (90, 90), (91, 150), (151, 210)])
def test_increments_count_from_the_first(talk_s, billed):
    assert pricing.billable_seconds(talk_s, (90, 60)) == billed


@pytest.mark.parametrize(
    ("seconds", "fee", "rounding", "charge"),
    [
        (60, "0", "up", "0.0090"),
        (7, "0", "up", "0.0011"),
        (7, "0", "half_up", "0.0011"),
        (7, "0", "down", "0.0010"),
        (7, "0.00005", "down", "0.0011"),
        (0, "0.01", "up", "0"),
    ],
)
def test_a_charge_is_rounded_once(seconds, fee, rounding, charge):
    assert pricing.charge(seconds, Decimal("0.009"), Decimal(fee), 4, rounding) == Decimal(charge)


def test_the_same_demo_again_keeps_its_results_and_restores_its_files(tmp_path):
    folder.save(tmp_path, FILES)
    (tmp_path / "marts.duckdb").write_text("results")
    before = contents(tmp_path)
    (tmp_path / "inbox/east/calls.csv").unlink()
    folder.save(tmp_path, FILES)
    assert contents(tmp_path) == before


def test_a_different_demo_replaces_the_earlier_one_whole(tmp_path):
    folder.save(tmp_path, FILES)
    (tmp_path / "marts.duckdb").write_text("results")
    later = {"reconciler.yml": b"country: GB\n", "inbox/west/calls.csv": b"c,d\n"}
    folder.save(tmp_path, later)
    assert {name: content for name, content in contents(tmp_path).items() if name != folder.MANIFEST} == later


@pytest.mark.parametrize("has_demo", [False, True])
@pytest.mark.parametrize("name", ["notes.txt", ".hidden", "reconciler.yml", "inbox/east/calls.csv", "inbox/mine.csv"])
def test_a_folder_with_any_file_of_the_users_is_refused_untouched(tmp_path, has_demo, name):
    if has_demo:
        folder.save(tmp_path, FILES)
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(UsageError, match=f"contains {name if has_demo else name.split('/')[0]},"):
        folder.save(tmp_path, FILES | {"inbox/new.csv": b""})
    assert contents(tmp_path) == before
