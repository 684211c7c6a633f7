"""A day is built again when anything that it reads has changed, whether or not anybody declared it."""

import copy
from datetime import date
from types import SimpleNamespace

import pytest
from company import Company, days_built, results

from reconciler.build import schedule, shards
from reconciler.build.project import installed_project
from reconciler.settings.file import Settings

DAY = 86400
READS_TERMS = "select *, (select max(hash(terms)) from internal.stg_invoice_terms as terms) as terms_hash from ({}\n)"


def with_a_new_ref():
    """As if someone had added ref('stg_invoice_terms') to a model of the phase `summarise`."""
    project = copy.deepcopy(installed_project(Settings()))
    model = project.nodes["model.reconciler.int_daily_clocks"]
    model.parents.append("model.reconciler.stg_invoice_terms")
    model.sql = READS_TERMS.format(model.sql)
    return project


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    company, seen = Company(tmp_path_factory.mktemp("stale")), SimpleNamespace()
    for name in ("acme", "zenith"):
        vendor = company.vendor(name, rates=())
        for day in (0, 4, 8):
            vendor.ordinary_calls(start=day * DAY, tag=f"d{day}-")
    # A call is transferred at the midnight that ends a cycle, and each cycle is diagnosed by itself.
    vendor, midnight = company.vendor("transfers"), 21 * DAY + 12 * 3600
    vendor.ordinary_calls(start=14 * DAY, count=16 * 6, every=4 * 3600)
    vendor.call("first", midnight - 70, 60)
    vendor.record("first", midnight - 66, 300)
    vendor.record("rest", midnight + 5, 120, callee="+16175550123")
    shared = {"kind": "rate_deck", "vendor": "acme", "files": "decks/*", "deck_update": "amend"}
    company.settings["feeds"]["decks"] = shared

    def deck(rate, effective_from):
        rows = "".join(f"{name},1,{rate},{effective_from}\n" for name in ("acme", "zenith"))
        company.put(f"decks/{effective_from}.csv", f"vendor,prefix,rate,effective_from\n{rows}")

    def run():
        with days_built() as built:
            assert company.run() in (0, 3)
        return {phase: {(day.vendor, day.day.day) for day in days} for phase, days in built.items()}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schedule, "installed_project", lambda _, project=with_a_new_ref(): project)  # noqa: B008
        deck("0.03", "2026-01-01")
        run()
        seen.errors = company.query("select distinct vendor, call_date from fct_vendor_errors order by all")
        deck("0.06", "2026-03-17")
        company.settings["rules"] = [
            {"name": "late", "vendor": "zenith", "from": date(2026, 3, 18), "tag": "a", "value": "b"}
        ]
        seen.for_a_deck_and_a_rule = run()
        company.settings["vendors"]["acme"]["count_tolerance_percent"] = 3
        seen.for_a_term = run()
        seen.step_by_step = results(company.root)
        patch.setattr(shards, "DIAGNOSED_SHARE", 0)  # the smallest slices that diagnosis can have
        assert company.run("--full-refresh") in (0, 3)
    seen.company = company
    return seen


def test_an_amendment_to_a_deck_of_two_vendors_prices_both_again_from_its_date(story):
    errors = story.company.query("select distinct vendor, call_date from fct_vendor_errors order by all")
    assert set(story.errors) - set(errors) == {("acme", date(2026, 3, 18)), ("zenith", date(2026, 3, 18))}
    assert story.for_a_deck_and_a_rule["match"] == {("acme", 18), ("zenith", 18)}


def test_a_new_rule_cleans_only_its_own_vendor_and_days(story):
    assert story.for_a_deck_and_a_rule["clean"] == {("zenith", 18)}


def test_a_new_ref_is_enough_for_a_change_in_that_table_to_rebuild_its_reader(story):
    assert {day for day in story.for_a_term["summarise"] if day[0] == "acme"} == {("acme", day) for day in (10, 14, 18)}
    assert "match" not in story.for_a_term


def test_the_result_is_that_of_a_full_refresh(story):
    assert story.step_by_step == results(story.company.root)


def test_a_transfer_is_seen_across_the_edge_of_a_slice(story):
    held = "select claim_status, doubt_type from fct_vendor_errors where vendor_record_id = 'first'"
    assert story.company.query(held) == [("held", "part_of_a_call")]
