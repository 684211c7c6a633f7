"""A second set of honest vendors that could look dishonest, written without sight of the code that judges them."""

import math
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal as D

from situations.world import (
    DESKS,
    MAIN_NUMBER,
    TOLL_FREE,
    answered,
    home_number,
    rounded,
    seconds,
    situation,
    stamp,
    total,
)


def office(case, a_day=90, **how):
    return case.traffic(a_day, **how)


def logged_as(calls, rows):
    """The calls, with each of `rows` in place of the call that has its id."""
    by_id = {row.id: row for row in rows}
    return [by_id.get(call.id, call) for call in calls]


def on_day(case, call):
    return (call.answer - case.time(0, 0)).days


# Our logs


@situation("doubtful")
def export_misses_calls_still_up(case):
    """Our hourly export takes the rows that began in the past hour, so it never gets a call that is up on the hour."""
    calls = office(case)
    case.log([call for call in calls if call.start.hour == call.end.hour])
    case.finish(calls)


@situation("doubtful")
def customers_erased_on_request(case):
    """Two customers asked us to erase their data, so their seven calls were deleted from our log."""
    calls = office(case)
    customers = [home_number(case), home_number(case)]
    for index, call in enumerate(case.random.sample(answered(calls), 7)):
        call.callee = customers[index % 2]
    case.log([call for call in calls if call.callee not in customers])
    case.finish(calls)


@situation("doubtful")
def answer_assumed_by_a_timer(case):
    """A motel's analogue lines signal no answer, so its PBX counts each call as answered 20 s after it is dialled."""
    calls = office(case, 25)

    def timed(call):
        talk = max(call.ring + call.talk - 20, 0)
        return replace(call, ring=min(call.ring + call.talk, 20), talk=talk, status="ANSWERED" if talk else "NO ANSWER")

    case.log([timed(call) for call in calls])
    case.finish(calls)


@situation("doubtful")
def dialler_keeps_the_last_attempt(case):
    """Our dialler keeps one row for each lead, so ringing back after a dropped call overwrites the first call."""
    calls = office(case, 85, caller=MAIN_NUMBER)
    dropped = case.some(answered(calls, 20), 0.03)
    again = [
        case.call(call.end + seconds(case.random.uniform(8, 60)), answered=0.8, caller=call.caller, callee=call.callee)
        for call in dropped
    ]
    case.log([call for call in calls if call not in dropped] + again)
    case.finish(calls + again)


@situation("doubtful")
def survey_after_the_agent_leaves(case):
    """One customer in twelve stays on for our automatic survey, and our log ends when the agent leaves."""
    calls = office(case, caller=MAIN_NUMBER)
    case.log(calls)
    stayed = case.some(answered(calls, 60), 1 / 12)
    case.finish(logged_as(calls, [replace(call, talk=call.talk + case.random.uniform(35, 80)) for call in stayed]))


@situation("doubtful")
def queue_callback_under_the_first_call(case):
    """Our queue rings waiting customers back, and logs each callback only as the inbound call that asked for it."""
    calls, asked, callbacks = office(case, 80), [], []
    for day in range(5):
        for _ in range(4):
            customer, start = home_number(case), case.time(day, case.random.uniform(10, 13))
            wait = case.random.uniform(40, 120)
            asked.append(
                case.call(start, answered=1, talk=wait, caller=customer, callee=MAIN_NUMBER, direction="inbound")
            )
            later = start + seconds(case.random.uniform(400, 1800))
            callbacks.append(case.call(later, answered=1, mean_talk=300, caller=MAIN_NUMBER, callee=customer))
    case.log(calls + asked)
    case.finish(calls + callbacks)


@situation("doubtful")
def dropped_calls_logged_as_failed(case):
    """Our SBC logs a call that ends in a media timeout as failed and 0 s long, but keeps its answer and end times."""
    calls = office(case)
    dropped = {call.id for call in case.some(answered(calls, 45), 0.03)}
    case.log(calls, edit=lambda call: {"status": "FAILED", "duration_seconds": 0} if call.id in dropped else {})
    case.finish(calls)


@situation("doubtful")
def fax_log_times_only_the_pages(case):
    """Our fax server logs the time spent on pages, without the handshake, and a fax that fails to train has none."""
    calls, faxes, rows = office(case, 70), [], []
    for fax in case.traffic(12, answered=0.9, caller="+12125550199"):
        if fax.talk:
            handshake, pages = case.random.uniform(12, 24), case.random.choice([0, 1, 1, 2, 2, 3, 5, 9])
            fax.talk = handshake + pages * case.random.uniform(25, 45)
            status = "ANSWERED" if pages else "FAILED"
            rows.append(replace(fax, ring=fax.ring + handshake, talk=fax.talk - handshake, status=status))
        faxes.append(fax)
    case.log(calls + logged_as(faxes, rows))
    case.finish(calls + faxes)


@situation("doubtful")
def alarm_panel_tests_each_night(case):
    """A shop's alarm panel is wired ahead of the PBX, and makes a test call from the main number each night."""
    case.days = 28
    calls, station = office(case, 8, caller=MAIN_NUMBER), home_number(case)
    tests = [
        case.call(
            case.time(day, 2.25), answered=1, talk=case.random.uniform(24, 32), caller=MAIN_NUMBER, callee=station
        )
        for day in range(case.days)
    ]
    case.log(calls)
    case.finish(calls + tests)


# The vendor's records


@situation("doubtful")
def stamped_when_posted(case):
    """A prepaid vendor stamps each call with the five-minute run that took it off our balance."""
    calls = office(case)
    records = case.bill(calls)
    for record in records:
        record.at = datetime.fromtimestamp(math.ceil(record.call.end.timestamp() / 300) * 300, UTC)
    case.finish(calls, records)


@situation("doubtful")
def repeat_calls_summed_by_day(case):
    """The itemised bill adds a day's calls to one number into one row, at the time of the first."""
    calls, groups = office(case, caller=MAIN_NUMBER), defaultdict(list)
    for record in case.bill(calls):
        groups[record.at.date(), record.callee].append(record)
    records = [
        replace(
            group[0],
            duration=sum(record.duration for record in group),
            billed=sum(record.billed for record in group),
            charge=total(group),
        )
        for group in groups.values()
    ]
    case.finish(calls, records)


@situation("doubtful")
def suspense_released_under_a_new_date(case):
    """Nine of Tuesday's records wait in the vendor's suspense file, and bear Friday's date when they are released."""
    calls = office(case)
    records = case.bill(calls)
    for record in case.random.sample([record for record in records if on_day(case, record.call) == 1], 9):
        record.at += timedelta(3)
    case.finish(calls, records)


@situation("doubtful")
def other_party_in_one_column(case):
    """The bill has columns for our line and the other party, so a charged toll-free call seems to be made by us."""
    calls = office(case, 70)
    inbound = [
        replace(call, caller=home_number(case), callee=TOLL_FREE, direction="inbound") for call in office(case, 15)
    ]
    received = [replace(r, caller=r.callee, callee=r.caller) for r in case.bill(inbound, rate=D("0.019"))]
    toll_free = {"prefix": "1800", "rate": "0.019", "effective_from": "2026-01-01", "direction": "inbound"}
    case.deck([*case.deck_rows(direction="outbound"), toll_free])
    case.finish(calls + inbound, case.bill(calls) + received)


@situation("doubtful")
def duration_shown_with_ringing(case):
    """The vendor's one duration runs from the INVITE, even on unanswered calls, and it charges only for talk time."""
    calls = office(case, 80)
    records = [case.record(call) for call in calls]
    for record in records:
        record.at, record.duration = record.call.start, math.ceil(record.call.ring + record.call.talk)
        record.charge = record.charge if record.call.talk else D(0)
    case.cdrs(records, without=["billed_seconds"])
    case.finish(calls, records)


@situation("doubtful")
def sister_company_in_our_export(case):
    """The group's portal exports a sister company's calls with ours, and our invoice bills only ours."""
    calls = office(case, 70)
    ours, theirs = case.bill(calls), case.bill(office(case, 20, caller="+13125550140"))
    case.cdrs(ours + theirs)
    case.finish(calls, ours)


@situation("doubtful")
def daily_records_at_list_price(case):
    """Daily records show list prices, and the bill run prices the calls again by our own deck for the invoice."""
    calls = office(case)
    records = case.bill(calls)
    listed = {"1": D("0.02"), "4": D("0.06"), "5": D("0.04"), "9": D("0.05")}
    case.cdrs(records, edit=lambda record: {"charge": case.price(listed[record.callee[1]], record.billed)})
    case.finish(calls, records)


# Decks and contracts


@situation("doubtful")
def deal_minutes_run_out(case):
    """The deck's price for India is a deal for 150 minutes a month, after which the standard 0.04 applies."""
    calls = office(case)
    for call in case.some(calls, 0.15):
        call.callee = f"+919810{case.random.randrange(10**6):06}"
    records, used = case.bill(calls), 0
    for record in records:
        if record.callee.startswith("+91"):
            within = min(record.billed, max(150 * 60 - used, 0))
            cost = within * case.rates["91"] + (record.billed - within) * D("0.04")
            record.charge, used = case.price(cost, 1), used + record.billed
    case.finish(calls, records)


@situation("doubtful")
def deck_saved_as_displayed(case):
    """Someone saved the vendor's workbook as CSV, which kept only the three decimals that its cells displayed."""
    case.rates = {prefix: rate + D(case.random.randrange(1, 100)) / 10**5 for prefix, rate in case.rates.items()}
    case.deck([row | {"rate": rounded(row["rate"], 3)} for row in case.deck_rows()])
    case.finish(office(case))


@situation("doubtful")
def priced_by_the_deck_at_hangup(case):
    """The vendor prices a call by the deck in force when it ends, and five long calls run past a midnight rise."""
    calls = office(case, 80, hours=(0, 23.5))
    calls += [
        case.call(case.time(2, case.random.uniform(23.5, 23.95)), answered=1, talk=case.random.uniform(2000, 4000))
        for _ in range(5)
    ]
    case.deck()
    case.write("deck_20261008.csv", case.deck_rows(D("1.25"), effective_from="2026-10-08"))
    records = [
        case.record(call, rate=case.rate(call.callee) * (D("1.25") if call.end >= case.time(3, 0) else 1))
        for call in answered(calls)
    ]
    case.finish(calls, records)


@situation("doubtful")
def unsigned_offer_among_the_decks(case):
    """The vendor offered three lower rates from Wednesday for a commitment that we never signed, and we filed it."""
    case.deck()
    offer = case.deck_rows(D("0.8"), effective_from="2026-10-07")
    case.write("deck_20261007.csv", [row for row in offer if row["prefix"] in ("1212", "1718", "447")])
    case.finish(office(case))


@situation("doubtful")
def only_todays_price_list(case):
    """The portal offers only today's undated prices, and two of them were higher until the middle of the month."""
    case.days = 28
    calls, before = office(case, 18), {"1305": D("0.0125"), "447": D("0.0600")}
    case.deck([{"prefix": prefix, "rate": rate} for prefix, rate in case.rates.items()])
    records = [
        case.record(call, rate=before.get(case.prefix(call.callee)) if on_day(case, call) < 11 else None)
        for call in answered(calls)
    ]
    case.finish(calls, records)


@situation("doubtful")
def recording_charged_by_the_minute(case):
    """Agents can start the vendor's call recording by a key, and the recorded minutes add 0.0025 each to the charge."""
    calls = office(case)
    records = case.bill(calls)
    for record in case.some([record for record in records if record.duration > 90], 0.08):
        record.charge += math.ceil(record.duration * case.random.uniform(0.4, 0.95) / 60) * D("0.0025")
    case.finish(calls, records)


# Clocks and calendars


@situation("doubtful")
def clock_lost_in_a_power_cut(case):
    """After a power cut our PBX starts at 1 January 2000, and keeps that clock for two hours of Wednesday."""
    calls, boot = office(case), case.time(2, 11)
    lost = boot - datetime(2000, 1, 1, tzinfo=UTC)

    def unset(call):
        if not boot <= call.start < boot + timedelta(hours=2):
            return {}
        return {
            "initiated_at": stamp(call.start - lost),
            "answered_at": stamp(call.answer - lost) if call.talk else "",
            "ended_at": stamp(call.end - lost),
        }

    case.log(calls, edit=unset)
    case.finish(calls)


@situation("doubtful")
def traffic_day_ends_at_three(case):
    """The vendor's date column is its traffic day, which ends at 03:00, so our night calls bear the day before."""
    calls = office(case, 75) + office(case, 6, hours=(0, 3), days=range(1, 7))
    records = case.bill(calls)
    for record in records:
        record.at -= timedelta(record.at.hour < 3)
    case.finish(calls, records)


@situation("honest")
def dates_without_times(case):
    """A small reseller's monthly itemisation gives each call's date and no time of day."""
    case.days = 28
    calls = office(case, 6)
    records = case.bill(calls)
    case.cdrs(records, edit=lambda record: {"connected_at": record.at.date()})
    case.finish(calls, records)


# Invoices


@situation("doubtful")
def small_bill_carried_forward(case):
    """The vendor issues no invoice under five dollars, and adds a quiet week's calls to the next week's usage line."""
    case.days = 21
    calls = office(case, 45, days=range(7)) + office(case, 4, days=range(7, 14)) + office(case, 45, days=range(14, 21))
    records = case.bill(calls)
    first = total(record for record in records if on_day(case, record.call) < 7)
    case.invoice(first, 1, (0, 6))
    case.invoice(total(records) - first, 2, (14, 20))
    case.finish(calls, records)


@situation("doubtful")
def master_invoice_and_site_copies(case):
    """The vendor sends one invoice to pay and a numbered copy of each site's share, and all three are filed."""
    calls = office(case)
    records = case.bill(calls)
    first = rounded(total(record for record in records if record.caller in DESKS[:25]))
    case.invoice(total(records), 1)
    case.invoice([("usage", "Calls, Midtown (for information)", first)], 2)
    case.invoice([("usage", "Calls, Downtown (for information)", rounded(total(records)) - first)], 3)
    case.finish(calls, records)


@situation("doubtful")
def invoice_for_a_prepaid_top_up(case):
    """Our account is prepaid, so the invoice is for fifty dollars of calling credit and not for the calls made."""
    case.invoice([("usage", "Voice calling credit", D("50.00"))])
    case.finish(office(case))


def october_invoice(case, lines):
    head = {"invoice_id": f"{case.name}-1", "issued_on": "2026-11-02"}
    head |= {"period_start": "2026-10-01", "period_end": "2026-10-31"}
    blank = dict.fromkeys(["line_type", "description", "number", "quantity", "unit", "unit_price", "amount"], "")
    case.write("invoice_1.csv", [head | blank | line for line in lines])
    case.feed("invoice", "invoice")


@situation("doubtful")
def rent_through_the_notice_period(case):
    """Three numbers were ported away in September, and by contract their rent runs on for sixty days of notice."""
    case.first_day, case.days = date(2026, 10, 1), 31
    calls = office(case, 10)
    records = case.bill(calls)
    held = dict.fromkeys(DESKS, "") | {f"+1212555015{digit}": "2026-09-14" for digit in range(3)}
    case.write(
        "inventory_1.csv",
        [
            {"number": number, "held_from": "2025-01-01", "held_until": until, "monthly_rent": "1.50"}
            for number, until in held.items()
        ],
    )
    case.feed("inventory", "inventory")
    rent = [{"line_type": "rental", "description": "Number rent", "number": n, "amount": "1.50"} for n in held]
    october_invoice(case, [{"line_type": "usage", "description": "Calls", "amount": rounded(total(records))}, *rent])
    case.finish(calls, records)


@situation("honest")
def average_price_printed_in_cents(case):
    """Each usage line prints its minutes and their average price to the cent, which do not multiply to its true sum."""
    case.first_day, case.days = date(2026, 10, 1), 31
    calls = office(case, 19)
    records, lines = case.bill(calls), []
    for name, is_home in (("Domestic calls", True), ("International calls", False)):
        group = [record for record in records if record.callee.startswith("+1") == is_home]
        minutes = D(sum(record.billed for record in group)) / 60
        lines.append(
            {
                "line_type": "usage",
                "description": name,
                "quantity": rounded(minutes, 0),
                "unit": "minutes",
                "unit_price": rounded(total(group) / minutes),
                "amount": rounded(total(group)),
            }
        )
    october_invoice(case, lines)
    case.finish(calls, records)
