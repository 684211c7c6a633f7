"""Each vendor sends two or three versions of one CDR or invoice. Its twin sends the same files in the other order.

Other vendors send versions of a deck under one name.
"""

from decimal import Decimal

import pytest
from company import Company

from reconciler.ingest.load.intake import take_in
from reconciler.settings.file import read_settings
from reconciler.workspace import Workspace

# The files, oldest first, with the charge in each. Then the charge that counts, and whether a person is asked.
CASES = {
    "versions": ({"_v1": 5, "_v2": 9}, 9, False),
    "tenth_version": ({"_v9": 5, "_v10": 9}, 9, False),
    "corrected": ({"_0310": 5, "_0310_corrected": 9}, 9, False),
    "dates": ({"_2026-03-11": 5, "_2026-04-02": 9}, 9, False),
    "months": ({"_dec_2026": 5, "_jan_2027": 9}, 9, False),
    "changed_back": ({"_v1": 9, "_v2": 5, "_v3": 9}, 9, False),
    "other_names": ({"_daily": 5, "_monthly": 9}, 5, True),
    "day_first_dates": ({"_31-03-2026": 5, "_01-04-2026": 9}, 5, True),
    "answered": ({"_daily": 5, "_monthly": 9, "_daily_corrected": 9}, 9, False),
}
JANUARY, FEBRUARY, LOWER, LOWER_LATER = (44, 1, "01-01"), (44, 2, "02-01"), (1, "0.03", "03-01"), (1, "0.03", "03-20")
# The versions of one deck file. Then what is claimed for a minute on 10 March, which is billed at 0.06.
DECKS = {
    "lower_rate": ([[JANUARY, LOWER]], [("claimable", Decimal("0.03"))]),
    "date_corrected": ([[JANUARY, LOWER], [JANUARY, LOWER_LATER]], []),
    "date_corrected_beside_history": ([[JANUARY, LOWER], [FEBRUARY, LOWER], [FEBRUARY, LOWER_LATER]], []),
    "last_row_lost": ([[JANUARY, LOWER], [JANUARY]], [("held", Decimal("0.03"))]),
}
VENDORS = [(case, f"{case}{twin}") for case in CASES for twin in ("", "_reversed")]


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("order") / "workspace")
    workspace, vendors = Workspace(company.root), {name: company.vendor(name) for _, name in VENDORS}
    for name in DECKS:
        vendors[name] = company.vendor(name, [{"prefix": 1, "rate": "0.06", "effective_from": "2025-01-01"}])
        vendors[name].feed("rate_deck")["deck_update"] = "amend"
        vendors[name].ordinary_calls(count=1, start=-30 * 86400)
        vendors[name].call("a", 100, 60)
        vendors[name].record("a", 104, 60)
    for turn in range(3):
        for name, (versions, _) in DECKS.items():
            company.files[f"{name}/rate_deck_new.csv"] = [
                {"prefix": prefix, "rate": rate, "effective_from": f"2026-{day}"}
                for prefix, rate, day in versions[: turn + 1][-1]
            ]
        for case, name in VENDORS:
            files = list(CASES[case][0].items())[:: 1 if name == case else -1]
            for file, charge in files[turn : turn + 1]:
                vendors[name].record("x", 100, 60, charge, file=file)
                vendors[name].invoice("March", charge, file=file)
        company.write()
        take_in(workspace, read_settings(workspace), print)
    assert company.run() == 3
    return company


@pytest.mark.parametrize(("case", "vendor"), VENDORS)
def test_the_order_of_arrival_decides_nothing(company, case, vendor):
    _, charge, is_asked = CASES[case]
    counted = [(Decimal(charge),)]
    assert company.query("select billed_amount from fct_call_reconciliation where vendor = ?", vendor) == counted
    assert company.query("select amount from fct_invoice_lines where vendor = ?", vendor) == counted
    asked = "select count(*) from fct_attention where topic = 'unordered_files' and starts_with(subject, ?)"
    assert company.query(asked, f"{vendor}/") == [(2 * is_asked,)]


@pytest.mark.parametrize("vendor", DECKS)
def test_a_deck_row_that_was_corrected_or_may_be_gone_proves_no_claim(company, vendor):
    claims = company.query("select claim_status, amount from fct_vendor_errors where vendor = ?", vendor)
    assert claims == DECKS[vendor][1]
