from datetime import date

from loading_dock import cdrs

from reconciler.audit import log
from reconciler.audit.holds import refuse_if_held
from reconciler.cli import main
from reconciler.errors import UsageError


def hold(dock, action, *words):
    return main(["hold", action, str(dock.root), *map(str, words)])


def is_held(dock, day):
    try:
        refuse_if_held(dock.workspace, day, day)
    except UsageError:
        return True
    return False


def test_a_hold_blocks_withdrawal_until_it_is_released(dock, capsys):
    dock.deliver("cdr_1.csv", cdrs([1]))
    dock.deliver("cdr_2.csv", cdrs([3000]))
    words = ["--number", "(212) 555-0100", "--reason", "court order", "--by", "counsel"]
    assert hold(dock, "place", "--from", "2026-03-01", "--to", "2026-03-01", *words) == 0
    assert dock.command("withdraw", 1, "--reason", "tidying") == 2
    assert "hold 3, 2026-03-01 to 2026-03-01 for +12125550100, placed by counsel" in capsys.readouterr().err
    assert dock.command("withdraw", "--feed", "cdrs", "--reason", "tidying") == 2
    assert dock.batches() == ["loaded", "loaded"]
    assert dock.command("withdraw", 2, "--reason", "another day") == 0

    assert hold(dock, "release", 3, "--reason", "case closed") == 0
    assert hold(dock, "release", 3, "--reason", "again") == 2
    assert dock.command("withdraw", 1, "--reason", "tidying") == 0
    capsys.readouterr()
    hold(dock, "list")
    assert "case closed" in capsys.readouterr().out


def test_a_hold_covers_every_utc_day_that_its_period_touches(dock):
    hold(dock, "place", "--from", "2026-03-02", "--to", "2026-03-02", "--timezone", "Asia/Tokyo", "--reason", "order")
    assert [is_held(dock, date(2026, 3, day)) for day in (1, 2, 3)] == [True, True, False]


def test_a_hold_need_have_no_end(dock):
    hold(dock, "place", "--from", "2026-03-02", "--reason", "order")
    assert [is_held(dock, day) for day in (date(2026, 3, 1), date(2040, 1, 1))] == [False, True]


def test_editing_a_hold_does_not_lift_it(dock):
    hold(dock, "place", "--from", "2026-03-02", "--to", "2026-03-02", "--reason", "order")
    file = log.log_file(dock.workspace)
    file.write_text(file.read_text().replace("2026-03-02", "2020-03-02"))
    assert is_held(dock, date(2026, 3, 2))
