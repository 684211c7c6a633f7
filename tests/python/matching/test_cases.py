"""Each case is a vendor of its own in one workspace, built once. Its function adds the calls and returns the check."""

import json
from datetime import datetime, timedelta
from decimal import Decimal

import pytest
from company import NOON, Company

CASES = []
OTHER = "+16175550111"
FALL_BACK = datetime(2026, 11, 1, 6)  # in UTC, when New York's clocks go from 2:00 back to 1:00


def case(function):
    CASES.append(function)
    return function


class Found:
    def __init__(self, company, vendor):
        self.company, self.vendor = company, vendor

    def rows(self, columns, where="true", mart="fct_call_reconciliation"):
        return self.company.query(
            f"select {columns} from {mart} where vendor = ? and {where} order by all", self.vendor
        )

    def pairs(self):
        """Of the calls under test, leaving out the ordinary ones."""
        return dict(self.rows("own_call_id, vendor_record_id", "own_call_id not similar to 'o.*[0-9]'"))

    def errors(self):
        return self.rows("vendor_record_id, error_type, coalesce(hold_reason, claim_status)", mart="fct_vendor_errors")

    def all_paired_by_id(self):
        return self.rows("distinct own_call_id = vendor_record_id") == [(True,)] and self.errors() == []

    def batches(self, columns):
        return self.rows(columns, "kind in ('call_log', 'vendor_cdr')", "fct_load_batches")


@case
def one_call_is_enough(vendor):
    vendor.call("a", 0, 30)
    vendor.record("a", 12, 30)
    return lambda found: found.rows("match_status, match_method, is_ambiguous") == [("matched", "only_call", False)]


@case
def a_handful_of_calls_show_a_clock_that_is_hours_out_across_midnight(vendor):
    vendor.ordinary_calls(start=11 * 3600, every=600, skew=5 * 3600)
    return Found.all_paired_by_id


@case
def a_clock_that_is_behind_by_an_odd_amount(vendor):
    vendor.ordinary_calls(count=4, skew=-1234)
    return Found.all_paired_by_id


@case
def a_clock_set_forward_during_the_day(vendor):
    vendor.ordinary_calls(start=-6 * 3600, count=30, every=700)
    vendor.ordinary_calls(start=0, count=12, every=900, skew=3600, tag="p")
    return Found.all_paired_by_id


@case
def drift_is_learnt(vendor):
    for n in range(480):
        at, callee = n * 180 - 43200, f"+1305555{n:04}"
        vendor.call(f"c{n}", at, 30, callee)
        vendor.record(f"c{n}", at + 20 + n // 12 + n * 7 % 5, 30, None, callee)
    return lambda found: (
        found.all_paired_by_id() and 36 <= found.rows("drift_seconds_per_day", mart="fct_vendor_clocks")[0][0] <= 44
    )


@case
def a_vendor_that_lists_no_callers(vendor):
    vendor.ordinary_calls(count=5, skew=7200, caller="")
    return Found.all_paired_by_id


@case
def two_switches_with_clocks_of_their_own(vendor):
    vendor.company.settings["feeds"]["second_switch"] = vendor.feed("call_log") | {"files": f"{vendor.name}/west*"}
    vendor.ordinary_calls()
    for n in range(3):
        vendor.add("west", call_id=f"w{n}", callee=f"+1404555010{n}", initiated_at=NOON + timedelta(minutes=40 + n))
        vendor.record(f"w{n}", n * 60 + 5, 60, None, f"+1404555010{n}")
    return Found.all_paired_by_id


@case
def like_redials_pair_in_order(vendor):
    for n in range(6):
        vendor.call(f"c{n}", n * 25, 3)
        vendor.record(f"c{n}", n * 25 + 19, 6)
    return lambda found: found.all_paired_by_id() and found.rows("distinct match_method") == [("in_order",)]


@case
def a_redial_that_was_never_billed_does_not_shift_the_rest(vendor):
    vendor.ordinary_calls(count=12, every=600)
    for n in range(5):
        vendor.call(f"c{n}", n * 25, 3)
        if n != 1:
            vendor.record(f"c{n}", n * 25 + 18, 6)
    return lambda found: found.pairs() == {"c0": "c0", "c1": None, "c2": "c2", "c3": "c3", "c4": "c4"}


@case
def hang_up_times_tell_overlapping_calls_apart(vendor):
    for call_id, dialled, answered in (("slow", 0, 25), ("quick", 2, 6), ("o1", 900, 909), ("o2", 1800, 1803)):
        vendor.call(call_id, dialled, 30, ended_at=NOON + timedelta(seconds=answered + 30))
        vendor.record(call_id, answered, 30)
    return Found.all_paired_by_id


@case
def twin_redials_in_one_minute_are_two_calls(vendor):
    vendor.call("a", 5, 3)
    vendor.call("b", 25, 3)
    for record_id in "xy":
        vendor.add(
            "vendor_cdr", record_id=record_id, callee="4155550123", connected_at="2026-03-10 12:00", charge="0.006"
        )
    return lambda found: found.pairs() == {"a": "x", "b": "y"} and found.errors() == []


@case
def an_echoed_id_beats_a_nearer_time_and_another_number(vendor):
    vendor.call("a", 0, 30)
    vendor.call("b", 10, 30)
    vendor.record("x", 12, 30, call_id="A", callee="+14155559999")
    vendor.record("y", 14, 30, call_id="b")
    return lambda found: (
        found.rows("own_call_id, vendor_record_id, match_method")
        == [
            ("a", "x", "call_id"),
            ("b", "y", "call_id"),
        ]
    )


@case
def one_id_on_three_rows_keeps_the_answered_one(vendor):
    for at, seconds in ((0, 0), (1, 45), (2, 0)):
        vendor.call("a", at, seconds)
    vendor.record("x", 8, 48, call_id="a")
    return lambda found: (
        found.rows("own_duration_seconds, match_status") == [(0, "own_only"), (0, "own_only"), (45, "matched")]
    )


@case
def a_failed_attempt_is_neither_a_duplicate_nor_the_partner(vendor):
    vendor.call("refused", 0, 0, status="FAILED")
    vendor.call("carried", 0, 20)
    vendor.record("x", 6, 24)
    return lambda found: found.pairs() == {"refused": None, "carried": "x"}


@case
def our_extension_and_their_main_number_are_one_call(vendor):
    vendor.call("a", 0, 30, caller="1001")
    vendor.record("x", 5, 30)
    vendor.call("b", 600, 40, OTHER, caller="+12125550177")
    vendor.record("y", 607, 42, None, OTHER)
    return lambda found: found.pairs() == {"a": "x", "b": "y"} and found.errors() == []


@case
def withheld_callers_and_extensions_stay_as_written(vendor):
    vendor.call("a", 0, 30, "2002", caller="Anonymous")
    return lambda found: found.rows("caller, callee, expected_amount") == [("Anonymous", "2002", None)]


@case
def ten_digits_are_danish_in_a_file_that_writes_every_country_code(vendor):
    for n, callee in enumerate(["14155550123", "4532123456", "16175550111"]):
        vendor.call(f"c{n}", n * 300, 30, f"+{callee}")
        vendor.record(f"c{n}", n * 300 + 4, 30, None, callee, caller="12125550100")
    return Found.all_paired_by_id


@case
def a_call_that_rang_for_minutes_is_no_phantom(vendor):
    vendor.ordinary_calls(count=9, every=900)
    vendor.call("a", 100, 30)
    vendor.record("x", 380, 30)
    return lambda found: found.pairs() == {"a": "x"} and found.errors() == []


@case
def a_call_across_midnight_is_counted_once_on_the_day_we_dialled(vendor):
    vendor.call("a", datetime(2026, 3, 31, 23, 59, 55), 30)
    vendor.record("a", datetime(2026, 4, 1, 0, 0, 3), 30)
    return lambda found: (
        found.rows("call_date::varchar, billing_cycle::varchar, match_status")
        == [("2026-03-31", "2026-04-01", "matched")]
    )


def repeated_hour(vendor, local_sides):
    for side in local_sides:
        vendor.feed(side)["timezone"] = "America/New_York"

    def written(moment, side):
        return moment - timedelta(hours=4 if moment < FALL_BACK else 5) if side in local_sides else moment

    dialled = [FALL_BACK + timedelta(seconds=s) for s in (-9000, -5000, -1800, -4, 900, 3596, 5000, 9000)]
    for n, moment in enumerate(dialled):
        vendor.call(f"c{n}", written(moment, "call_log"), 30, f"+1305555010{n}")
        vendor.record(f"c{n}", written(moment + timedelta(seconds=8), "vendor_cdr"), 30, None, f"+1305555010{n}")
    return lambda found: (
        found.all_paired_by_id()
        and found.rows("own_initiated_at, vendor_connected_at") == [(at, at + timedelta(seconds=8)) for at in dialled]
    )


@case
def the_repeated_hour_in_the_vendors_file(vendor):
    return repeated_hour(vendor, ["vendor_cdr"])


@case
def the_repeated_hour_in_our_log(vendor):
    return repeated_hour(vendor, ["call_log"])


@case
def the_repeated_hour_on_both_sides(vendor):
    return repeated_hour(vendor, ["call_log", "vendor_cdr"])


@case
def talk_time_survives_a_clock_change_during_the_call(vendor):
    vendor.feed("call_log")["timezone"] = "America/New_York"
    for call_id, times in {
        "autumn": ("2026-11-01 01:58:00", "2026-11-01 01:58:10", "2026-11-01 01:03:10"),
        "spring": ("2026-03-08 01:58:00", "2026-03-08 01:58:10", "2026-03-08 03:03:10"),
        "after": ("2026-11-01 01:58:00", "2026-11-01 01:58:10", "2026-11-01 02:03:10"),
    }.items():
        row = dict(zip(("initiated_at", "answered_at", "ended_at"), times, strict=True))
        vendor.add("call_log", call_id=call_id, callee=OTHER, **row)
    return lambda found: found.rows("distinct own_duration_seconds") == [(300,)]


@case
def our_switch_logs_a_row_twice(vendor):
    vendor.call("a", 0, 30)
    vendor.call("a", 0, 30)
    vendor.record("a", 5, 30)
    return lambda found: (
        found.all_paired_by_id() and found.batches("kind, records_duplicate") == [("call_log", 1), ("vendor_cdr", 0)]
    )


@case
def without_ids_twins_stay_and_an_overlapping_file_repeats_them_one_for_one(vendor):
    for file, copies in (("_1", 2), ("_2", 3)):
        for _ in range(copies):
            vendor.record("", 0, 6, file=file)
    return lambda found: found.batches("records_loaded, records_duplicate") == [(1, 2), (2, 0)]


@case
def rows_that_share_a_hash_but_differ_are_both_kept(vendor):
    # The hash covers the id, the time and the called number, so these collide.
    vendor.record("x", 0, 6)
    vendor.record("x", 0, 6, caller=OTHER)
    return lambda found: found.batches("records_loaded, records_duplicate") == [(2, 0)]


def overlapping(vendor, trust, repeat_first):
    vendor.feed("vendor_cdr")["trust"] = trust
    vendor.record("old", 0, 6, file="_1")
    rows = [(f"new{n}", 10 + n) for n in range(120)] + [("new0", 10)]
    for record_id, at in [("old", 0), *rows] if repeat_first else [*rows, ("old", 0)]:
        vendor.record(record_id, at, 6, file="_2")
    return lambda found: found.batches("sum(records_duplicate)")[0][0]


@case
def trust_none_checks_every_row(vendor):
    duplicates = overlapping(vendor, "none", repeat_first=False)
    return lambda found: duplicates(found) == 2


@case
def trust_verify_checks_all_when_the_first_rows_were_seen(vendor):
    duplicates = overlapping(vendor, "verify", repeat_first=True)
    return lambda found: duplicates(found) == 2


@case
def trust_verify_checks_only_the_batch_when_the_first_rows_are_new(vendor):
    duplicates = overlapping(vendor, "verify", repeat_first=False)
    return lambda found: duplicates(found) == 1


@case
def trust_full_checks_only_the_batch(vendor):
    duplicates = overlapping(vendor, "full", repeat_first=True)
    return lambda found: duplicates(found) == 1


@case
def parts_of_a_long_call_are_joined_across_midnight(vendor):
    start = datetime(2026, 3, 10, 23, 30)
    vendor.call("a", start, 4200)
    vendor.record("x1", start + timedelta(seconds=5), 3600, part=1, file="_1")
    vendor.record("x2", start + timedelta(seconds=3605), 600, part=2, file="_2")
    return lambda found: (
        found.rows("vendor_record_id, billed_seconds, billed_amount") == [("x1", 4200, Decimal("4.2"))]
        and found.errors() == []
    )


@case
def an_answer_and_a_hang_up_in_different_files_are_one_call(vendor):
    vendor.feed("call_log")["format"] = "kamailio_acc"
    answered = int((NOON - datetime(1970, 1, 1)).total_seconds())
    vendor.company.put(
        f"{vendor.name}/call_log_1.log", f"INVITE|f|t|id@host|200|OK|{answered}|x|2125550100|4155550123||1:2\n"
    )
    vendor.company.put(f"{vendor.name}/call_log_2.log", f"BYE|t|f|id@host|200|OK|{answered + 90}|||||1:2\n")
    vendor.record("x", 1, 90)
    return lambda found: found.rows("match_status, own_duration_seconds") == [("matched", 90)]


@case
def a_reversal_and_its_correction_are_no_claim(vendor):
    vendor.ordinary_calls()
    vendor.call("a", 100, 30)
    vendor.record("wrong", 105, 30, "0.090")
    vendor.record("undo", 105, 30, "-0.090")
    vendor.record("right", 105, 30)
    return lambda found: found.pairs() == {"a": "right"} and found.errors() == []


@case
def a_second_record_of_one_call_is_a_duplicate_charge(vendor):
    vendor.ordinary_calls()
    vendor.call("a", 100, 30)
    vendor.record("r9", 105, 30)
    vendor.record("r10", 105, 30)
    return lambda found: found.errors() == [("r10", "duplicate_charge", "claimable")]


@case
def a_fee_listed_as_a_record_of_its_own_is_no_proved_phantom(vendor):
    vendor.ordinary_calls()
    vendor.call("a", 100, 30)
    vendor.call("o_missed1", 900, 0, OTHER)
    vendor.record("talk", 105, 30)
    vendor.record("fee", 105, 0, "0.01")
    return lambda found: [(record, status) for record, _, status in found.errors()] == [("fee", "ambiguous_match")]


@case
def a_call_billed_again_is_claimed_on_the_later_invoice(vendor):
    vendor.ordinary_calls()
    vendor.call("a", 100, 30)
    vendor.record("x", 105, 30, invoice_id="INV-10")
    vendor.record("y", 105, 30, invoice_id="INV-9")
    return lambda found: found.rows("invoice_id", mart="fct_vendor_errors") == [("INV-10",)]


@case
def a_claim_that_another_pairing_lowers_is_held(vendor):
    vendor.ordinary_calls()
    vendor.call("short", 100, 6)
    vendor.call("missed", 101, 0)
    vendor.record("x", 105, 6)
    vendor.record("y", 107, 12)  # within the tolerance of the short call, which would leave just 6 s unexplained
    return lambda found: found.errors() == [("y", "unanswered_billed", "ambiguous_match")]


@case
def a_record_on_an_unanswered_call_is_held_while_its_answered_redial_is_unbilled(vendor):
    vendor.ordinary_calls(count=100, every=80)
    vendor.call("missed", 100, 0)
    vendor.call("redial", 145, 60)
    vendor.record("x", 105, 42)
    return lambda found: found.errors() == [("x", "unanswered_billed", "ambiguous_match")]


@case
def a_record_too_long_for_its_call_is_held_while_a_longer_redial_is_unbilled(vendor):
    vendor.ordinary_calls(count=100, every=80)
    vendor.call("short", 100, 6)
    vendor.call("redial", 145, 60)
    vendor.record("x", 105, 42)
    return lambda found: found.errors() == [("x", "duration_overbilled", "ambiguous_match")]


@case
def an_unbilled_redial_that_is_no_longer_holds_nothing(vendor):
    vendor.ordinary_calls(count=100, every=80)
    vendor.call("short", 100, 6)
    vendor.call("redial", 175, 6)
    vendor.record("x", 105, 42)
    return lambda found: found.errors() == [("x", "duration_overbilled", "claimable")]


@case
def a_call_that_may_be_a_transfer_holds_a_claim_whatever_other_vendors_carried_meanwhile(vendor):
    vendor.ordinary_calls(count=100, every=80)
    callee = "+17185550177"
    vendor.call("short", 100, 6, callee)
    vendor.company.vendor("bystander").call("between", 120, 6, callee)
    vendor.call("rest", 145, 6, callee)
    vendor.record("x", 105, 42, callee=callee)
    return lambda found: found.errors() == [("x", "duration_overbilled", "ambiguous_match")]


@case
def a_mere_rival_does_not_hold_a_claim(vendor):
    vendor.ordinary_calls()
    vendor.call("a", 100, 20)
    vendor.call("b", 101, 20)
    vendor.record("x", 105, 24)
    vendor.record("y", 106, 120)
    return lambda found: found.errors() == [("y", "duration_overbilled", "claimable")]


def hourly_logs(vendor, hours):
    vendor.feed("call_log")["every"] = "1h"
    for hour in hours:
        vendor.ordinary_calls(start=(hour - 12) * 3600 + 1200, count=1, tag=f"o{hour}", file=f"_{hour}")
    vendor.record("in_hole", -1800, 30, None, OTHER)
    vendor.record("after_hole", 2700, 30, None, OTHER)


@case
def a_missing_hourly_file_holds_only_the_phantom_in_its_hour(vendor):
    hourly_logs(vendor, [10, 12, 13])
    return lambda found: (
        found.errors() == [("after_hole", "phantom_call", "claimable"), ("in_hole", "phantom_call", "logs_incomplete")]
        and found.rows("hour(hour_start)", "kind = 'call_log' and is_covered", "fct_feed_coverage")
        == [(10,), (12,), (13,)]
    )


@case
def an_empty_hourly_file_covers_its_hour(vendor):
    hourly_logs(vendor, [10, 12, 13])
    vendor.company.put(f"{vendor.name}/call_log_11.csv", "call_id,callee,initiated_at\n")
    return lambda found: {status for *_, status in found.errors()} == {"claimable"}


@case
def a_file_of_no_bytes_from_a_busy_switch_covers_nothing(vendor):
    hourly_logs(vendor, [10, 12, 13])
    vendor.ordinary_calls(start=-7100, count=100, every=30, tag="busy", file="_10")
    vendor.company.put(f"{vendor.name}/call_log_11.csv", "")
    return lambda found: [status for *_, status in found.errors()] == ["claimable", "logs_incomplete"]


@case
def a_hole_in_the_file_sequence_holds_the_phantom_in_it(vendor):
    hourly_logs(vendor, [10, 12, 13])
    del vendor.feed("call_log")["every"]
    vendor.feed("call_log")["sequence"] = "call_log_{n}.csv"
    return lambda found: [status for *_, status in found.errors()] == ["claimable", "logs_incomplete"]


@case
def a_wrong_rate_beside_a_hole_stays_claimable(vendor):
    vendor.call("a", 0, 30)
    vendor.record("x", 5, 30, "0.05")
    vendor.record("later", 7200, 30, None, OTHER)
    return lambda found: (
        found.errors() == [("later", "phantom_call", "logs_incomplete"), ("x", "wrong_rate", "claimable")]
    )


@case
def a_refused_row_of_ours_holds_only_the_record_that_it_could_be(vendor):
    vendor.ordinary_calls()
    vendor.call("absurd", 100, 120400000000)
    vendor.record("x", 105, 30)
    vendor.record("y", 300, 30, None, OTHER)
    return lambda found: (
        found.errors() == [("x", "phantom_call", "logs_incomplete"), ("y", "phantom_call", "claimable")]
    )


@case
def a_number_read_under_the_wrong_country_pairs_by_its_digits(vendor):
    vendor.ordinary_calls()
    vendor.call("a", 100, 30, "01614960005")
    vendor.record("x", 105, 30, None, "441614960005")
    return lambda found: found.pairs() == {"a": "x"} and found.errors() == []


@case
def a_few_days_of_files_prove_nothing_about_a_months_invoice(vendor):
    vendor.ordinary_calls(count=24, every=7200)
    vendor.invoice("March", "25.00")
    return lambda found: found.errors() == [(None, "invoice_exceeds_cdrs", "detail_incomplete")]


@case
def a_call_on_an_unnamed_trunk_holds_its_record(vendor):
    vendor.ordinary_calls()
    vendor.call("a", 100, 30, "+19195550142", vendor="mystery")
    vendor.record("x", 105, 30, None, "+19195550142")
    return lambda found: found.errors() == [("x", "phantom_call", "logs_incomplete")]


def second_log(vendor, *files, **keys):
    """Another switch's files, as it wrote them. The ordinary calls are in the first switch's log."""
    vendor.ordinary_calls()
    feed = vendor.feed("call_log") | {"files": f"{vendor.name}/switch*"} | keys
    vendor.company.settings["feeds"][f"{vendor.name}_switch"] = feed
    for number, text in enumerate(files):
        vendor.company.put(f"{vendor.name}/switch{number}.csv", text)


def talk_of(*records):
    where = f"vendor_record_id in {records} and match_status = 'matched'"
    return lambda found: (
        found.errors() == [] and [s for _, s in found.rows("vendor_record_id, own_duration_seconds", where)]
    )


@case
def a_channel_s_name_is_used_again_after_a_restart(vendor):
    def row(at, talk, callee):
        times = [NOON + timedelta(seconds=at + later) for later in (0, 4, 4 + talk)]
        channels = f"PJSIP/101-00000000,PJSIP/{vendor.name}-00000001,Dial,PJSIP/{callee}@{vendor.name}"
        return f",2125550100,{callee},c,,{channels},{','.join(map(str, times))},{talk + 4},{talk},ANSWERED,BILLING\n"

    second_log(vendor, row(600, 12, OTHER) + row(1200, 18, OTHER), format="asterisk")
    vendor.record("a", 604, 12, None, OTHER)
    vendor.record("b", 1204, 18, None, OTHER)
    return lambda found: talk_of("a", "b")(found) == [12, 18]


@case
def both_legs_of_a_callback_are_due(vendor):
    channels = f"PJSIP/{vendor.name}-00000000,PJSIP/{vendor.name}-00000001,Dial,PJSIP/{OTHER}@{vendor.name}"
    times = "2026-03-10 12:10:00,2026-03-10 12:10:04,2026-03-10 12:11:04"
    second_log(vendor, f",+14155550123,{OTHER},c,,{channels},{times},64,60,ANSWERED,BILLING\n", format="asterisk")
    vendor.record("a", 604, 60)
    vendor.record("b", 606, 60, None, OTHER)
    return lambda found: talk_of("a", "b")(found) == [60, 60]


@case
def an_inbound_call_with_no_called_number_is_found_by_its_caller(vendor):
    vendor.ordinary_calls()
    vendor.add("rate_deck", prefix=1, rate="0.06", direction="inbound")
    vendor.call("a", 600, 30, "", caller=OTHER, direction="inbound")
    vendor.record("a", 604, 30, None, "+18005550100", caller=OTHER, direction="inbound")
    return lambda found: talk_of("a")(found) == [30]


@case
def rows_with_one_id_are_one_call_in_any_file_until_the_id_is_used_again(vendor):
    def log(*rows):
        lines = (f"7,2026-03-10 {at},{OTHER},{talk}\n" for at, talk in rows)
        return "call_id,initiated_at,callee,duration_seconds\n" + "".join(lines)

    second_log(vendor, log(("12:10:00", 0), ("12:10:00", 36)), log(("12:10:00", 24), ("12:40:00", 18)), join_rows=True)
    vendor.record("a", 604, 60, None, OTHER)
    vendor.record("b", 2404, 18, None, OTHER)
    return lambda found: talk_of("a", "b")(found) == [60, 18]


@case
def a_call_has_no_talk_time_if_one_of_its_rows_has_none(vendor):
    header = "call_id,initiated_at,callee,status,duration_seconds\n"
    rows = (f"{header}7,2026-03-10 12:10:00,{OTHER},answered,{talk}\n" for talk in (24, ""))
    second_log(vendor, *rows, join_rows=True)
    vendor.record("a", 604, 300, None, OTHER)
    return lambda found: (found.rows("match_status", "own_call_id = '7'"), found.errors()) == ([("matched",)], [])


@case
def an_extra_column_that_no_file_has_is_reported(vendor):
    header, row = "call_id,initiated_at,callee,duration_seconds", f"2026-03-10 12:10:00,{OTHER},0"
    files = f"{header}\n1,{row}\n", f"{header},Tariff,Route\n2,{row},gold,east\n"
    second_log(vendor, *files, extra_columns={"plan": "Tariff", "route": "Ruote"})
    asked = "select split_part(problem, ': ', 2) from fct_attention where topic = 'empty_column'"
    said = 'no loaded file has a value in the column "Ruote", so extra_columns.route is always empty.'
    return lambda found: found.company.query(asked) == [(said,)]


@case
def a_re_invite_in_the_next_file_is_no_second_call(vendor):
    def log(*events):
        lines = (f"{method},{call},200,{1773144000 + at},{OTHER}\n" for method, call, at in events)
        return "method,callid,sip_code,time,callee\n" + "".join(lines)

    first, last = log(("INVITE", "a", 600), ("INVITE", "b", 900)), log(("BYE", "b", 1260))
    second = log(("INVITE", "a", 720), ("BYE", "a", 780), ("INVITE", "b", 1000))
    second_log(vendor, first, second, last, format="kamailio_acc")
    vendor.record("a", 602, 180, None, OTHER)
    vendor.record("b", 902, 360, None, OTHER)
    return lambda found: talk_of("a", "b")(found) == [180, 360] and not found.rows("1", "match_status = 'own_only'")


def pages(vendor, form, *links):
    """A page of ten calls for each pair of links. The result gives the numbers of the incomplete pages."""
    vendor.feed("vendor_cdr")["format"] = form
    for page, (own, following) in links:
        times = [f"{NOON + timedelta(minutes=10 * page + n)}Z" for n in range(10)]
        calls = [{"duration": 60, "id": at} for at in times]
        if form == "teams":
            calls = [call | {"startDateTime": call["id"], "calleeNumber": OTHER} for call in calls]
            content = {"value": calls, "@odata.nextLink": following}
        else:
            calls = [call | {"start_time": call["id"], "to": OTHER, "status": "completed"} for call in calls]
            content = {"calls": calls, "uri": own, "next_page_uri": following}
        vendor.company.put(f"{vendor.name}/vendor_cdr_{page}.json", json.dumps(content))
    return lambda found: [int(file[-6]) for (file,) in found.rows("file", "is_incomplete", "fct_load_batches")]


THREE_PAGES = list(enumerate([("/0", "/1"), ("/1", "/2"), ("/2", None)]))


@case
def teams_pages_that_are_all_there(vendor):
    incomplete = pages(vendor, "teams", *THREE_PAGES)
    return lambda found: incomplete(found) == [] and not found.rows("1", "kind = 'vendor_cdr'", "fct_feed_gaps")


@case
def a_teams_page_in_the_middle_is_missing(vendor):
    incomplete = pages(vendor, "teams", *THREE_PAGES[::2])
    return lambda found: incomplete(found) == [0] and found.rows("1", "kind = 'vendor_cdr'", "fct_feed_gaps") == [(1,)]


@case
def the_last_twilio_page_is_missing(vendor):
    incomplete = pages(vendor, "twilio", *THREE_PAGES[:2])
    return lambda found: incomplete(found) == [1]


@case
def us_territories_are_states(vendor):
    vendor.company.files[f"{vendor.name}/rate_deck.csv"] = [
        {"prefix": 1, "interstate_rate": 0.06, "intrastate_rate": 0.12}
    ]
    vendor.ordinary_calls()
    for name, at, callee, charge in (("a", 600, "+19395550111", "0.12"), ("b", 1200, "+16715550111", "0.06")):
        vendor.call(name, at, 60, callee, caller="+17875550100")
        vendor.record(name, at + 3, 60, charge, callee, caller="+17875550100")
    return lambda found: (
        found.errors() == []
        and found.rows("jurisdiction", "own_call_id in ('a', 'b')")
        == [
            ("interstate",),
            ("intrastate",),
        ]
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("cases") / "it's a [work]space")
    checks = {function: function(company.vendor(f"v{n}")) for n, function in enumerate(CASES)}
    assert company.run() == 3  # one row is refused
    return company, checks


@pytest.mark.parametrize("function", CASES, ids=lambda function: function.__name__)
def test_case(built, function):
    company, checks = built
    found = Found(company, f"v{CASES.index(function)}")
    assert checks[function](found), (found.rows("own_call_id, vendor_record_id, match_method")[:20], found.errors())
