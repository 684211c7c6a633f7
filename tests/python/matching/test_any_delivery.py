"""One vendor is sent two clean files. The others are sent the same records cut, shuffled, overlapping and resent."""

import random
from itertools import pairwise

import pytest
from company import Company

SEEDS = range(8)
RESULT = """
    select
        calls.call_date, match_status, match_method, is_ambiguous, callee, own_initiated_at, own_duration_seconds,
        calls.vendor_record_id, vendor_connected_at, billed_amount, expected_amount, error_type, amount, claim_status
    from fct_call_reconciliation as calls
    left join fct_vendor_errors using (vendor, row_key)
    where vendor = ? order by all
"""


def traffic(vendor):
    """Bursts of redials around a midnight, with some calls unbilled, padded or billed twice."""
    draw = random.Random(0)
    vendor.ordinary_calls(start=9 * 3600, count=30, every=720, skew=17)
    for burst in range(40):
        at, callee = 10 * 3600 + burst * 350, f"+1415555{burst % 9:04}"
        for attempt in range(draw.randint(1, 5)):
            name, talk, ring = f"{burst}-{attempt}", draw.choice([0, 3, 4, 5, 40]), draw.randint(2, 20)
            vendor.call(name, at, talk, callee)
            copies = draw.choices([0, 1, 2], [1, 12, 1])[0] if talk else 0
            billed = -(-talk // 6) * 6 + draw.choices([0, 48], [15, 1])[0]
            for copy in range(copies):
                vendor.record(f"{name}-{copy}", at + ring + 17, billed, None, callee)
            at += draw.choice([1, ring + talk + 3])


def redeliver(company, name, draw):
    rows = company.files.pop(f"{name}.csv")
    if draw.random() < 0.5:
        draw.shuffle(rows)
    cuts = [0, *sorted(draw.sample(range(1, len(rows)), 4)), len(rows)]
    files = [rows[max(0, start - draw.randint(0, 15)) : end] for start, end in pairwise(cuts)]
    files += [draw.choice(files), draw.sample(rows, 20)]
    draw.shuffle(files)
    for number, rows_of_file in enumerate(files):
        company.files[f"{name}_{number}.csv"] = rows_of_file


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("delivery") / "workspace")
    traffic(company.vendor("clean"))
    for seed in SEEDS:
        traffic(company.vendor(f"seed{seed}"))
        for kind in ("call_log", "vendor_cdr"):
            redeliver(company, f"seed{seed}/{kind}", random.Random(f"{seed}{kind}"))
    assert company.run() == 0
    return company


@pytest.mark.parametrize("seed", SEEDS)
def test_the_result_is_the_same_however_the_records_are_delivered(company, seed):
    clean = company.query(RESULT, "clean")
    assert {"duplicate_charge", "duration_overbilled"} <= {row[-3] for row in clean}
    assert company.query(RESULT, f"seed{seed}") == clean
