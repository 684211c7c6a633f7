"""Situations in decks and contract terms."""

from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal as D

from situations.world import RATES, rounded, seconds, situation, total


@situation("doubtful")
def band_changes_mid_call(case):
    """By contract, the part of a call after 08:00 or 18:00 is charged at the new band's rate."""
    case.terms |= {"increments": "1/1", "time_bands": {"peak": "08:00-18:00", "off-peak": "other"}}
    case.deck(case.deck_rows(3, time_band="peak") + case.deck_rows(time_band="off-peak"))
    records = case.bill(calls := case.traffic(hours=(6, 20)))
    for record in records:
        peak = sum(8 <= (record.at + seconds(second)).hour < 18 for second in range(record.billed))
        record.charge = case.price(case.rate(record.callee), record.billed + 2 * peak)
    case.finish(calls, records)


def with_rise(case, written, at, **keys):
    case.deck(case.deck_rows() + case.deck_rows(D("1.3"), effective_from=written), **keys)
    calls = case.traffic(hours=(0, 24))
    case.finish(
        calls,
        [
            case.record(call, rate=case.rate(call.callee) * D("1.3" if call.answer >= at else 1))
            for call in calls
            if call.talk
        ],
    )


@situation("honest")
def deck_effective_time(case):
    """Rates rise at 14:30 on a Wednesday, and the deck gives the time with its offset."""
    with_rise(case, "2026-10-07 14:30:00+02:00", case.time(2, 12.5))


@situation("honest")
def deck_dates_in_gmt(case):
    """The vendor invoices by New York days and its deck dates are GMT, as the deck's feed says."""
    case.zone = case.terms["timezone"] = "America/New_York"
    with_rise(case, "2026-10-08", datetime(2026, 10, 8, tzinfo=UTC), timezone="UTC")


@situation("doubtful")
def deck_missing(case):
    """Rates rose 30% on Thursday, with due notice, and nobody put the new deck in the inbox."""
    calls = case.traffic()
    case.finish(
        calls,
        [
            case.record(call, rate=case.rate(call.callee) * D("1.3" if call.answer.day >= 8 else 1))
            for call in calls
            if call.talk
        ],
    )


@situation("doubtful")
def deck_row_refused(case):
    """The rate for UK mobiles is a spreadsheet error, so that row is refused and the shorter prefix would apply."""
    case.deck([row | {"rate": "#REF!"} if row["prefix"] == "447" else row for row in case.deck_rows()])
    case.finish(case.traffic())


@situation("doubtful")
def deck_unreadable(case):
    """An amendment raises one rate on Thursday. It has other headers than the feed's, so the file fails."""
    case.write("deck_amendment.csv", [{"Code": "1212", "New price": "0.0100", "Valid": "2026-10-08"}])
    calls = case.traffic()
    case.finish(
        calls,
        [
            case.record(call, rate=D("0.01") if call.callee.startswith("+1212") and call.answer.day >= 8 else None)
            for call in calls
            if call.talk
        ],
    )


@situation("doubtful")
def deck_in_cents(case):
    """The deck is in cents and has no `money_scale`. The vendor overcharges on rates."""
    case.deck(case.deck_rows(100))
    calls = case.traffic()
    case.finish(calls, case.overcharge(case.bill(calls), ["rate"]))


@situation("doubtful")
def deck_per_second(case):
    """The deck's rates are for a second."""
    case.deck(case.deck_rows(D(1) / 60))
    case.finish(case.traffic())


@situation("doubtful")
def minimum_charge(case):
    """By contract no call costs less than a cent. No setting can say so."""
    calls = case.traffic()
    case.finish(calls, [replace(record, charge=max(record.charge, D("0.01"))) for record in case.bill(calls)])


@situation("doubtful")
def ported_numbers(case):
    """The vendor rates on the LRN and does not show it. 30% of numbers are ported, and `rate_on` is left unstated."""
    calls = [call for call in case.traffic() if call.callee.startswith("+1")]
    case.finish(
        calls, [case.record(call, rate=RATES["1"] if int(call.callee[-1]) < 3 else None) for call in calls if call.talk]
    )


@situation("honest")
def bundle(case):
    """A rental buys the first 1,000 minutes, whose records are charged 0. One call crosses the limit."""
    left, records = 60_000, case.bill(calls := case.traffic())
    for record in records:
        free = min(left, record.billed)
        left, record.charge = left - free, case.price(case.rate(record.callee), record.billed - free)
    case.invoice([("rental", "1,000 minute bundle", "8.00"), ("usage", "Calls beyond it", rounded(total(records)))])
    case.finish(calls, records)


@situation("honest")
def bundle_unrated_records(case):
    """The same bundle, with records that give no charge."""
    records = case.bill(calls := case.traffic())
    case.cdrs(records, without=["charge"])
    case.invoice(
        [("rental", "1,000 minute bundle", "8.00"), ("usage", "Calls beyond it", rounded(total(records) - 12))]
    )
    case.finish(calls, records)


@situation("doubtful")
def charges_include_tax(case):
    """Each record's charge includes 20% tax."""
    calls = case.traffic()
    case.finish(calls, [case.record(call, rate=case.rate(call.callee) * D("1.2")) for call in calls if call.talk])


@situation("doubtful")
def deck_lost_mixed(case):
    """A deck that we lack raises five rates and lowers three, from Thursday noon."""
    moved = {
        "1212": "1.2",
        "1718": "0.8",
        "1305": "1.1",
        "1415": "1.35",
        "44": "0.9",
        "447": "1.15",
        "91": "0.7",
        "52": "1.4",
    }
    calls = case.traffic()
    case.finish(
        calls,
        [
            case.record(
                c,
                rate=case.rate(c.callee) * D(moved.get(case.prefix(c.callee), 1) if c.answer > case.time(3, 12) else 1),
            )
            for c in calls
            if c.talk
        ],
    )


@situation("doubtful")
def setup_fee_in_contract(case):
    """The contract has a set-up fee on every call, and the deck has no column for it."""
    calls = case.traffic()
    case.finish(calls, [replace(r, charge=r.charge + D("0.005")) for r in case.bill(calls)])


@situation("doubtful")
def minimum_abroad(case):
    """Calls abroad cost at least five cents."""
    calls = case.traffic()
    case.finish(
        calls,
        [r if r.callee.startswith("+1") else replace(r, charge=max(r.charge, D("0.05"))) for r in case.bill(calls)],
    )


@situation("doubtful")
def caribbean_not_in_deck(case):
    """Jamaica is priced in an international deck that we lack."""
    calls, far = case.traffic(), case.traffic(2, callee="+18765550123")
    case.finish(calls + far, case.bill(calls) + case.bill(far, rate=D("0.21")))


@situation("doubtful")
def mobiles_not_in_deck(case):
    """The deck that we hold has only fixed lines. Mobiles abroad are in another."""
    case.deck([row for row in case.deck_rows() if row["prefix"] != "447"])
    case.finish(case.traffic())


@situation("doubtful")
def deck_zone_unset(case):
    """Rates rise at midnight in Berlin, and no time zone is stated."""
    with_rise(case, "2026-10-08", case.time(2, 22))


@situation("doubtful")
def peak_rates_not_in_deck(case):
    """Our deck is the off-peak one. From 09:00 to 12:00 all rates are half as much again."""
    calls = case.traffic()
    case.finish(
        calls,
        [
            case.record(c, rate=case.rate(c.callee) * D("1.5" if 9 <= c.answer.hour < 12 else 1))
            for c in calls
            if c.talk
        ],
    )


@situation("doubtful")
def attempt_fee_unstated(case):
    """By contract each unanswered attempt costs a tenth of a cent."""
    calls = case.traffic()
    case.finish(calls, [case.record(c) if c.talk else replace(case.record(c), charge=D("0.001")) for c in calls])


@situation("doubtful")
def one_amendment_lost(case):
    """An amendment that we never received raises Miami from Wednesday, and nothing else."""
    calls = case.traffic()
    raised = {call.id for call in calls if call.callee.startswith("+1305") and call.answer >= case.time(2, 0)}
    case.finish(
        calls, [case.record(call, rate=D("0.0131") if call.id in raised else None) for call in calls if call.talk]
    )


@situation("doubtful")
def small_rise_without_charges(case):
    """A deck that we lack raises every rate by 15%, and the CDRs show no charges."""
    calls = case.traffic()
    records = [case.record(call, rate=case.rate(call.callee) * D("1.15")) for call in calls if call.talk]
    case.cdrs(records, without=["charge"])
    case.finish(calls, records)
