"""Honest vendors whose files could make them look dishonest, written without sight of the code that judges them."""

import math
from collections import Counter
from dataclasses import replace
from datetime import date
from decimal import Decimal as D
from zoneinfo import ZoneInfo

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

MOBILES = ["+17184410172", "+12014420135", "+16174430198"]


def office(case, a_day=130, **how):
    return case.traffic(a_day, **how)


def swapped(calls, rows):
    """The calls, with each one whose id is a key of `rows` replaced by the rows given for it."""
    return [row for call in calls for row in rows.get(call.id, [call])]


# Our logs


@situation("doubtful")
def forwarded_by_the_phone(case):
    """Three desks forward to mobiles: our log has only the inbound call, and the vendor bills the leg to the mobile."""
    calls, inbound, onward = office(case, 110), [], []
    for day in range(case.days):
        for _ in range(6):
            who = case.random.randrange(3)
            leg = case.call(case.time(day, case.random.uniform(8, 21)), caller=home_number(case), callee=MOBILES[who])
            onward.append(leg)
            inbound.append(replace(leg, callee=DESKS[who], direction="inbound"))
    case.log(calls + inbound)
    case.finish(calls + onward)


@situation("doubtful")
def speed_dial_codes(case):
    """Our log keeps the speed-dial code that was keyed for twelve contacts, and the vendor shows the real number."""
    calls = office(case)
    codes = {case.number(): f"*7{n:02}" for n in range(12)}
    for call in case.some(calls, 0.08):
        call.callee = case.random.choice(list(codes))
    case.log(calls, edit=lambda call: {"callee": codes.get(call.callee, call.callee)})
    case.finish(calls)


@situation("doubtful")
def hold_left_out_of_talk(case):
    """Our contact centre's export has a start and a talk time, which leaves out the time that a call was on hold."""
    calls = office(case)
    talk = {call.id: call.talk * case.random.uniform(0.4, 0.9) for call in case.some(answered(calls, 60), 0.15)}
    case.log(
        calls,
        edit=lambda call: {"duration_seconds": int(talk.get(call.id, call.talk))},
        without=("answered_at", "ended_at"),
    )
    case.finish(calls)


@situation("doubtful")
def parked_and_picked_up(case):
    """Six calls are parked: the trunk's row ends there, and the rest is logged as a desk's call to the parking slot."""
    calls, rows = office(case), {}
    for call in case.random.sample(answered(calls, 240), 6):
        before = replace(call, talk=case.random.uniform(20, 90))
        picked_up = before.end + seconds(case.random.uniform(15, 60))
        rest = (call.end - picked_up).total_seconds()
        after = case.call(picked_up, answered=1, ring=0, talk=rest, callee="701", direction="internal")
        rows[call.id] = [before, after]
    case.log(swapped(calls, rows))
    case.finish(calls)


@situation("doubtful")
def machines_logged_as_no_answer(case):
    """Our dialler hangs up when it hears an answering machine, and logs those few billable seconds as no answer."""
    case.terms["increments"] = "30/6"
    calls, rows = office(case, 120, answered=0.6, caller=MAIN_NUMBER), {}
    for call in case.some(answered(calls), 0.3):
        call.ring, call.talk = case.random.uniform(20, 28), case.random.uniform(2.5, 5)
        rows[call.id] = [replace(call, ring=call.ring + call.talk, talk=0, status="NO ANSWER")]
    case.log(swapped(calls, rows))
    case.finish(calls)


@situation("doubtful")
def standby_keeps_the_calls(case):
    """Our call server fails over on Wednesday and closes its open rows, while the calls stay up through the SBC."""
    moment = case.time(2, 11.3)
    meetings = [
        case.call(moment - seconds(case.random.uniform(200, 1100)), answered=1, talk=case.random.uniform(1500, 3400))
        for _ in range(4)
    ]
    calls = office(case) + meetings
    cut = [call for call in answered(calls) if call.answer < moment < call.end]
    case.log(swapped(calls, {c.id: [replace(c, talk=(moment - c.answer).total_seconds())] for c in cut}))
    case.finish(calls)


@situation("doubtful")
def firewall_drops_our_bye(case):
    """Our firewall forgets a session after ten minutes and drops our BYE, so the call runs until the far end clears."""
    calls = office(case)
    lost = {call.id for call in case.some(answered(calls, 600), 0.5)}
    case.finish(calls, [case.record(c, extra=case.random.uniform(4, 32) * (c.id in lost)) for c in answered(calls)])


@situation("honest")
def call_ids_start_again(case):
    """Our gateway numbers its calls from 1 after each nightly restart, and the vendor repeats that number."""
    calls, made = office(case), Counter()
    for call in calls:
        made[call.start.date()] += 1
        call.id = str(made[call.start.date()])
    records = case.bill(calls)
    case.cdrs(records, edit=lambda record: {"call_id": record.call.id})
    case.finish(calls, records)


@situation("doubtful")
def click_to_call_rings_a_mobile(case):
    """In a small office, click-to-call rings the user's mobile first, and our log has only the leg to the customer."""
    case.first_day, case.days = date(2026, 10, 1), 31
    calls, first_legs = office(case, 6, caller=MAIN_NUMBER), []
    for call in case.some(calls, 0.1):
        ring, wait = case.random.uniform(4, 10), case.random.uniform(1, 3)
        talk = wait + call.ring + call.talk
        start = call.start - seconds(ring + wait)
        first_legs.append(case.call(start, answered=1, ring=ring, talk=talk, caller=MAIN_NUMBER, callee=MOBILES[0]))
    case.log(calls)
    case.finish(calls + first_legs)


# The vendor's records


@situation("doubtful")
def routing_number_as_callee(case):
    """For a ported number, the vendor's record shows the routing number of its switch instead of the number dialled."""
    calls = office(case)
    ported = set(case.some(sorted({call.callee for call in calls if call.callee.startswith("+1")}), 0.25))
    routes = {number: f"{number[:5]}{case.random.choice([221, 334, 447])}9999" for number in sorted(ported)}
    records = [replace(record, callee=routes.get(record.callee, record.callee)) for record in case.bill(calls)]
    case.finish(calls, records)


@situation("doubtful")
def rent_rows_among_the_calls(case):
    """The vendor's export is its account ledger, so the month's rent of each number is a row of no seconds in it."""
    case.first_day = date(2026, 10, 1)
    calls = office(case)
    records = case.bill(calls)
    rents = [
        replace(
            records[0],
            id=case.new_id("R"),
            at=case.time(0, 0.1),
            caller="",
            callee=number,
            duration=0,
            billed=0,
            charge=D("1.00"),
        )
        for number in DESKS[:8]
    ]
    case.invoice([("usage", "Calls", rounded(total(records))), ("rental", "Numbers", total(rents))])
    case.finish(calls, records + rents)


@situation("doubtful")
def collect_calls_accepted(case):
    """A small law office accepts five collect calls, which the vendor passes on at the operator's price."""
    case.first_day, case.days = date(2026, 10, 1), 31
    calls = office(case, 8)
    collect = [
        case.call(
            case.time(day, case.random.uniform(9, 17)),
            answered=1,
            talk=case.random.uniform(200, 900),
            caller="+15184420100",
            callee=DESKS[0],
            direction="inbound",
        )
        for day in (1, 6, 13, 20, 26)
    ]
    case.finish(calls + collect, case.bill(calls) + case.bill(collect, rate=D("0.21")))


@situation("doubtful")
def portal_export_stops_at_its_limit(case):
    """The vendor's portal exports only the newest 500 rows of each week, and the invoice rightly bills every call."""
    calls = office(case, 100, answered=0.78)
    records = sorted(case.bill(calls), key=lambda record: record.at, reverse=True)
    case.write("cdr_week41.csv", [case.cdr_row(record) for record in records[:500]])
    case.feed("cdr", "vendor_cdr")
    case.finish(calls, records)


@situation("doubtful")
def fractions_of_a_cent_carried(case):
    """The vendor charges whole cents and carries each call's fraction to the next, so no rounding is stated."""
    calls = office(case)
    case.terms |= {"decimals": 8, "rounding": "half_up"}
    records, owed = sorted(case.bill(calls), key=lambda record: record.call.end), D(0)
    for record in records:
        owed += record.charge
        record.charge = rounded(D(math.floor(owed * 100)) / 100)
        owed -= record.charge
    del case.terms["decimals"], case.terms["rounding"]
    case.finish(calls, records)


# Decks and contracts


@situation("doubtful")
def payphone_surcharge(case):
    """Seven toll-free calls come from payphones, and each record's charge includes the regulated 0.494 for that."""
    calls = office(case, 100, answered=0.95, callee=TOLL_FREE, direction="inbound")
    for call in calls:
        call.caller = home_number(case)
    records = case.bill(calls, rate=D("0.0180"))
    for record in case.random.sample(records, 7):
        record.charge += D("0.494")
    case.deck([{"prefix": "1800", "rate": "0.018", "effective_from": "2026-01-01", "direction": "inbound"}])
    case.cdrs(records, edit=lambda record: {"direction": "inbound"})
    case.finish(calls, records)


@situation("doubtful")
def burst_above_our_channels(case):
    """We rent four channels, and by contract a call that starts while all are busy costs two cents a minute more."""
    calls, records, ends = office(case, hours=(9, 12)), [], []
    for call in calls:
        ends = [end for end in ends if end > call.start]
        if call.talk:
            records.append(case.record(call, rate=case.rate(call.callee) + D("0.02") * (len(ends) >= 4)))
        ends.append(call.end)
    case.finish(calls, records)


@situation("doubtful")
def mexico_in_whole_minutes(case):
    """The contract is 6/6, and a footnote of the deck, which has no column for it, bills Mexico in whole minutes."""
    calls = office(case)
    records = case.bill(calls)
    for record in records:
        if record.callee.startswith("+52"):
            record.billed = math.ceil(record.duration / 60) * 60
            record.charge = case.price(case.rate(record.callee), record.billed)
    case.finish(calls, records)


@situation("doubtful")
def caller_withheld_on_the_trunk(case):
    """Two desks send no caller id, so the vendor rightly charges the indeterminate rate, though our log names them."""
    calls, records = office(case), []
    for call in answered(calls):
        hidden, home, rate = call.caller in DESKS[:2], call.callee.startswith("+1"), case.rate(call.callee)
        dearer = home and (hidden or call.callee[2:5] in ("212", "718"))
        record = case.record(call, rate=rate * 2 if dearer else rate)
        records.append(replace(record, caller="anonymous") if hidden else record)
    case.deck(
        [
            {"prefix": prefix, "interstate_rate": rate, "effective_from": "2026-01-01"}
            | dict.fromkeys(("intrastate_rate", "indeterminate_rate"), rate * 2 if prefix[0] == "1" else rate)
            for prefix, rate in case.rates.items()
        ]
    )
    case.finish(calls, records)


@situation("doubtful")
def airtime_from_send_to_end(case):
    """Our cellular gateway's carrier times each answered call from when it is sent, as its contract says."""
    case.terms["increments"] = "60/60"
    calls = office(case, 40, caller=MOBILES[0])
    case.finish(calls, [replace(case.record(call, extra=call.ring), at=call.start) for call in answered(calls)])


@situation("doubtful")
def records_in_the_billing_currency(case):
    """The deck is in US dollars, and the records and the invoice are in Canadian dollars at the agreed rate."""
    case.terms["exchange_rates"] = {"CAD": 1.37}
    calls = office(case)
    records = case.bill(calls)
    case.spend = total(records)
    for record in records:
        record.charge = rounded(record.charge * D("1.37"), 4)
    case.cdrs(records, edit=lambda record: {"currency": "CAD"})
    heading = {"invoice_id": f"{case.name}-1", "issued_on": "2026-10-14"}
    period = {"period_start": "2026-10-05", "period_end": "2026-10-11"}
    line = {"line_type": "usage", "description": "Calls", "amount": rounded(total(records)), "currency": "CAD"}
    case.write("invoice_1.csv", [heading | period | line])
    case.feed("invoice", "invoice")
    case.finish(calls, records)


@situation("doubtful")
def free_conference_line_passed_through(case):
    """By its fair-use terms the vendor passes on a rural exchange's cost for our three calls to a conference line."""
    calls = office(case)
    meetings = [
        case.call(case.time(day, 14), answered=1, talk=case.random.uniform(1500, 3300), callee="+17124320900")
        for day in (0, 2, 4)
    ]
    case.finish(calls + meetings, case.bill(calls) + case.bill(meetings, rate=D("0.049")))


# Clocks and calendars


@situation("doubtful")
def vendor_switches_in_two_zones(case):
    """A third of calls cross the vendor's Los Angeles switch, which stamps its own local time in a New York file."""
    case.zone = case.terms["timezone"] = "America/New_York"
    calls = office(case)
    records = case.bill(calls)
    west = {record.id for record in case.some(records, 0.33)}
    case.cdrs(records, edit=lambda r: {"connected_at": stamp(r.at, "America/Los_Angeles")} if r.id in west else {})
    case.finish(calls, records)


@situation("doubtful")
def twelve_hour_clock(case):
    """The vendor's export writes a twelve-hour clock with no AM or PM, so afternoon calls seem to be made at night."""
    calls = office(case, 60)
    records = case.bill(calls)
    case.cdrs(records, edit=lambda record: {"connected_at": f"{record.at:%Y-%m-%d %I:%M:%S}"})
    case.finish(calls, records)


@situation("doubtful")
def bands_by_the_callers_clock(case):
    """Peak hours go by the caller's local time, and a sixth of this New York account's calls are from California."""
    case.zone = case.terms["timezone"] = "America/New_York"
    case.terms["time_bands"] = {"peak": "Mon-Fri 08:00-17:00", "off-peak": "other"}
    calls = office(case, 108) + office(case, 22, hours=(11, 22), caller="+14155550100")

    def rate(call):
        local = call.answer.astimezone(ZoneInfo("America/Los_Angeles" if call.caller[2:5] == "415" else case.zone))
        return case.rate(call.callee) * (2 if local.weekday() < 5 and 8 <= local.hour < 17 else 1)

    case.deck(case.deck_rows(2, time_band="peak") + case.deck_rows(time_band="off-peak"))
    case.finish(calls, [case.record(call, rate=rate(call)) for call in answered(calls)])


@situation("doubtful")
def our_clock_is_stepped_back(case):
    """Our PBX's clock gains and is set back 40 s each noon, which shortens the logged time of the calls then up."""
    calls = office(case) + [
        case.call(case.time(day, 11.75), answered=1, talk=case.random.uniform(1200, 2400)) for day in (1, 3)
    ]

    def shown(time):
        return time + seconds((time - case.time(0, 12)).total_seconds() % 86400 / 86400 * 40)

    def as_logged(call):
        start, answer, end = shown(call.start), shown(call.answer), shown(call.end)
        talk = max((end - answer).total_seconds(), 0.1) if call.talk else 0
        return replace(call, start=start, ring=max((answer - start).total_seconds(), 0), talk=talk)

    case.log([as_logged(call) for call in calls])
    case.finish(calls)


# Invoices


def in_week(case, records, week):
    return [record for record in records if case.time(7 * week, 0) <= record.at < case.time(7 * week + 7, 0)]


@situation("doubtful")
def estimated_then_trued_up(case):
    """Rating was down, so a quiet week is billed on an estimate, and the next invoice takes the difference off."""
    case.days = 21
    calls = office(case, 50, days=[*range(7), *range(14, 21)]) + office(case, 30, days=range(7, 14))
    records = case.bill(calls)
    first, second, third = (rounded(total(in_week(case, records, week))) for week in range(3))
    case.invoice(first, 1, (0, 6))
    case.invoice([("usage", "Calls (estimated)", first)], 2, (7, 13))
    case.invoice([("usage", "Calls", third), ("credit", "True-up of estimated usage", second - first)], 3, (14, 20))
    case.finish(calls, records)


@situation("doubtful")
def pro_forma_then_final(case):
    """The vendor sends a pro forma for approval and then the tax invoice under another number, and both are filed."""
    calls = office(case)
    records = case.bill(calls)
    for invoice_id, issued_on in (("PF-20417", "2026-10-12"), ("INV-88213", "2026-10-15")):
        heading = {"invoice_id": invoice_id, "issued_on": issued_on}
        period = {"period_start": "2026-10-05", "period_end": "2026-10-11"}
        line = {"line_type": "usage", "description": "Calls", "amount": rounded(total(records))}
        case.write(f"invoice_{invoice_id}.csv", [heading | period | line])
    case.feed("invoice", "invoice")
    case.finish(calls, records)


@situation("doubtful")
def two_circuits_one_billing_number(case):
    """We rent two equal circuits, and the invoice lists each under the same billing number, words and price."""
    case.first_day, case.days = date(2026, 10, 1), 31
    calls = office(case, 25)
    records = case.bill(calls)
    heading = {"invoice_id": f"{case.name}-1", "issued_on": "2026-11-03"}
    heading |= {"period_start": "2026-10-01", "period_end": "2026-10-31", "number": MAIN_NUMBER}
    usage = {"line_type": "usage", "description": "Calls", "amount": rounded(total(records))}
    circuit = {"line_type": "rental", "description": "ISDN PRI access", "amount": "245.00"}
    case.write("invoice_1.csv", [heading | line for line in (usage, circuit, circuit)])
    case.feed("invoice", "invoice")
    case.spend = total(records) + 490
    case.finish(calls, records)


@situation("doubtful")
def rent_ahead_calls_behind(case):
    """Each invoice is headed with the month whose rent it bills ahead, and its calls are those of the month before."""
    case.first_day, case.days = date(2026, 9, 1), 91
    months = [range(30), range(30, 61), range(61, 91), range(91, 122)]
    calls = [call for a_day, days in zip((13, 9, 7), months, strict=False) for call in office(case, a_day, days=days)]
    records = case.bill(calls)
    for month in range(3):
        usage = rounded(total(record for record in records if record.at.month == 9 + month))
        lines = [("rental", "Trunk rental", D("25.00")), ("usage", "Call charges", usage)]
        ahead = months[month + 1]
        heading = {"invoice_id": f"{case.name}-{month + 1}", "issued_on": case.time(ahead[0], 0).date()}
        heading |= {"period_start": case.time(ahead[0], 0).date(), "period_end": case.time(ahead[-1], 0).date()}
        rows = [heading | dict(zip(("line_type", "description", "amount"), line, strict=True)) for line in lines]
        case.write(f"invoice_{month + 1}.csv", rows)
    case.feed("invoice", "invoice")
    case.finish(calls, records)


@situation("doubtful")
def each_destination_rounded_to_minutes(case):
    """By contract the invoice adds up each destination's seconds and rounds them up to a minute before pricing them."""
    calls, used = office(case), Counter()
    records = case.bill(calls)
    for record in records:
        used[case.prefix(record.callee)] += record.billed
    heading = {"invoice_id": f"{case.name}-1", "issued_on": "2026-10-14"}
    heading |= {"period_start": "2026-10-05", "period_end": "2026-10-11", "line_type": "usage"}
    rows = []
    for prefix, billed in sorted(used.items()):
        minutes, rate = math.ceil(billed / 60), case.rates[prefix]
        line = {"description": f"Calls to +{prefix}", "quantity": minutes, "unit": "minutes", "unit_price": rate}
        rows.append(heading | line | {"amount": rounded(minutes * rate)})
    case.write("invoice_1.csv", rows)
    case.feed("invoice", "invoice")
    case.finish(calls, records)
