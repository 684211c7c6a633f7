"""What an answer to a question covers, and what it leaves held."""

from decimal import Decimal

from company import Company

from reconciler.cli import main

DAY = 86400
BRANCH = "+13125550177"


def month(vendor, days, tag, callers):
    """Forty honest calls, and a CDR that our log lacks for each of the callers."""
    vendor.ordinary_calls(start=days * DAY - 7200, count=40, every=600, tag=tag, file=tag)
    for n, caller in enumerate(callers):
        vendor.record(f"{tag}_{n}", days * DAY + 1800 * n - 2700, 60, None, f"+1305555{n}999", caller=caller, file=tag)


def test_an_answer_covers_its_own_group_and_difference_and_nothing_else(tmp_path):
    def standing(vendor):
        query = """select if(claim_status = 'held', doubt_type, proof), sum(amount) from fct_vendor_errors
            where vendor = ? group by all"""
        return {key: str(amount.quantize(Decimal("0.01"))) for key, amount in company.query(query, vendor)}

    def answer(doubts, *options):
        assert main(["release", str(tmp_path), "--doubt", *doubts, "--reason", "Checked", *options]) == 0

    company = Company(tmp_path)
    del company.settings["confirmed"]
    branch, customer = company.vendor("branch"), company.vendor("customer")
    branch.feed("call_log")["every"] = "1d"
    month(branch, 0, "march", [BRANCH] * 5)
    month(customer, 0, "march", [f"+1415555010{n}" for n in range(5)])
    customer.call("last", 6 * 3600, 60, "+19075550123", file="march")
    customer.record("last", 6 * 3600 + 4, 60, "0.10", "+19075550123", file="march")
    assert company.run() == 0
    query = "select doubt_id from fct_doubts where hold_reason = 'logs_incomplete' order by vendor"
    doubts = [doubt_id for (doubt_id,) in company.query(query)]
    answer(doubts)

    month(branch, 31, "april", [BRANCH] * 5)
    branch.record("in_a_gap", 15 * DAY, 120, caller=BRANCH, file="april")
    month(customer, 31, "april", [f"+1617555010{n}" for n in range(4)])
    assert company.run() == 0
    assert standing("branch") == {"released": "0.60", "log_gap": "0.12"}
    assert standing("customer") == {"released": "0.30", "logs_not_confirmed": "0.24", "prices_not_confirmed": "0.04"}

    answer(doubts[:1], "--undo")
    assert company.run() == 0
    assert standing("branch") == {"unlogged_caller": "0.60", "log_gap": "0.12"}
    assert main(["verify", str(tmp_path)]) == 0
