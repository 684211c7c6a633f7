"""A week's files come, then one more day's with some that were missing. Little is redone, and nothing differs."""

import re
from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from company import NOON, Company, days_built, facts

from reconciler.build import partitions, shards
from reconciler.cli import main
from reconciler.workspace import Workspace

DAY, MIDNIGHT = 86400, 12 * 3600  # day 0 is 10 March, and seconds count from its noon
ODD_NAME = "o'b & co=1"


def at(seconds):
    return NOON + timedelta(seconds=seconds)


def add_day(vendor, number, has_log=True):
    """Three honest calls, one that is padded and one that never happened."""
    noon, file = number * DAY, f"_{number}"
    vendor.ordinary_calls(start=noon - 3600, tag=f"d{number}-", file=file)
    vendor.call(f"padded{number}", noon + 600, 30, file=file)
    vendor.record(f"padded{number}", noon + 604, 126, file=file)
    vendor.record(f"phantom{number}", noon + 900, 60, callee="+16175550111", file=file)
    if not has_log:
        return vendor.company.files.pop(f"{vendor.name}/call_log{file}.csv")


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    company = Company(tmp_path_factory.mktemp("days"))
    steady, patchy, terse, idle = map(company.vendor, ("steady", ODD_NAME, "terse", "idle"))
    for vendor in (steady, patchy):
        vendor.feed("call_log")["every"] = "1d"
    for number in range(7):
        add_day(steady, number)
    lost = [add_day(patchy, number, has_log=number != 1) for number in range(7)][1]
    for number in range(12, 15):
        add_day(idle, number)
    steady.call("busy", 0, 0, file="_0")
    steady.invoice("March", "99.00")

    # Two equal records with no id, whose calls were dialled on either side of midnight.
    for caller, dialled in (("+12125550101", MIDNIGHT - 3), ("+12125550102", MIDNIGHT + 1)):
        terse.add("call_log", caller=caller, callee="+14155550123", initiated_at=at(dialled), duration_seconds=60)
        terse.record("", MIDNIGHT + 4, 60, "0.5", caller=caller)
    # This file's only call of day 6 has no talk time. Its other days show that this means no answer.
    terse.add("call_log", callee="+13055550123", initiated_at=at(6 * DAY), duration_seconds="")
    company.settings["feeds"]["trunks"] = {"kind": "call_log", "files": "trunks*"}
    company.put("trunks.csv", f"callee,initiated_at,vendor\n+13055550124,{at(0)},unknown\n")
    assert company.run() == 0
    week = facts(company.root)

    add_day(steady, 7)
    steady.call("across", 6 * DAY + MIDNIGHT - 2, 0, file="_7")
    steady.record("across", 6 * DAY + MIDNIGHT + 3, 30, file="_7")
    company.files[f"{ODD_NAME}/call_log_1.csv"] = lost
    patchy.invoice("March", "99.00")
    terse.record("unanswered", 6 * DAY + 4, 60, callee="+13055550123", file="_late")
    with days_built() as built:
        assert company.run() == 0
    files = list(Workspace(company.root).built.rglob("*.parquet"))
    [(first_claim,)] = company.query(
        "select error_id from fct_vendor_errors where vendor_record_id = 'phantom0' and vendor = 'steady'"
    )
    assert main(["dismiss", str(company.root), "--error", first_claim, "--reason", "Ours"]) == 0
    with days_built() as built["for a decision"]:
        assert company.run() == 0
    more = facts(company.root)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(partitions, "PART_RECORDS", 5)  # terse's days and the unknown trunk's stay small
        patch.setattr(shards, "QUICKEST_RECORDS", 80)
        assert company.run("--full-refresh") == 0
    return SimpleNamespace(company=company, week=week, more=more, built=built, files=files, afresh=facts(company.root))


def redone(story, phase, vendor):
    return sorted((day.day - date(2026, 3, 10)).days for day in story.built[phase] if day.vendor == vendor)


def test_the_result_is_that_of_a_full_build_in_shards_with_a_file_for_each_big_day(story):
    assert story.week != story.more == story.afresh


def test_a_new_day_redoes_only_the_day_before_it(story):
    assert redone(story, "match", "steady") == redone(story, "summarise", "steady") == [6, 7]


def test_errors_are_diagnosed_again_only_where_something_bears_on_them(story):
    assert redone(story, "diagnose", "idle") == []
    assert redone(story, "diagnose", ODD_NAME) == list(range(7))  # its invoice came
    assert 5 not in redone(story, "match", ODD_NAME)


def test_a_decision_matches_nothing_again_and_shows_at_once(story):
    dismissed = "select vendor, vendor_record_id from fct_vendor_errors where claim_status = 'dismissed'"
    assert story.company.query(dismissed) == [("steady", "phantom0")]
    assert list(story.built["for a decision"]) == ["diagnose"]


def test_small_days_share_their_files(story):
    priced = [file for file in story.files if "int_calls_priced" in file.parts]
    assert len(priced) == 3  # the new days, the others, and the week's for whoever still reads its marts


def test_a_published_view_lists_its_largest_file_first(story):
    [(view,)] = story.company.query("select sql from duckdb_views() where view_name = 'stg_vendor_records'")
    sizes = [Path(file).stat().st_size for file in re.findall(r"'([^']+\.parquet)'", view)]
    assert sizes[0] == max(sizes) > min(sizes)


def test_a_files_other_days_still_show_what_a_blank_talk_time_means(story):
    errors = "select error_type from fct_vendor_errors where vendor_record_id = 'unanswered'"
    assert story.company.query(errors) == [("unanswered_billed",)]


def test_equal_records_on_either_side_of_midnight_are_two_errors(story):
    errors = """select count(distinct error_id), count(distinct call_date) from fct_vendor_errors
        where vendor = 'terse' and error_type = 'wrong_rate'"""
    assert story.company.query(errors) == [(2, 2)]
