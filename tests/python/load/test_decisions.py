import pytest
from loading_dock import cdrs


def test_a_withdrawn_batch_stays_out_with_all_its_copies_until_it_is_retried(dock, capsys):
    dock.put("cdr_1.csv", cdrs([1]))
    dock.put("cdr_2.csv", cdrs([2]))
    dock.deliver("cdr_3.csv", cdrs([2]))
    assert dock.command("withdraw", 2, "--reason", "another customer's", "--by", "billing") == 0
    assert "Its copy, batch 3, is withdrawn with it." in capsys.readouterr().out
    dock.deliver("cdr_4.csv", cdrs([2]))
    assert (dock.batches(), dock.records()) == (["loaded", *["withdrawn"] * 3], [1])
    assert dock.batches("reason")[3] == "the same content as batch 2, which was withdrawn: another customer's"
    assert dock.ledger("select batch_id from batch_days") == [1]
    decisions = dock.ledger("select batch_id, decision, decided_by, reason from batch_decisions where decided_at > ''")
    assert decisions == [(2, "withdrawn", "billing", "another customer's")]

    assert dock.command("retry", 2) == 0
    assert (dock.batches(), dock.records()) == (["loaded", "loaded", "duplicate", "duplicate"], [1, 2])


def test_a_failed_batch_needs_a_person_until_it_is_withdrawn(dock, capsys):
    dock.deliver("cdr.csv", "other,columns\n1,2\n")
    assert dock.command("retry", 1) == 3
    assert "is now failed" in capsys.readouterr().out
    assert dock.command("withdraw", 1, "--reason", "not a CDR file") == 0
    dock.take_in()
    assert (dock.batches(), dock.problems()) == (["withdrawn"], [])


def test_a_superseded_batch_can_be_brought_back(dock, capsys):
    dock.deliver("cdr.csv", cdrs([1, 2]))
    dock.deliver("cdr.csv", cdrs([1, 2], "0.02"))
    assert dock.command("retry", 1) == 0
    dock.take_in()
    assert dock.records() == [1, 1, 2, 2]


def test_a_lost_original_fails_its_batch_until_it_is_put_back(dock):
    dock.deliver("cdr.csv", cdrs([1]))
    assert dock.command("withdraw", 1, "--reason", "by mistake") == 0
    original = dock.root / dock.batches("original")[0]
    original.rename(dock.root / "elsewhere")
    assert dock.command("retry", 1) == 3
    assert "is missing" in dock.batches("reason")[0]
    (dock.root / "elsewhere").rename(original)
    assert dock.command("retry", 1) == 0
    assert dock.records() == [1]


@pytest.mark.parametrize(
    "words",
    [
        ["retry", 7],
        ["retry", 10**30],
        ["withdraw", 7, "--reason", "wrong"],
        ["withdraw", "--feed", "nobody", "--reason", "wrong"],
    ],
)
def test_a_mistaken_command_changes_nothing(dock, words):
    dock.deliver("cdr.csv", cdrs([1]))
    before = dock.workspace.ledger.read_bytes()
    assert dock.command(*words) == 2
    assert dock.workspace.ledger.read_bytes() == before


def test_a_withdrawal_needs_a_reason(dock, capsys):
    with pytest.raises(SystemExit, match="2"):
        dock.command("withdraw", 1, "--reason", " ")
    assert "--reason: must not be empty" in capsys.readouterr().err
