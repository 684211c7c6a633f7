"""Each planted difference is found in its own step, to the second and to the last decimal."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from types import SimpleNamespace

import openpyxl
import pytest
from call_files import INTERNATIONAL, LOCAL, compare, figures, simulate, totals, without, write

from reconciler.build.project import INSTALLED


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    folder, calls = tmp_path_factory.mktemp("bridge"), simulate(900)
    # Their file ends at their midnight, which is an hour before ours.
    late = [call for call in calls if call.at >= datetime(2026, 11, 18, 23)]
    lost = [call for call in calls if datetime(2026, 11, 12, 2) <= call.at < datetime(2026, 11, 12, 5)]
    shared = [call for call in calls if call not in late + lost]
    london, mobile, american, mexican = (
        [call for call in shared if call.callee.startswith(prefix)] for prefix in ("442", "447", "1", "52")
    )
    hung, extra, twice, resent, refunded = london[5:50:15], london[60:120:20], american[3:5], american[9], american[20]
    cut = next(call for call in american[30:] if call.seconds > 200)
    ours = [replace(call, seconds=7200) if call in hung else call for call in calls if call not in extra] + [resent]
    changed = {call: call.rounded_up(60) for call in mexican}
    changed |= {call: replace(call, rate=call.rate * Decimal("1.1")) for call in mobile}
    changed[cut] = replace(cut, seconds=150)
    rest_of_cut = replace(cut, at=cut.at + timedelta(seconds=150), seconds=cut.seconds - 150)
    free = replace(refunded, id="x", callee="12125550199", at=refunded.at + timedelta(minutes=7))
    theirs = [changed.get(call, call) for call in shared] + [*twice, rest_of_cut, free, replace(free, rate=-free.rate)]
    files = write(folder / "ours.csv", ours, INTERNATIONAL), write(folder / "theirs.csv", theirs, LOCAL)
    result = compare(*files, "--out", folder / "out")
    return SimpleNamespace(**locals(), steps=result["steps"])


def test_the_totals_are_the_files_own(case):
    assert figures(case.result["ours"]) == totals(case.ours)
    assert figures(case.result["theirs"]) == totals(case.theirs)
    assert case.result["clock_offset_seconds"] == 3602


def test_calls_that_one_side_has(case):
    assert figures(case.steps["only_ours"]) == totals(case.lost, -1)
    assert figures(case.steps["only_theirs"]) == totals(case.extra)
    assert figures(case.steps["outside_period"]) == totals(case.late, -1)
    both_ways = zip(totals(case.twice), totals([case.resent], -1), strict=True)
    assert figures(case.steps["duplicate"]) == tuple(map(sum, both_ways))
    assert figures(case.steps["refund"]) == (2, 2 * case.free.seconds, 0)
    assert figures(case.steps["split"]) == (1, 0, 0)


def test_calls_that_both_sides_have(case):
    def change(before, after):
        return tuple(new - old for old, new in zip(totals(before), totals(after), strict=True))

    assert figures(case.steps["duration"]) == change([replace(call, seconds=7200) for call in case.hung], case.hung)
    assert figures(case.steps["increments"]) == change(case.mexican, [case.changed[call] for call in case.mexican])
    rounding = case.changed[case.cut].charge + case.rest_of_cut.charge - case.cut.charge
    higher = change(case.mobile, [case.changed[call] for call in case.mobile])[2]
    assert figures(case.steps["price"]) == (0, 0, higher + rounding)


def test_each_step_names_its_pattern(case):
    said = {cause: " ".join(step["patterns"]) for cause, step in case.steps.items()}
    assert (
        f"All {len(case.lost)} are on 12 November, between 02:00 and 0{case.lost[-1].at.hour + 1}:00."
        in said["only_ours"]
    )
    assert re.search(r"They round all \d+ up to 60/60", said["increments"])
    assert "Their rate is about 10% higher" in said["price"]
    assert "all 3 calls that our side has as 7,200 s, and no others" in said["duration"]
    assert f"{len(case.mexican)} calls to Mexico, and no others" in said["increments"]
    assert "no pattern" in said["only_theirs"]
    assert "after their last call" in said["outside_period"]


def test_swapping_the_sides_reverses_the_signs(case):
    swapped, other = compare(*reversed(case.files)), {"only_ours": "only_theirs", "only_theirs": "only_ours"}
    reversed_steps = {other.get(cause, cause): tuple(-n for n in figures(step)) for cause, step in case.steps.items()}
    assert {cause: figures(step) for cause, step in swapped["steps"].items()} == reversed_steps
    assert swapped["clock_offset_seconds"] == -3602


def test_the_workbook_has_every_call_of_each_step_with_its_lines(case):
    book = openpyxl.load_workbook(case.folder / "out/comparison.xlsx")
    lines = [file.read_text().splitlines() for file in case.files]
    assert len(book.sheetnames) == len(case.steps) + 1
    for sheet, step in zip(book.worksheets[1:], case.steps.values(), strict=True):
        _, *rows = sheet.values
        assert len(rows) == step["affected_calls"]
        assert sum(Decimal(str(row[-1])) for row in rows) == step["charge"]
        for row in rows:
            for (_, line, *_, callee, seconds, _), written in zip((row[:8], row[8:16]), lines, strict=True):
                assert line is None or f"{callee[-7:]},{seconds}," in written[line - 1]


def test_the_page_has_the_bridge_and_charts_and_no_path(case):
    page = (case.folder / "out/comparison.html").read_text("utf-8")
    assert f"{case.steps['only_ours']['charge']:.4f}" in page and page.count("<svg") == 2
    assert str(case.folder) not in page


def test_with_charges_on_one_side_the_steps_are_valued_at_its_rates(case):
    unpriced = write(case.folder / "unpriced.csv", case.ours, without(INTERNATIONAL, "charge"))
    result = compare(unpriced, case.files[1])
    assert result["ours"]["charge"] is None and "price" not in result["steps"]
    assert figures(result["steps"]["only_theirs"]) == totals(case.extra)
    assert abs(result["steps"]["increments"]["charge"] - case.steps["increments"]["charge"]) < Decimal("0.01")


def test_a_connect_fee_is_no_price_difference_and_a_higher_rate_behind_increments_is(tmp_path):
    calls = simulate(300)
    ours = [replace(call, fee=Decimal("0.05")) if call.callee[0] == "1" else call for call in calls]
    mobile = [call for call in ours if call.callee.startswith("447")]
    theirs = [replace(call, rate=2 * call.rate) if call in mobile else call for call in ours]
    theirs = [call.rounded_up(6) for call in theirs]
    steps = compare(write(tmp_path / "a.csv", ours, INTERNATIONAL), write(tmp_path / "b.csv", theirs, LOCAL))["steps"]
    assert steps.keys() == {"increments", "price"}
    assert (steps["price"]["affected_calls"], steps["price"]["charge"]) == (len(mobile), totals(mobile)[2])


def test_the_readmes_samples():
    steps = compare(INSTALLED / "examples/ours.csv", INSTALLED / "examples/theirs.csv")["steps"]
    readme = (INSTALLED / "README.md").read_text("utf-8")
    assert len(steps) == 5 and all(f"{step['charge']:+.4f}" in readme for step in steps.values())


def test_the_shared_case(shared):
    result = compare(shared / "cases/compare/ours.csv", shared / "cases/compare/theirs.csv", "--country", "GB")
    found = {cause: (step["affected_calls"], round(step["charge"], 2)) for cause, step in result["steps"].items()}
    assert found == {"only_ours": (35, Decimal("-5.88")), "duration": (3, Decimal("-42.11"))}


def test_two_real_kamailio_logs(shared):
    result = compare(shared / "samples/two_switches/inbox/own.log", shared / "samples/two_switches/inbox/vendor.log")
    assert (result["matched_calls"], result["clock_offset_seconds"]) == (1754, 23)
    assert result["steps"].keys() == {"unanswered", "duration"} and abs(result["steps"]["duration"]["seconds"]) < 5


def test_two_real_asterisk_logs(shared):
    folder = shared / "samples/two_asterisks"
    result = compare(folder / "carrier", folder / "Master.csv")
    # The dialler's numbers are in no row of the PBX's log.
    assert -result["steps"]["only_ours"]["calls"] == len((folder / "carrier/dialler.csv").read_text().splitlines())
