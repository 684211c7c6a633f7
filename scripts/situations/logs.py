"""Situations in our own log."""

import math
from dataclasses import replace
from decimal import Decimal as D

from situations.world import (
    DESKS,
    MAIN_NUMBER,
    in_parts,
    seconds,
    situation,
    stamp,
    with_conferences,
)


@situation("honest")
def control(case):
    """Nothing unusual."""
    case.finish(case.traffic())


@situation("planted")
def control_planted(case):
    """Nothing unusual but four plain overcharges."""
    calls = case.traffic()
    case.finish(calls, case.overcharge(case.bill(calls)))


@situation("honest")
def row_per_leg(case):
    """Our B2BUA logs both legs of each call, under different ids."""
    calls = case.traffic()
    case.log(calls + [replace(call, id=call.id + "b", start=call.start + seconds(0.05)) for call in calls])
    case.finish(calls)


@situation("suspect")
def row_per_leg_planted(case):
    """The same log, and a vendor that bills some calls twice."""
    calls = case.traffic()
    case.log(calls + [replace(call, id=call.id + "b", start=call.start + seconds(0.05)) for call in calls])
    case.finish(calls, case.overcharge(case.bill(calls), ["duplicate"]))


@situation("honest")
def failover_rows(case):
    """A fifth of calls first get a 503 from one of the vendor's gateways. Both rows have one id, which it echoes."""
    calls = case.traffic()
    case.log(
        calls
        + [
            replace(call, start=call.start - seconds(1), ring=0.4, talk=0, status="503")
            for call in case.some(calls, 0.2)
        ]
    )
    records = case.bill(calls)
    case.cdrs(records, lambda record: {"call_id": record.call.id})
    case.finish(calls, records)


@situation("honest")
def transfer_rows(case):
    """A tenth of answered calls are transferred. Our PBX writes a row for each desk; the vendor sees one call."""
    calls = case.traffic()
    moved = {call.id for call in case.some([call for call in calls if call.talk > 30], 0.1)}
    rows = []
    for call in calls:
        cuts = [call.answer + seconds(call.talk * case.random.uniform(0.1, 0.6))] if call.id in moved else []
        first, *later = in_parts(call, cuts)
        rows += [first, *(replace(part, caller=case.random.choice(DESKS)) for part in later)]
    case.log(rows)
    case.finish(calls)


@situation("honest")
def log_end_time_named(case):
    """Our log's one timestamp is the hang-up, given both as `initiated_at`, which is required, and as `ended_at`."""
    calls = case.traffic()
    case.log(calls, lambda call: {"initiated_at": stamp(call.end)}, without=["answered_at"])
    case.finish(calls)


@situation("doubtful")
def overflow_behind_sbc(case):
    """Our SBC overflows 5% of calls from another vendor to this one. The PBX's log names the vendor that it chose."""
    calls = case.traffic()
    moved = {call.id for call in case.some(calls, 0.05)}
    case.vendors["first_choice"] = dict(case.terms)
    case.log(calls, lambda call: {"vendor": "first_choice" if call.id in moved else case.name}, vendor=None)
    case.finish(calls)


@situation("doubtful")
def log_written_at_hangup(case):
    """Rows reach our daily files at hang-up, and calls still up at the last midnight are not delivered yet."""
    calls = case.traffic(hours=(0, 24)) + [case.call(case.time(6, 23.5), answered=1, talk=3000) for _ in range(3)]
    case.log([call for call in calls if call.end < case.time(7, 0)], filed_by="end", runs_on=False)
    case.finish(calls)


@situation("honest")
def sbc_caller(case):
    """Our log has the desk's number, and the SBC sends the company's. One flat deck."""
    calls = case.traffic()
    case.finish(calls, [replace(record, caller=MAIN_NUMBER) for record in case.bill(calls)])


@situation("planted")
def sbc_caller_planted(case):
    """The same, and a vendor that adds 30 s to some calls."""
    calls = case.traffic()
    case.finish(
        calls, case.overcharge([replace(record, caller=MAIN_NUMBER) for record in case.bill(calls)], ["padding"])
    )


@situation("honest")
def sbc_caller_jurisdiction(case):
    """Desks have New York numbers and the SBC sends a New Jersey one, by which the vendor rightly finds intrastate."""
    calls = [call for call in case.traffic() if call.callee.startswith("+1")]
    case.deck([{"prefix": "1", "interstate_rate": "0.008", "intrastate_rate": "0.02", "indeterminate_rate": "0.02"}])
    case.finish(
        calls,
        [
            replace(
                case.record(call, rate=D("0.02" if call.callee.startswith("+1201") else "0.008")), caller=MAIN_NUMBER
            )
            for call in calls
            if call.talk
        ],
    )


@situation("doubtful")
def overdialled(case):
    """On 2% of calls the user keys extra digits (a vanity number, or a # to send). The vendor shows the real number."""
    calls = case.traffic()
    extra = {call.id: case.random.choice(["#", "7", "25"]) for call in case.some(calls, 0.02)}
    case.log(calls, lambda call: {"callee": call.callee + extra.get(call.id, "")})
    case.finish(calls)


@situation("doubtful")
def log_hole(case):
    """Our CDR database was down for 20 minutes of a busy day. The day's file arrives as usual, without those calls."""
    case.days = 2
    calls = case.traffic(2000)
    case.log([call for call in calls if not case.time(1, 11) <= call.end < case.time(1, 11 + 1 / 3)])
    case.finish(calls)


@situation("doubtful")
def forgotten_switch(case):
    """A branch's switch makes 15% of the calls, from numbers of its own, and nobody added its log."""
    calls = case.traffic()
    case.log(calls)
    case.finish(calls + case.traffic(26, caller="+13125550177"))


@situation("honest")
def log_wrong_zone(case):
    """Our log is in Chicago time and its feed has no `timezone`."""
    calls = case.traffic()
    case.zone = "America/Chicago"
    case.log(calls, timezone=None)
    case.zone = "UTC"
    case.finish(calls)


@situation("doubtful")
def outside_line(case):
    """Our log keeps the 9 for an outside line, and the feed has no `strip_prefixes`."""
    calls = case.traffic()
    case.log(calls, lambda call: {"callee": ("9" if call.callee.startswith("+1") else "9011") + call.callee[1:]})
    case.finish(calls)


@situation("honest")
def log_stamps_hangup_only(case):
    """Our log's one timestamp is the hang-up, and nothing says so."""
    calls = case.traffic()
    case.log(calls, lambda call: {"initiated_at": stamp(call.end)}, without=["answered_at", "ended_at"])
    case.finish(calls)


@situation("honest")
def masked_in_our_log(case):
    """Our own log hides the last two digits, as a works council may require."""
    calls = case.traffic()
    case.log(calls, lambda call: {"callee": call.callee[:-2] + "XX"})
    case.finish(calls)


@situation("honest")
def interim_rows(case):
    """Our switch closes a row every ten minutes, each under a new id."""
    calls = with_conferences(case)
    case.log(
        [
            replace(part, id=case.new_id("p"))
            for call in calls
            for part in (
                in_parts(call, [call.answer + seconds(600 * n) for n in range(1, 12)]) if call.talk else [call]
            )
        ]
    )
    case.finish(calls)


@situation("honest")
def some_desks_rewritten(case):
    """The SBC sends the company's number for a third of the desks."""
    calls = case.traffic()
    case.finish(calls, [replace(r, caller=MAIN_NUMBER) if r.caller in DESKS[:13] else r for r in case.bill(calls)])


@situation("honest")
def conference_pin(case):
    """Our log keeps the pause and PIN that a phone dials after a conference number."""
    calls = case.traffic()
    pins = {call.id for call in case.some(calls, 0.03)}
    case.log(calls, lambda call: {"callee": call.callee + ",,48213#" * (call.id in pins)})
    case.finish(calls)


@situation("honest")
def local_dialling(case):
    """Calls within our own area code are logged with seven digits."""
    calls = case.traffic()
    case.log(calls, lambda call: {"callee": call.callee.removeprefix("+1212")})
    case.finish(calls)


@situation("doubtful")
def second_switch_same_callers(case):
    """A second switch, with no log, sends a third of the calls from the same numbers."""
    calls = case.traffic()
    case.log(calls)
    case.finish(calls + case.traffic(75))


@situation("doubtful")
def branch_with_many_numbers(case):
    """A branch with no log makes a tenth of the calls, from sixty numbers of its own."""
    calls = case.traffic()
    case.log(calls)
    case.finish(calls + [replace(c, caller=f"+1312555{case.random.randrange(200, 260):04}") for c in case.traffic(16)])


@situation("doubtful")
def international_gateway(case):
    """Calls abroad leave by a gateway whose log is missing."""
    calls = case.traffic()
    case.log([call for call in calls if call.callee.startswith("+1")])
    case.finish(calls)


@situation("doubtful")
def empty_export(case):
    """Wednesday's export failed, and left a file with only its header."""
    calls = case.traffic()
    case.log([call for call in calls if call.start.day != 7])
    case.finish(calls)


@situation("doubtful")
def afternoon_lost(case):
    """Our logger stopped at two on Thursday, and was started the next morning."""
    calls = case.traffic()
    case.log([call for call in calls if not case.time(3, 14) <= call.end < case.time(4, 0)])
    case.finish(calls)


@situation("doubtful")
def short_calls_not_logged(case):
    """Our switch logs no answered call of under ten seconds."""
    calls = case.traffic()
    case.log([call for call in calls if not 0 < call.talk < 10])
    case.finish(calls)


@situation("doubtful")
def log_in_minutes(case):
    """Our log gives talk time in whole minutes, and nothing says so."""
    calls = case.traffic()
    case.log(calls, lambda call: {"duration_seconds": math.ceil(call.talk / 60)}, without=["answered_at", "ended_at"])
    case.finish(calls)


@situation("doubtful")
def log_caps_durations(case):
    """Our log's duration column stops at 999."""
    calls = with_conferences(case)
    case.log(calls, lambda call: {"duration_seconds": min(int(call.talk), 999)}, without=["ended_at"])
    case.finish(calls)


@situation("doubtful")
def unrated_forgotten_switch(case):
    """Records give no charges, and a branch's log is missing."""
    calls = case.traffic()
    case.log(calls)
    records = case.bill(calls + case.traffic(20, caller="+13125550177"))
    case.cdrs(records, without=["charge"])
    case.finish(calls, records)


@situation("doubtful")
def small_second_switch(case):
    """A switch with no log sends one call in fifteen, from the same desks and to the same places."""
    case.log(calls := case.traffic())
    case.finish(calls + case.traffic(11))


@situation("doubtful")
def one_call_lost(case):
    """Our log loses its longest call, and nothing shows it."""
    calls = case.traffic()
    lost = max(calls, key=lambda call: call.talk)
    case.log([call for call in calls if call is not lost])
    case.finish(calls)


@situation("doubtful")
def password_stolen(case):
    """One night, someone with our trunk's password makes 40 long calls to Somalia."""
    case.rates["252"] = D("0.4000")
    case.log(calls := case.traffic())
    night = [case.time(2, case.random.uniform(0, 4)) for _ in range(40)]
    case.finish(calls + [case.call(at, 1, 500, callee=f"+25261500{n % 4:04}") for n, at in enumerate(night)])


@situation("honest")
def cut_by_both_sides(case):
    """Our switch closes a row every 25 minutes, and the vendor a CDR every 30."""
    calls = with_conferences(case)

    def cut(every):
        cuts = {call.id: [call.answer + seconds(every * n) for n in range(1, 5)] for call in calls}
        return [part for call in calls for part in (in_parts(call, cuts[call.id]) if call.talk else [call])]

    case.log(cut(1500))
    case.finish(calls, case.bill(cut(1800)))
