"""Overcharges that should be found, most of them beside a doubt."""

from dataclasses import replace
from decimal import Decimal as D

from situations.world import MAIN_NUMBER, in_parts, rounded, seconds, situation, total


@situation("suspect")
def padded_one_second(case):
    """The vendor cuts talk time down as we do, and then adds a second to every call, at 1/1."""
    case.terms |= {"increments": "1/1", "duration_rounding": "down", "decimals": 6}
    calls = [replace(call, talk=call.talk and max(int(call.talk), 1)) for call in case.traffic(mean_talk=40)]
    records = case.bill(calls, extra=1)
    case.overcharged = total(records) - total(case.bill(calls))
    case.finish(calls, records)


@situation("planted")
def unrated_records_planted(case):
    """Records give no charges. The vendor pads calls, makes some up and repeats others, and invoices them all."""
    records = case.overcharge(case.bill(calls := case.traffic()), ["padding", "phantom", "duplicate"])
    case.cdrs(records, without=["charge"])
    case.finish(calls, records)


@situation("planted")
def same_id_twice(case):
    """The vendor's billing took one day's file in twice: the rows repeat, ids and all, and the invoice counts both."""
    records = case.bill(calls := case.traffic())
    again = [record for record in records if record.at.day == 7]
    case.overcharged = total(again)
    case.finish(calls, records + again)


@situation("planted")
def padded_invoice_office(case):
    """The invoice is 10% over the records. The office is shut at weekends, but for one unanswered call."""
    calls = [*case.traffic(days=range(5)), case.call(case.time(5, 11), answered=0)]
    records = case.bill(calls)
    case.spend = rounded(total(records) * D("1.1"))
    case.overcharged = case.spend - total(records)
    case.invoice(case.spend)
    case.finish(calls, records)


@situation("planted")
def phantoms_when_shut(case):
    """The vendor bills calls at night and at the weekend, when the office is shut. Our files then are empty."""
    calls = case.traffic(days=range(5))
    made_up = case.bill(case.traffic(8, hours=(0, 24)))
    case.overcharged = total(made_up)
    case.finish(calls, case.bill(calls) + made_up)


@situation("planted")
def false_answers(case):
    """The vendor bills the ringing of a third of unanswered calls."""
    calls = case.traffic()
    rung = case.some([call for call in calls if call.status == "NO ANSWER"], 0.33)
    made_up = case.bill([replace(call, ring=0, talk=call.ring) for call in rung])
    case.overcharged = total(made_up)
    case.finish(calls, case.bill(calls) + made_up)


@situation("planted")
def blank_log_rows_planted(case):
    """Plain overcharges. Each day our log has a row of 0 s with no callee, as Asterisk writes for a forward."""
    calls = case.traffic()
    case.log(calls + [case.call(case.time(day, 12), talk=0, callee="") for day in range(case.days)])
    case.finish(calls, case.overcharge(case.bill(calls)))


@situation("suspect")
def bare_settings_planted(case):
    """Plain overcharges, with no increments, rounding or `every` in the settings."""
    calls = case.traffic()
    case.log(calls, every=None)
    case.finish(calls, case.overcharge(case.bill(calls)))
    case.terms.clear()


@situation("planted")
def whole_minutes_planted(case):
    """The contract says 6/6 and the vendor bills 60/60."""
    due = total(case.bill(calls := case.traffic()))
    case.terms["increments"] = "60/60"
    records = case.bill(calls)
    case.terms["increments"], case.overcharged = "6/6", total(records) - due
    case.finish(calls, records)


@situation("planted")
def one_rate_raised_planted(case):
    """From Thursday the vendor charges half as much again for New York, and for nothing else. No deck says so."""
    due = total(case.bill(calls := case.traffic()))
    records = [
        case.record(call, rate=D("0.0111") if call.callee.startswith("+1212") and call.answer.day >= 8 else None)
        for call in calls
        if call.talk
    ]
    case.overcharged = total(records) - due
    case.finish(calls, records)


@situation("planted")
def hangup_time_planted(case):
    """The vendor's one timestamp is the release, and it makes four plain overcharges."""
    records = case.overcharge(case.bill(calls := case.traffic()))
    case.finish(calls, [replace(record, at=record.call.end) for record in records])


@situation("planted")
def resent_and_invoiced_planted(case):
    """The vendor's billing took one day in twice, under new ids, and the invoice counts both."""
    records = case.bill(calls := case.traffic())
    again = [replace(record, id=case.new_id("X")) for record in records if record.at.day == 7]
    case.write("cdr_20261007_resend.csv", [case.cdr_row(record) for record in again])
    case.overcharged, case.spend = total(again), total(records + again)
    case.invoice(case.spend)
    case.finish(calls, records)


@situation("planted")
def dialler_planted(case):
    """Plain overcharges on a dialler's traffic: one caller id, short calls and many redials."""
    case.days = 2
    calls = case.traffic(1000, (14, 17), answered=0.3, mean_talk=45, caller=MAIN_NUMBER)
    case.finish(calls, case.overcharge(case.bill(calls)))


@situation("suspect")
def taxed_planted(case):
    """Plain overcharges and a padded invoice, with 20% tax on all. Our log of Wednesday is missing."""
    case.terms["tax"] = {"percent": 20}
    records = case.overcharge(case.bill(calls := case.traffic()))
    usage = rounded(total(records)) + 2
    case.invoice([("usage", "Calls", usage), ("tax", "VAT", rounded(usage / 5))])
    case.spend, case.overcharged = usage * D("1.2"), (case.overcharged + 2) * D("1.2")
    case.finish(calls, records)
    (case.out / "inbox" / case.name / "log_20261007.csv").unlink()


@situation("planted")
def masked_planted(case):
    """Masked digits, and four plain overcharges."""
    calls = case.traffic()
    case.finish(calls, [replace(r, callee=r.callee[:-3] + "xxx") for r in case.overcharge(case.bill(calls))])


@situation("planted")
def transfers_planted(case):
    """Transferred calls in two rows each, and four plain overcharges."""
    calls = case.traffic()
    moved = {call.id for call in case.some([call for call in calls if call.talk > 30], 0.1)}
    case.log(
        [part for call in calls for part in in_parts(call, [call.answer + seconds(call.talk / 3)] * (call.id in moved))]
    )
    case.finish(calls, case.overcharge(case.bill(calls)))


@situation("suspect")
def forgotten_switch_planted(case):
    """A branch's log is missing, and the vendor makes four plain overcharges on the other calls."""
    calls = case.traffic()
    case.log(calls)
    case.finish(calls, case.overcharge(case.bill(calls)) + case.bill(case.traffic(26, caller="+13125550177")))


@situation("planted")
def deck_missing_planted(case):
    """We lack Thursday's deck, and the vendor makes calls up and bills others twice."""
    case.confirms = ["logs"]
    calls = case.traffic()
    records = [case.record(c, rate=case.rate(c.callee) * D("1.3" if c.answer.day >= 8 else 1)) for c in calls if c.talk]
    case.finish(calls, case.overcharge(records, ["phantom", "duplicate"]))


@situation("planted")
def flat_padding_planted(case):
    """The vendor adds 12 s to every call."""
    calls = case.traffic()
    records = case.bill(calls, extra=12)
    case.overcharged = total(records) - total(case.bill(calls))
    case.finish(calls, records)


@situation("planted")
def sms_line_planted(case):
    """The invoice has a line for messages, and its line for calls is 10% over the records."""
    records = case.bill(calls := case.traffic())
    usage = rounded(total(records) * D("1.1"))
    case.invoice([("usage", "Voice calls", usage), ("usage", "SMS", "4.50")])
    case.overcharged = usage - total(records)
    case.finish(calls, records)


@situation("planted")
def rounded_up_planted(case):
    """The contract rounds to four places, and the vendor up to whole cents."""
    due = total(case.bill(calls := case.traffic()))
    case.terms["decimals"] = 2
    records = case.bill(calls)
    case.terms["decimals"], case.overcharged = 4, total(records) - due
    case.finish(calls, records)
