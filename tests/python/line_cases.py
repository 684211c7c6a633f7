"""Invented invoices for March, each from a vendor of its own. A case returns what is claimable and what is held.

Logs and prices are confirmed unless a case says otherwise. A case that returns nothing is honest, and the files
show it. All traffic is simulated.
"""

import math
from collections import Counter
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, ROUND_UP
from decimal import Decimal as D
from random import Random
from typing import NamedTuple

from company import CALLER

CASES = {}
MARCH = datetime(2026, 3, 1)
WORLD = {
    "Germany": ("4930", "0.0110"),
    "Germany - Mobile": ("49171", "0.0640"),
    "India": ("9111", "0.0190"),
    "Kenya Mobile Safaricom": ("25471", "0.2100"),
    "México": ("5255", "0.0075"),
}


def case(function):
    CASES[function.__name__] = function
    return function


def cents(amount):
    return D(amount).quantize(D("0.01"), ROUND_HALF_UP)


class Month:
    def __init__(self, company, name):
        self.company, self.name, self.random = company, name, Random(name)
        self.vendor = company.vendor(name, rates=(), decimals=6, rate_on="dialled")
        self.terms = company.settings["vendors"][name]
        self.texts_file = "messages"
        feeds = company.settings["feeds"]
        del feeds[f"{name}_vendor_cdr"], feeds[f"{name}_call_log"]
        feeds["switch"] = {"kind": "call_log", "files": "switch.csv", "extra_columns": {"oli": "ii_digits"}}
        feeds["messages"] = {"kind": "usage_log", "files": "messages.csv"}

    def unconfirmed(self, *which):
        self.terms["confirmed"] = dict.fromkeys(which, date(2026, 3, 30))

    def own_usage_log(self, **keys):
        """In place of the one that the other vendors share."""
        self.feed("usage_log", **keys)
        self.texts_file = f"{self.name}/usage_log"

    def feed(self, kind, **keys):
        feed = {"kind": kind, "vendor": self.name, "files": f"{self.name}/{kind}*"}
        self.company.settings["feeds"][f"{self.name}_{kind}"] = feed | keys

    def price(self, lines, price, **keys):
        self.terms.setdefault("prices", []).append({"lines": lines, "price": price} | keys)

    def line(self, description, quantity=None, price=None, amount=None, invoice="M3", **more):
        amount = cents(D(quantity) * D(price)) if amount is None else D(amount)
        row = {"description": description, "quantity": quantity, "unit_price": price, "line_type": None}
        self.vendor.invoice(invoice, amount, **row | more)
        return amount

    def times(self, a_day, days=range(31), hours=(8, 20)):
        return sorted(
            MARCH + timedelta(day, self.random.randrange(hours[0] * 3600, hours[1] * 3600))
            for day in days
            for _ in range(a_day)
        )

    def texts(self, times, unit="sms", file="", **more):
        """Of one to three segments each."""
        sent = [(at, self.random.choice((1, 1, 2, 3))) for at in times]
        for at, segments in sent:
            row = {"event_id": f"{self.random.getrandbits(40):x}", "occurred_at": at, "unit": unit}
            row |= {"quantity": segments, "vendor": self.name, "body": "see you, soon"}
            self.company.files[f"{self.texts_file}{file}.csv"].append(row | more)
        return sum(segments for _, segments in sent)

    def numbers(self, count, rent="0.80", **more):
        self.feed("inventory")
        listed = self.company.files[f"{self.name}/inventory.csv"]
        area = 2000 + list(CASES).index(self.name)
        numbers = [f"+1646{area}{len(listed) + n:03}" for n in range(count)]
        for number in numbers:
            self.vendor.add("inventory", **{"number": number, "held_from": "2024-05-01", "monthly_rent": rent} | more)
        return numbers

    def calls(self, times, start="1415555", rate=None, talk=(20, 400), oli=None, fee=0, fees=None):
        """The seconds that each bills. The vendor's timer runs up to a second longer. With a `rate`, it lists them."""
        calls = []
        for at in times:
            seconds, call_id = self.random.randint(*talk), f"{self.random.getrandbits(40):x}"
            callee = f"+{start}{self.random.randrange(10**8):08}"[: 12 if start[0] == "1" else 13]
            row = {"initiated_at": at, "caller": CALLER, "callee": callee, "duration_seconds": seconds}
            self.company.files["switch.csv"].append(row | {"vendor": self.name, "ii_digits": oli})
            billed = math.ceil((seconds + self.random.randint(0, 1)) / 6) * 6 if seconds else 0
            if rate and billed:
                self.feed("vendor_cdr")
                charge = (D(rate) * billed / 60 + D(fee)).quantize(D("0.000001"), ROUND_UP)
                self.vendor.record(call_id, at + timedelta(seconds=2), billed, charge, callee, fees=fees)
            calls.append(billed)
        return calls

    def listed_calls(self, a_day=4, rate="0.02", **more):
        """The calls, and what their records add up to."""
        if not self.company.files[f"{self.name}/rate_deck.csv"]:
            self.vendor.add("rate_deck", prefix=1, rate="0.02")
        calls = self.calls(self.times(a_day), rate=rate, **more)
        return calls, minutes(calls) * D(rate) + len(calls) * D(more.get("fee", 0))

    def abroad(self, days=range(31), names=True):
        """Minutes by destination, as the vendor counts them."""
        found = Counter()
        for name, (prefix, rate) in WORLD.items():
            self.vendor.add("rate_deck", prefix=prefix, rate=rate, destination=name if names else None)
            found[name] = minutes(self.calls(self.times(2, days), prefix))
        return found

    def destinations(self, found, **wrong_rates):
        for name, quantity in found.items():
            self.line(None, quantity, wrong_rates.get(name, WORLD[name][1]), destination=name)

    def jurisdictions(self, listed=False):
        self.vendor.add(
            "rate_deck", prefix=1, interstate_rate="0.04", intrastate_rate="0.09", indeterminate_rate="0.09"
        )
        return (
            minutes(self.calls(self.times(4), "1415555", rate=listed and "0.04")),
            minutes(self.calls(self.times(2), "1718555", rate=listed and "0.09")),
        )


def minutes(calls):
    return D(sum(calls)) / 60


class About(NamedTuple):
    """Two honest timers leave this much unknown."""

    amount: D
    within: D


# Honest, and the files show it


@case
def price_shown_rounded(month):
    month.price("A2P*", "0.0079", per="sms")
    sent = month.texts(month.times(30))
    month.line("A2P 10DLC long code", sent, "0.01", cents(sent * D("0.0079")))


@case
def priced_by_the_thousand(month):
    month.price("*lookup*", "0.0006", per="lookup")
    month.price("Texts", "0.004", per="sms")
    lookups, sent = month.texts(month.times(40), "lookup"), month.texts(month.times(40))
    month.line("Carrier lookups (per 1,000)", D(lookups) / 1000, "0.60")
    month.line("Texts", sent, "4.00", cents(sent * D("0.004")))


@case
def one_lump_sum(month):
    month.price("Messaging", "0.011", per="SMS")
    month.line("Messaging", 1, cents(month.texts(month.times(25), "Sms") * D("0.011")))


@case
def a_line_a_week(month):
    month.price("sms week*", "0.02", per="sms")
    for week in range(5):
        month.line(f"SMS week {week + 1}", month.texts(month.times(9, range(31)[7 * week :][:7])), "0.02")


@case
def counts_a_little_apart(month):
    month.price("Segments", "0.03", per="sms")
    month.line("Segments", int(month.texts(month.times(40)) * 1.007), "0.03")


@case
def price_raised_mid_month(month):
    month.price("SMS", "0.010", per="sms")
    month.terms["changes"] = [{"from": date(2026, 3, 16), "prices": [{"lines": "SMS", "price": "0.014", "per": "sms"}]}]
    early, late = month.texts(month.times(20, range(15))), month.texts(month.times(20, range(15, 31)))
    month.line("SMS", early, "0.010")
    month.line("SMS", late, "0.014")


@case
def list_price_and_discount(month):
    month.price("MMS*", "0.016", per="mms")
    sent = month.texts(month.times(20), "mms")
    month.line("MMS", sent, "0.02")
    month.line("MMS contract discount", sent, "-0.004")


@case
def narrower_pattern(month):
    month.price("SMS*", "0.005", per="sms")
    month.price("SMS Canada*", "0.03", per="sms_ca")
    month.line("SMS", month.texts(month.times(20)), "0.005")
    month.line("SMS Canada (long code)", month.texts(month.times(5), "sms_ca"), "0.03")


@case
def two_patterns_fit(month):
    month.price("*toll-free*", "0.008")
    month.price("*MMS*", "0.03")
    month.line("Toll-free MMS", 900, "0.03")


@case
def billed_a_month_late(month):
    month.price("SMS", "0.05", per="sms")
    march, april = month.texts(month.times(10)), month.texts(month.times(10, range(31, 61)))
    month.line("SMS", march - 90, "0.05")
    month.line("SMS", april + 90, "0.05", invoice="M4", start="2026-04-01", end="2026-04-30", issued_on="2026-05-04")


@case
def a_quarter_in_advance(month):
    month.price("Emergency*", "0.75", per="number")
    numbers, quarter = month.numbers(12), {"end": "2026-05-31"}
    month.line("Emergency calling service", 12, "2.25", **quarter)
    for number in numbers:
        month.line("Line rental", 1, "2.40", number=number, **quarter)


@case
def other_rents_on_a_number(month):
    for number in month.numbers(4):
        month.line("Telephone number", amount="0.80", number=number, line_type="MRC")
        month.line("Caller name storage", amount="1.50", number=number, line_type="MRC")
        month.line("Call forwarding", amount="2.00", number=number, line_type="MRC")


@case
def numbers_in_one_line(month):
    month.numbers(30)
    month.numbers(3, held_until="2026-03-09")
    month.line("DIDs", 33, "0.80", line_type="Recurring")


@case
def orders_with_no_quantity(month):
    month.price("LNP*", "12.50")
    month.line("LNP orders", amount="87.50")
    month.line("LNP orders (3)", 1, "37.50")


@case
def rounded_gigabytes(month):
    month.line("Recording storage, GB", 41, "0.90", "37.26")
    month.line("Transcription", 18233, "0.0043", "78.91")


@case
def tiers_on_the_excess(month):
    month.price("SMS*", "0.02", per="sms", tiers=[{"above": 500, "price": "0.015"}], fee_on="excess")
    sent = month.texts(month.times(20))
    month.line("SMS first 500", 500, "0.02")
    month.line("SMS thereafter", sent - 500, "0.015")


@case
def only_the_overage_shown(month):
    month.price("*overage", "0", per="sms", tiers=[{"above": 800, "price": "0.04"}], fee_on="excess")
    month.line("Message overage", month.texts(month.times(20)) - 800, "0.04")


@case
def minutes_priced_beside_records(month):
    month.price("Outbound voice", "0.02", per="minute")
    month.price("Network access*", "0.003", per="minute")
    calls, _ = month.listed_calls()
    month.line("Outbound voice", minutes(calls), "0.02", line_type="usage")
    month.line("Network access fee", minutes(calls), "0.003", line_type="usage")


@case
def destinations_in_other_words(month):
    found = month.abroad()
    words = ["GERMANY PROPER", "Mobile, Germany", "Calls to India", "Kenya", "Mexico (fixed)"]
    for description, (name, quantity) in zip(words, found.items(), strict=True):
        month.line(description, quantity, WORLD[name][1])


@case
def one_line_for_a_country(month):
    found = month.abroad()
    both = {name: found.pop(name) for name in ("Germany", "Germany - Mobile")}
    amount = cents(sum(quantity * D(WORLD[name][1]) for name, quantity in both.items()))
    month.line(None, both_minutes := sum(both.values()), round(amount / both_minutes, 4), amount, destination="Germany")
    month.destinations(found)


@case
def destinations_abbreviated(month):
    found = month.abroad()
    for code, (name, quantity) in zip(["DEU", "DEU-M", "IND", "KEN-M", "MEX"], found.items(), strict=True):
        month.line(None, round(quantity), WORLD[name][1], cents(quantity * D(WORLD[name][1])), destination=code)


@case
def quantity_is_calls(month):
    for name, quantity in month.abroad().items():
        month.line(None, 62, WORLD[name][1], cents(quantity * D(WORLD[name][1])), destination=name)


@case
def only_a_total(month):
    total = sum(quantity * D(WORLD[name][1]) for name, quantity in month.abroad(names=False).items())
    month.line("International voice", amount=cents(total), line_type="usage")


@case
def by_jurisdiction(month):
    interstate, intrastate = month.jurisdictions()
    month.line("Interstate termination", interstate, "0.04")
    month.line("Intrastate termination", intrastate, "0.09")


@case
def a_destination_with_no_rate(month):
    month.destinations(month.abroad())
    month.line(None, minutes(month.calls(month.times(1), "25261")), "0.71", destination="Somalia")


@case
def three_taxes(month):
    month.terms["taxes"] = [
        {"lines": "*universal service*", "percent": "36.6", "base": ["usage"], "jurisdictions": ["interstate"]},
        {"lines": "NY sales*", "percent": 4},
        {"lines": "MTA*", "percent": "0.6", "base_lines": ["Trunk*"]},
    ]
    interstate, intrastate = month.jurisdictions(listed=True)
    base = month.line("Voice", amount=cents(interstate * D("0.04") + intrastate * D("0.09")), line_type="usage")
    base += month.line("Trunk group", 1, "200", line_type="rental")
    base += month.line("Federal Universal Service Fund", amount=cents(interstate * D("0.04") * D("0.366")))
    month.line("NY sales tax", amount=cents(base * D("0.04")), line_type="tax")
    month.line("MTA surcharge", amount="1.20", line_type="tax")


@case
def shortfall_on_a_commitment(month):
    month.terms["commitment"] = {"amount": 250}
    usage = month.line("Calls", amount=cents(month.listed_calls()[1]), line_type="usage")
    month.line("Monthly commitment true-up", amount=250 - usage)


@case
def usage_raised_to_a_commitment(month):
    month.terms["commitment"] = {"amount": 100}
    month.listed_calls()
    month.line("Calls", amount="100.00", line_type="usage")


@case
def low_answer_ratio(month):
    month.price("Low ASR*", "0.01", per="unanswered_attempt", answer_ratio_below=40, fee_on="excess")
    month.line("Calls", amount=cents(month.listed_calls(3)[1]), line_type="usage")
    month.calls(month.times(9), talk=(0, 0))
    month.line("Low ASR surcharge", 31 * 9 - 223, "0.01")  # 60% of the 372 attempts are free


def payphones(month, **more):
    (_, plain), (_, marked) = month.listed_calls(3, oli="00"), month.listed_calls(1, oli="27", **more)
    month.line("Calls", amount=cents(plain + marked), line_type="usage")


@case
def payphone_fee_on_a_line(month):
    month.price("Payphone*", "0.494", per="call", when={"oli": [27, 29, 70]})
    payphones(month)
    month.line("Payphone compensation", 31, "0.494")


@case
def payphone_fee_in_the_charge(month):
    month.price(None, "0.494", per="call", when={"oli": [27, 29, 70]}, in_records="charge")
    payphones(month, fee="0.494")


@case
def fees_beside_the_charges(month):
    month.price(None, "0.03", per="call", in_records="fees")
    calls, total = month.listed_calls(fees="0.03")
    month.line("Calls", amount=cents(total + len(calls) * D("0.03")), line_type="usage")


@case
def office_shut_at_weekends(month):
    month.own_usage_log()
    month.price("SMS", "0.05", per="sms")
    month.line("SMS", month.texts(month.times(30, [day for day in range(31) if day % 7 not in (0, 6)])), "0.05")


@case
def no_log_to_count_by(month):
    month.price("SMS", "0.05", per="sms")
    month.line("SMS", 4000, "0.05")


@case
def a_second_tips_a_whole_minute(month):
    month.terms["increments"] = "60/60"
    month.vendor.add("rate_deck", prefix=53, rate="0.72", destination="Cuba")
    month.calls(month.times(1), "53", talk=(70, 110))
    month.calls(month.times(1, [5, 9]), "53", talk=(120, 120))
    month.line(None, 33 * 2 + 2, "0.72", destination="Cuba")


@case
def fax_pages_beside_the_minutes(month):
    month.destinations(month.abroad())
    month.line("Fax pages", 300, "0.05", line_type="usage")


@case
def inbound_calls_that_we_do_not_log(month):
    month.price("CNAM*", "0.004", per="inbound_call")
    month.destinations(month.abroad())
    month.line("Origination minutes", 5200, "0.0035", line_type="usage")
    month.line("CNAM delivery", 1900, "0.004")


@case
def deck_changed_mid_month(month):
    for rate, starts in (("0.10", "2026-01-01"), ("0.16", "2026-03-16")):
        month.vendor.add("rate_deck", prefix=92, rate=rate, destination="Pakistan", effective_from=starts)
    for rate, days in (("0.10", range(15)), ("0.16", range(15, 31))):
        month.line("Pakistan", minutes(month.calls(month.times(3, days), "92")), rate)


@case
def connect_fees_in_the_amount(month):
    month.vendor.add("rate_deck", prefix=63, rate="0.12", connect_fee="0.04", destination="Philippines")
    calls = month.calls(month.times(3), "63")
    month.line("Philippines", minutes(calls), "0.12", cents(minutes(calls) * D("0.12") + len(calls) * D("0.04")))


@case
def a_log_in_local_time(month):
    month.own_usage_log(timezone="Asia/Tokyo")
    month.terms["timezone"] = "Asia/Tokyo"
    month.price("SMS", "0.05", per="sms")
    month.texts(month.times(40, [-1, 31], (0, 24)))
    month.line("SMS", month.texts(month.times(5, hours=(0, 24))) + month.texts(month.times(60, [0], (0, 8))), "0.05")


@case
def invoiced_in_euros(month):
    month.terms["exchange_rates"] = {"EUR": "0.9137"}
    month.price("SMS", "0.0079", per="sms")
    month.line("SMS", month.texts(month.times(60)), "0.0073", currency="EUR")


@case
def absurd_figures(month):
    month.price("Tiny", "0.00000001", per="sms")
    month.price("Dust", "0.00000001")
    month.line("Tiny", 0, "0.00000001", "0.00")
    month.line("Dust", amount="999999999999.00")
    month.line("Huge", 999999999999, "99999999", "5.00")
    month.line("Vast", None, "0.00000001", "999999999999.00")
    month.vendor.invoice("M3", "3.00", description="Wordy", line_type=None, quantity="n/a", unit_price="8.25%")


# Honest, but the files cannot show it


@case
def a_minimum_on_a_line(month):
    month.line("CNAM storage", 37, "0.11", "25.00")
    return 0, "20.93", "line_unclear"


@case
def two_servers_with_no_ids(month):
    month.own_usage_log()
    month.price("SMS", "0.05", per="sms")
    for server in "ab":
        month.texts([MARCH + timedelta(hours=n) for n in range(744)], file=server, event_id=None, quantity=1)
    month.texts(month.times(1, [3]), file="b", event_id=None, quantity=1)
    month.line("SMS", 1489, "0.05")
    return 0, "37.20", "count_incomplete"


@case
def log_lost_three_days(month):
    month.own_usage_log()
    month.price("SMS", "0.05", per="sms")
    sent = month.texts(month.times(20, [day for day in range(31) if day not in (10, 11, 12)]))
    month.line("SMS", sent + 105, "0.05")
    return 0, "5.25", "count_incomplete"


@case
def log_begins_late(month):
    month.own_usage_log()
    month.price("SMS", "0.05", per="sms")
    month.line("SMS", month.texts(month.times(20, range(12, 31))) + 420, "0.05")
    return 0, "21.00", "count_incomplete"


@case
def period_ends_in_california(month):
    month.price("SMS", "0.05", per="sms")
    sent = month.texts(month.times(10, hours=(16, 23))) + (late := month.texts(month.times(60, [31], (1, 6))))
    month.line("SMS", sent, "0.05")
    return 0, late * D("0.05"), "period_edge"


@case
def pattern_fits_a_pass_through_fee(month):
    month.price("SMS*", "0.01", per="sms")
    month.line("SMS outbound", sent := month.texts(month.times(20)), "0.01")
    return (
        0,
        month.line("SMS carrier pass-through", sent, "0.003") + month.line("SMS campaign", 1, "10"),
        "line_unclear",
    )


@case
def log_counts_messages_not_segments(month):
    month.price("SMS*", "0.01", per="sms")
    month.texts(month.times(20), quantity=None)
    month.line("SMS segments", 1000, "0.01")
    return 0, "3.80", "line_unclear"


@case
def numbers_billed_ahead(month):
    month.price("911*", "1.10", per="number")
    month.numbers(20)
    month.numbers(6, held_from="2026-04-02")
    month.line("911 service", 26, "1.10")
    return 0, "6.60", "period_edge"


@case
def first_rent_includes_a_part_month(month):
    month.line("Number rental", amount="1.14", number=month.numbers(1, held_from="2026-02-17")[0])
    return 0, "0.34", "line_unclear"


@case
def dips_on_attempts_that_we_do_not_log(month):
    month.price("LRN*", "0.02", per="attempt")
    month.line("Calls", amount=cents(month.listed_calls()[1]), line_type="usage")
    month.line("LRN queries", 224, "0.02")
    return 0, "2.00", "count_incomplete"


@case
def recording_in_whole_minutes(month):
    month.price("Recording", "0.10", per="minute")
    month.calls(month.times(4), talk=(90, 90))
    month.line("Recording", 248, "0.10")
    return 0, "6.20", "line_unclear"


@case
def every_rate_is_new(month):
    month.unconfirmed("prices")
    found = month.abroad()
    month.destinations(found, **{name: D(rate) * D("1.2") for name, (_, rate) in WORLD.items()})
    return 0, About(sum(found[name] * D(WORLD[name][1]) / 5 for name in found), D("0.1")), "invoice_price_not_confirmed"


@case
def ported_numbers_change_jurisdiction(month):
    interstate, intrastate = month.jurisdictions()
    month.line("Interstate", interstate - 60, "0.04")
    month.line("Intrastate", intrastate + 60, "0.09")
    return 0, About(D(3), D("0.2")), "line_unclear"


@case
def overcharged_below_a_commitment(month):
    month.terms["commitment"] = {"amount": 250}
    _, total = month.listed_calls()
    calls, dear = month.listed_calls(1, "0.05", start="1305555")
    month.line("Shortfall", amount=250 - month.line("Calls", amount=cents(total + dear), line_type="usage"))
    return 0, minutes(calls) * D("0.03"), "under_commitment"


# Overcharges


@case
def wrong_rate_beside_an_unclear_prefix(month):
    found = month.abroad()
    for rate in ("0.30", "0.40"):
        month.vendor.add("rate_deck", prefix=252, rate=rate, destination="Somalia")
    month.destinations(found, India="0.0290")
    return About(found["India"] / 100, D("0.01")), 0


@case
def wrong_rate_with_no_call_log(month):
    month.vendor.add("rate_deck", prefix=53, rate="0.72", destination="Cuba")
    month.line(None, 1000, "0.80", destination="Cuba")
    return 80, 0


@case
def a_destination_listed_twice(month):
    month.destinations(found := month.abroad())
    return About(month.line(None, found["India"], "0.0190", destination="India"), D("0.03")), 0


@case
def padded_beyond_a_lost_day(month):
    month.own_usage_log()
    month.price("SMS", "0.05", per="sms")
    month.texts(month.times(20, [day for day in range(31) if day != 10]), quantity=1)
    month.line("SMS", 1000, "0.05")
    return 18, 2, "count_incomplete"


@case
def dear_rent_for_a_part_month(month):
    month.terms["rent_prorated"] = True
    month.line("DID", amount="6.20", number=month.numbers(1, "3.10", held_until="2026-03-10")[0])
    return "5.20", 0


@case
def price_a_tenth_too_high(month):
    month.price("*text message*", "0.0075", per="sms")
    sent = month.texts(month.times(40))
    return month.line("Outbound text messages - Mar 2026", sent, "0.00825") - sent * D("0.0075"), 0


@case
def count_six_percent_too_high(month):
    month.price("Verify*", "0.05", per="verification")
    month.line("Verify API", month.texts(month.times(30), "verification") + 100, "0.05")
    return 5, 0


@case
def our_repeats_excuse_nothing(month):
    month.own_usage_log()
    month.price("SMS", "0.05", per="sms")
    sent, rows = month.texts(month.times(20)), month.company.files[f"{month.name}/usage_log.csv"]
    month.company.files[f"{month.name}/usage_log_again.csv"] = again = rows[100:250]
    month.line("SMS", sent + (twice := sum(row["quantity"] for row in again)), "0.05")
    return twice * D("0.05"), 0


@case
def price_and_count_both_wrong(month):
    month.price("911*", "1.10", per="number")
    month.numbers(20)
    month.numbers(4, held_until="2026-01-31")
    month.line("911 service", 24, "1.25")
    return 8, 0


@case
def wrong_price_during_a_gap(month):
    month.own_usage_log()
    month.price("SMS", "0.05", per="sms")
    month.line("SMS", sent := month.texts(month.times(20, range(12, 31))) + 420, "0.06")
    return sent * D("0.01"), 21, "count_incomplete"


@case
def billed_again_on_a_second_invoice(month):
    month.price("MMS", "0.04", per="mms")
    month.line("MMS", sent := month.texts(month.times(10), "mms"), "0.04")
    return 0, month.line("MMS", sent, "0.04", invoice="M3b", issued_on="2026-04-20"), "second_invoice"


@case
def digits_swapped_with_no_price_list(month):
    month.line("SIP trunk channels", 23, "14.75", "393.25")
    return 54, 0


@case
def flat_fee_raised(month):
    month.price("Platform fee", "199")
    month.line("Platform fee", amount="249.00")
    return 50, 0


@case
def every_rent_too_high(month):
    for number in month.numbers(15):
        month.line("Monthly number charge", 1, "1.00", number=number)
    return 3, 0


@case
def too_many_numbers_in_one_line(month):
    month.numbers(30)
    month.line("Local numbers", 38, "0.80", line_type="rental")
    return "6.40", 0


@case
def tier_not_applied(month):
    month.price("SMS", "0.02", per="sms", tiers=[{"above": 500, "price": "0.015"}], fee_on="all")
    month.line("SMS", sent := month.texts(month.times(20)), "0.02")
    return sent * D("0.005"), 0


@case
def allowance_ignored(month):
    month.price("SMS", "0", per="sms", tiers=[{"above": 400, "price": "0.04"}], fee_on="excess")
    month.line("SMS", month.texts(month.times(20)), "0.04")
    return 16, 0


@case
def tier_not_applied_to_listed_calls(month):
    month.price("Voice", "0.02", per="minute", tiers=[{"above": 100, "price": "0.012"}], fee_on="all")
    calls, _ = month.listed_calls()
    return month.line("Voice", minutes(calls), "0.02", line_type="usage") - minutes(calls) * D("0.012"), 0


@case
def wrong_rate_on_calls_and_on_their_line(month):
    month.price("Voice", "0.02", per="minute")
    (calls, total), (dear_calls, dear) = month.listed_calls(), month.listed_calls(1, "0.05", start="1305555")
    month.line("Voice", minutes(calls + dear_calls), amount=cents(total + dear), line_type="usage")
    return minutes(dear_calls) * D("0.03"), 0


@case
def one_destination_at_a_wrong_rate(month):
    found = month.abroad()
    month.destinations(found, India="0.0290")
    return About(found["India"] / 100, D("0.01")), 0


@case
def one_destination_padded(month):
    found = month.abroad()
    found["Kenya Mobile Safaricom"] += 40
    month.destinations(found)
    return About(D("8.40"), D("0.25")), 0


@case
def a_destination_that_we_never_called(month):
    month.destinations(month.abroad())
    month.vendor.add("rate_deck", prefix=53, rate="0.72", destination="Cuba")
    return month.line(None, 75, "0.72", destination="Cuba"), 0


@case
def total_padded_with_no_records(month):
    total = sum(quantity * D(WORLD[name][1]) for name, quantity in month.abroad().items())
    month.line("Voice usage", amount=cents(total + 11), line_type="usage")
    return About(D(11), D("0.4")), 0


@case
def interstate_at_the_intrastate_rate(month):
    interstate, intrastate = month.jurisdictions()
    month.line("Interstate termination", interstate, "0.09")
    month.line("Intrastate termination", intrastate, "0.09")
    return About(interstate * D("0.05"), D("0.01")), 0


@case
def levy_on_all_usage(month):
    month.terms["taxes"] = [{"lines": "FUSF*", "percent": 35, "base": ["usage"], "jurisdictions": ["interstate"]}]
    interstate, intrastate = month.jurisdictions(listed=True)
    usage = month.line("Voice", amount=cents(interstate * D("0.04") + intrastate * D("0.09")), line_type="usage")
    month.line("FUSF recovery", amount=cents(usage * D("0.35")))
    return About(intrastate * D("0.09") * D("0.35"), D("0.02")), 0


@case
def tax_follows_a_wrong_price(month):
    month.terms["taxes"] = [{"lines": "VAT", "percent": 20}, {"lines": "Levy", "percent": 5, "base": ["rental"]}]
    month.price("Support", "100")
    month.line("Support", 1, "150", line_type="surcharge")
    month.line("Trunks", 2, "40", line_type="rental")
    month.line("VAT", amount="46.00", line_type="tax")
    month.line("Levy", amount="4.00", line_type="tax")
    return 60, 0


@case
def shortfall_ignores_the_usage(month):
    month.terms["commitment"] = {"amount": 250}
    month.line("Commitment shortfall", amount="250.00")
    return month.line("Calls", amount=cents(month.listed_calls()[1]), line_type="usage"), 0


@case
def answer_ratio_is_high_enough(month):
    month.price("Low ASR*", "0.01", per="attempt", answer_ratio_below=40)
    month.line("Calls", amount=cents(month.listed_calls(5)[1]), line_type="usage")
    month.calls(month.times(5), talk=(0, 0))
    return month.line("Low ASR surcharge", 310, "0.01"), 0


@case
def payphone_fee_on_every_call(month):
    month.price("Payphone*", "0.494", per="call", when={"oli": 27})
    payphones(month)
    return month.line("Payphone compensation", 100, "0.494") - 31 * D("0.494"), 0


@case
def listed_fees_too_high(month):
    month.price(None, "0.03", per="call", in_records="fees")
    calls, total = month.listed_calls(fees="0.05")
    month.line("Calls", amount=cents(total + len(calls) * D("0.05")), line_type="usage")
    return About(len(calls) * D("0.02"), D("0.01")), 0


@case
def usage_line_does_not_multiply_out(month):
    calls, total = month.listed_calls()
    return month.line("Calls", minutes(calls), "0.02", cents(total + D("7.30")), line_type="usage") - total, 0


# What is proved without a confirmation, and what is not


@case
def stated_price_needs_no_confirmation(month):
    month.unconfirmed("logs", "prices")
    month.price("SMS", "0.05", per="sms")
    month.line("SMS", sent := month.texts(month.times(20)) + 200, "0.06")
    return sent * D("0.01"), 10, "count_not_confirmed"


@case
def invoice_above_complete_cdrs_needs_no_confirmation(month):
    month.unconfirmed("logs", "prices")
    total = month.listed_calls()[1]
    return month.line("Calls", amount=cents(total + D("3.33")), line_type="usage") - total, 0


@case
def two_equal_rents_with_no_inventory(month):
    month.unconfirmed("logs")
    rents = [month.line("PRI access", amount="245.00", number="+16465550196", line_type="rental") for _ in range(2)]
    return 0, rents[1], "count_not_confirmed"


@case
def the_inventorys_rent_twice(month):
    month.unconfirmed("logs")
    [number] = month.numbers(1)
    return [month.line("DID", amount="0.80", number=number, line_type="rental") for _ in range(2)][1], 0


@case
def a_pro_forma_and_its_invoice(month):
    total = cents(month.listed_calls()[1])
    month.line("Calls", amount=total, line_type="usage")
    again = month.line("Calls", amount=total, line_type="usage", invoice="M3b", issued_on="2026-04-20")
    return 0, About(again, D("0.01")), "second_invoice"


@case
def calls_of_the_month_before(month):
    march = month.listed_calls(2)[1]
    february = minutes(month.calls(month.times(5, range(-28, 0)), rate="0.02")) * D("0.02")
    return 0, month.line("Calls", amount=cents(february), line_type="usage") - march, "period_edge"


@case
def a_round_total_may_be_a_commitment(month):
    month.unconfirmed("prices")
    return 0, month.line("Calls", amount=25, line_type="usage") - month.listed_calls()[1], "invoice_price_not_confirmed"


@case
def a_month_beside_two_days_of_calls(month):
    month.unconfirmed("logs")
    month.vendor.add("rate_deck", prefix=1, rate="0.02")
    total = minutes(month.calls(month.times(4, [9, 10]), rate="0.02")) * D("0.02")
    return 0, month.line("Calls", amount="9.37", line_type="usage") - total, "count_not_confirmed"


@case
def rent_for_a_number_in_no_inventory(month):
    month.unconfirmed("logs")
    month.numbers(3)
    return 0, month.line("DID", amount="0.80", number="+16465550199", line_type="rental"), "count_not_confirmed"


@case
def an_old_invoice_and_todays_numbers(month):
    month.numbers(3)
    month.numbers(1, held_from="2026-09-01")
    return 0, month.line("DID", amount="0.80", number="+16465550198", line_type="rental"), "count_incomplete"


@case
def a_number_that_the_vendor_stopped_billing(month):
    [number] = month.numbers(1)
    month.line("DID", amount="0.80", number=number, invoice="M4", start="2026-04-01", end="2026-04-30")
    return 0, month.line("DID", amount="0.80", number="+16465550197", line_type="rental"), "count_incomplete"


@case
def a_unit_with_a_full_stop(month):
    month.price("SMS", "0.05", per="sms")
    month.line("SMS", month.texts(month.times(20)) + month.texts(month.times(5), "sms."), "0.05")


@case
def a_unit_that_no_price_names(month):
    month.price("SMS", "0.05", per="sms")
    month.line("SMS", month.texts(month.times(20)) + (other := month.texts(month.times(5), "txt")), "0.05")
    return 0, other * D("0.05"), "count_incomplete"


@case
def a_guessed_usage_line(month):
    total = month.listed_calls()[1]
    return 0, month.line("Calls and handset care plan", amount=cents(total + 7)) - total, "line_unclear"


@case
def a_guessed_tax_line(month):
    month.terms["tax"] = {"percent": 20}
    month.line("Trunks", 2, "40", line_type="rental")
    return 0, month.line("Tax advice and filing", amount="50.00") - 16, "line_unclear"


@case
def an_unknown_tax_under_the_heading_of_the_calls(month):
    total = month.listed_calls()[1]
    billed = month.line("Calls", amount=cents(total - 1), section="Usage charges")
    return 0, billed + month.line("Kommunalabgabe", amount="3.10", section="Usage charges") - total, "line_unclear"


@case
def an_unknown_tax_does_not_fill_a_commitment(month):
    month.terms["commitment"] = {"amount": 250, "base": ["rental", "surcharge"]}
    month.line("Trunks", 2, "50", line_type="rental")
    month.line("Commitment shortfall", amount="150.00", line_type="surcharge")
    return 0, month.line("Kommunalabgabe", amount="12.40"), "line_unclear"


@case
def a_pro_forma_for_messages_and_rent(month):
    month.price("SMS", "0.05", per="sms")
    [number], sent = month.numbers(1), month.texts(month.times(20))
    for invoice in ("M3", "M3 final"):
        again = month.line("SMS", sent, "0.05", invoice=invoice)
        again += month.line("DID rental", amount="0.80", number=number, invoice=invoice)
    return 0, again, "second_invoice"


@case
def a_guessed_rent(month):
    [number] = month.numbers(1, held_until="2026-02-20")
    return 0, month.line("Disconnection", amount="5.00", number=number), "line_unclear"


@case
def usage_that_includes_its_tax(month):
    month.terms["tax"] = {"percent": 20}
    total = month.listed_calls()[1]
    return 0, month.line("Calls", amount=cents(total * D("1.2")), line_type="usage") - total, "line_unclear"


@case
def padded_by_a_second_on_every_call(month):
    month.terms |= {"increments": "1/1", "duration_rounding": "down"}
    month.vendor.add("rate_deck", prefix=1, rate="0.06")
    month.feed("vendor_cdr")
    month.calls(month.times(2), talk=(59, 59))
    for n, call in enumerate(month.company.files["switch.csv"][-62:]):
        month.vendor.record(n, call["initiated_at"], 60, callee=call["callee"])
    month.line("Calls", amount="3.72", line_type="usage")
    return 0, "0.062", "within_tolerance"


@case
def no_period(month):
    month.line("Calls", amount=cents(month.listed_calls()[1] + 5), line_type="usage", start=None, end=None)


@case
def a_set_off(month):
    month.line("Trunks", 2, "50", line_type="rental")
    month.line("Set-off of amounts due to you", amount="-40.00")


# Bundles, volume tiers and commitments


def bundled(month, given=200, in_cdrs=False, listed=True, **bundle):
    """The list price of a month's calls, and what the vendor takes off. The bundle is 200 minutes, worth 4.00."""
    month.terms["bundles"] = [{"minutes": 200, "prefixes": ["1"]} | bundle]
    month.vendor.add("rate_deck", prefix=1, rate="0.02", destination="USA")
    total = minutes(month.calls(month.times(4), rate=listed and "0.02")) * D("0.02")
    left = given * 60 if in_cdrs else 0
    for record in month.company.files[f"{month.name}/vendor_cdr.csv"]:
        free = min(left, record["billed_seconds"])
        left, record["charge"] = left - free, round(D(record["billed_seconds"] - free) / 3000, 6)
    return total, given * D("0.02")


def net_line(month, total, off):
    month.line("Calls", amount=cents(total - off), line_type="usage")


def to_the_cent(amount):
    return About(D(amount), D("0.01")), 0


@case
def bundle_in_the_cdrs(month):
    net_line(month, *bundled(month, in_cdrs=True))


@case
def bundle_in_the_usage_line(month):
    net_line(month, *bundled(month))


@case
def bundle_on_a_credit_line(month):
    total, off = bundled(month)
    net_line(month, total, 0)
    month.line("Included minutes", amount=-off)


@case
def bundle_in_the_cdrs_and_on_a_credit_line(month):
    total, off = bundled(month, in_cdrs=True)
    net_line(month, total, 0)
    month.line("Included minutes", amount=-off)


@case
def bundle_with_no_cdrs(month):
    total, off = bundled(month, listed=False, prefixes=None, destinations=["usa"])
    month.line(None, (total - off) * 50, "0.02", destination="USA")


@case
def bundle_by_a_name_in_a_code_list(month):
    month.feed("destination_codes")
    for prefix, name in (("1", "North America"), ("1305", "Miami")):
        month.vendor.add("destination_codes", prefix=prefix, destination=name)
    total, _ = bundled(month, minutes=10_000, prefixes=["North America"])
    miami = minutes(month.calls(month.times(1), "1305555", rate="0.02")) * D("0.02")
    net_line(month, total + miami, 0)
    return to_the_cent(total)


@case
def bundle_not_invoiced_yet(month):
    bundled(month, minutes=50, per="channel", channels=4)


@case
def bundle_for_a_destination_that_the_deck_lacks(month):
    net_line(month, bundled(month, prefixes=None, destinations=["America"])[0], 0)


@case
def half_a_bundle_in_the_cdrs(month):
    month.unconfirmed("logs", "prices")
    net_line(month, *bundled(month, 100, in_cdrs=True))
    return to_the_cent(2)


@case
def bundle_for_each_number_not_given(month):
    month.numbers(5)
    net_line(month, *bundled(month, 40, minutes=40, per="number"))
    return to_the_cent("3.20")


@case
def bundle_not_given_with_no_cdrs(month):
    month.line(None, bundled(month, listed=False)[0] * 50, "0.02", destination="USA")
    return to_the_cent(4)


@case
def bundle_hides_no_padding_of_a_later_invoice(month):
    net_line(month, *bundled(month))
    month.terms["changes"] = [{"from": date(2026, 4, 1), "bundles": []}]
    april = minutes(month.calls(month.times(4, range(31, 61)), rate="0.02")) * D("0.02")
    month.line(
        "Calls", amount=cents(april + 3), invoice="M4", start="2026-04-01", end="2026-04-30", issued_on="2026-05-04"
    )
    return to_the_cent(3)


@case
def bundle_and_invoice_periods_that_differ(month):
    total, _ = bundled(month)
    month.terms["cycle_start_day"] = 20
    net_line(month, total, 0)
    return 0, About(D(6), D(2)), "price_unknown"


def tiered(month):
    month.price("Voice", "0.02", per="minute", tiers=[{"above": 100, "price": "0.012"}], fee_on="excess")
    calls, total = month.listed_calls()
    return total, (minutes(calls) - 100) * D("0.008")


@case
def tier_in_a_total_with_no_minutes(month):
    total, off = tiered(month)
    month.line("Voice", amount=cents(total - off), line_type="usage")


@case
def tier_not_given_in_a_total_with_no_minutes(month):
    total, off = tiered(month)
    month.line("Voice", amount=cents(total), line_type="usage")
    return to_the_cent(off)


@case
def commitment_not_invoiced_yet(month):
    month.terms["commitment"] = {"amount": 250}
    bundled(month, in_cdrs=True)


@case
def calls_with_no_rate_and_no_invoice(month):
    month.calls(month.times(1), talk=(120, 120))
