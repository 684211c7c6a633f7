"""Three weeks of an operator's call log, with no vendor records, built once."""

from datetime import datetime, timedelta
from decimal import Decimal
from itertools import cycle

import pytest
from company import Company

MONDAY = datetime(2026, 3, 2)
DAYS = range(21)
WEEKDAYS = [day for day in DAYS if day % 7 < 5]
SOMALIA, CHINA, JAMAICA, SIERRA_LEONE = 252612340000, 8613812340000, 18765550100, 23276120000


def at(day, hour=0):
    return MONDAY + timedelta(days=day, seconds=round(hour * 3600))


def stranger(n):
    return 14152000000 + n


class Log:
    def __init__(self, company):
        self.rows = company.files["log.csv"]
        company.settings["feeds"]["log"] = {"kind": "call_log", "files": "log.csv"}

    def call(self, account, when, callee, seconds, caller="+12125550100", **more):
        row = {"call_id": len(self.rows), "account": account, "caller": caller, "callee": f"+{callee}"}
        self.rows.append(row | {"initiated_at": when, "duration_seconds": seconds} | more)

    def run_of(self, account, day, hour, count, callee, seconds, every=60, numbers=10**6, vendors=("",), **more):
        for n, vendor in zip(range(count), cycle(vendors)):
            when = at(day, hour) + timedelta(seconds=n * every)
            self.call(account, when, callee + n % numbers, seconds, vendor=vendor, **more)


def innocents(log):
    for day in DAYS:
        log.call("neighbour", at(day, 0.5), stranger(0), 60)
    for day in WEEKDAYS:
        log.run_of("call-centre", day, 14, 150, stranger(0), 20, every=1)
        log.run_of("importer", day, 9, 10, CHINA, 1200, every=1500)
        log.run_of("hacked-importer", day, 9, 12, CHINA, 1500, every=1500)
    log.run_of("family", 10, 18, 3, JAMAICA, 3000, every=3100)
    log.call("long-call", at(11, 18), SOMALIA, 5 * 3600)
    log.run_of("long-call", 11, 17, 9, SOMALIA, 20)
    log.run_of("conference", 9, 14.9, 40, stranger(7), 5400, every=10, numbers=1)
    log.run_of("redialler", 9, 10, 300, stranger(8), 0, every=10, numbers=1)
    log.run_of("back-to-back", 9, 10, 30, stranger(0), 60, every=60, vendors=("dollar", "euro"))
    log.run_of("", 12, 10, 30, stranger(0), 400, every=1, caller="anonymous")
    log.run_of("", 12, 0, 60, stranger(0), 0, every=1200, numbers=4, caller="+442079460123", direction="inbound")


def attacks(log):
    log.run_of("midnight", 9, 23, 12, SOMALIA, 1800, every=600, vendors=("dollar", "dollar", "euro"))
    log.run_of("for-days", 12, 20, 5 * 48, SOMALIA, 1700, every=1800)
    log.run_of("first-day", 0, 2, 12, JAMAICA, 1800)
    log.run_of("hacked-importer", 12, 3, 10, SOMALIA, 1800)
    log.run_of("premium", 15, 3, 12, 19005550100, 900)
    for day in (8, 16):
        log.run_of("twice", day, 3, 12, SOMALIA, 1800)
    log.run_of("", 10, 9.9, 200, stranger(0), 0, every=4, caller="+13125550142")
    log.run_of("call-centre", 17, 20, 1000, stranger(1000), 0, every=1)
    log.run_of("split-lines", 9, 23.9, 16, stranger(0), 1500, every=45, vendors=("dollar", "euro"))
    log.run_of("below-setting", 9, 12, 11, stranger(0), 500, every=5)
    log.run_of("one-number", 11, 3, 6, SOMALIA, 1800, numbers=1, vendors=("dollar", "euro", ""))
    for n in range(30):
        log.call(f"pumper-{n}", at(13, 6 + n / 2), 17125550100, 2400)
        log.call("", at(14, 3 + n / 4), stranger(n), 0, caller=f"+{SIERRA_LEONE + n}", direction="inbound")
    log.call("curious", at(15, 9), SIERRA_LEONE + 3, 120, vendor="dollar")
    log.call("too-late", at(19, 9), SIERRA_LEONE + 3, 120, vendor="dollar")


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("fraud"))
    company.vendor("dollar", [{"prefix": 2, "rate": "0.50"}])
    company.vendor("euro", [{"prefix": 2, "rate": "0.40"}], currency="EUR")
    company.settings["fraud"] = {"concurrency": {"lines": 12}}
    log = Log(company)
    innocents(log)
    attacks(log)
    assert company.run() == 0
    return company


def signal(company, subject, columns):
    [row] = company.query(f"select {columns} from fct_fraud_signals where subject = ?", subject)
    return row


def test_each_attack_is_one_signal_and_the_innocent_are_spared(company):
    assert company.query("select signal, subject, subject_type from fct_fraud_signals order by all") == [
        ("concurrency", "split-lines", "account"),
        ("irsf", "first-day", "account"),
        ("irsf", "for-days", "account"),
        ("irsf", "hacked-importer", "account"),
        ("irsf", "midnight", "account"),
        ("irsf", "one-number", "account"),
        ("irsf", "premium", "account"),
        ("irsf", "twice", "account"),
        ("irsf", "twice", "account"),
        ("robocall", "+13125550142", "calling_number"),
        ("robocall", "call-centre", "account"),
        ("traffic_pumping", "+17125550100", "called_number"),
        ("wangiri", "+2327612xxxx", "calling_range"),
    ]


def test_an_attack_across_midnight_and_vendors_is_whole(company):
    columns = "window_start, window_end, calls, talk_minutes, peak_lines"
    assert signal(company, "midnight", columns) == (at(9, 23), at(10, 1 + 1 / 3), 12, 360, 3)


def test_currencies_stay_apart(company):
    assert signal(company, "midnight", "exposed_amount, currency, other_currencies") == (120, "USD", "48.00 EUR")


def test_calls_without_a_price_are_counted_and_not_called_free(company):
    assert signal(company, "premium", "exposed_amount, currency, unpriced_calls") == (None, None, 12)


def test_an_attack_of_days_does_not_become_its_own_baseline(company):
    assert signal(company, "for-days", "window_start, calls, baseline") == (at(12, 20), 240, 0)


def test_a_burst_is_set_against_the_accounts_own_habit(company):
    assert signal(company, "call-centre", "observed, baseline, calls") == (1000, 150, 1000)


def test_lines_are_counted_across_vendors_and_midnight(company):
    assert signal(company, "split-lines", "observed, threshold, peak_lines") == (16, 12, 16)


def test_a_wangiri_costs_the_calls_back(company):
    assert signal(company, "+2327612xxxx", "called_numbers, callbacks, exposed_amount") == (30, 1, Decimal("1.00"))


def test_every_signal_is_explained(company):
    assert company.query("select subject from fct_fraud_signals where explanation is null") == []
    assert signal(company, "call-centre", "explanation") == (
        "1,000 calls to 1,000 numbers, 1,000 of them unanswered or ended within 30 seconds. "
        "The peak was 1,000 numbers in 2 hours, against a usual peak of 150.",
    )


def test_the_run_points_to_the_signals(company):
    [(problem,)] = company.query("select problem from fct_attention where topic = 'fraud' and subject = 'robocall'")
    assert problem.startswith("Possible fraud (robocall, 2 signals") and "account call-centre: 1,000 calls" in problem
