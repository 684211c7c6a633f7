"""Writes the situations as a workspace, and sets its marts against the truth."""

import csv
import json

import duckdb

from situations.world import SITUATIONS, Case, rounded

MOST_QUESTIONS = 3


def generate(out, seed, names):
    settings, truth = {"country": "US", "vendors": {}, "feeds": {}}, []
    for name in names:
        plain, function = SITUATIONS[name]
        kinds = {name: plain, f"{name}_confirmed": "confirmed"} if plain == "planted" else {name: plain}
        for vendor, kind in kinds.items():
            function(case := Case(vendor, seed, out))
            if kind == "confirmed":
                case.terms["confirmed"] = dict.fromkeys(case.confirms, "2099-12-31")
            settings["vendors"] |= case.vendors
            settings["feeds"] |= case.feeds
            truth.append([vendor, kind, rounded(case.spend, 4), rounded(case.overcharged, 4), function.__doc__])
    (out / "reconciler.yml").write_text(json.dumps(settings, indent=1) + "\n")  # JSON is YAML
    with (out / "truth.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([["vendor", "kind", "spend", "overcharged", "situation"], *truth])


def holds(kind, spend, true, claimable, held, questions, is_named):
    if questions > MOST_QUESTIONS:
        return False
    if kind == "honest":
        return claimable == 0 and held <= 0.005 * spend
    if kind == "doubtful":
        return claimable == 0 and (is_named or held + true == 0)
    if kind == "noise":
        return claimable <= 0.0015 * spend
    found = claimable >= 0.97 * true if kind == "confirmed" else claimable + held >= 0.9 * true
    return found and claimable <= true + 0.0075 * spend


def score(out):
    """Prints each vendor's totals beside the truth, and returns the names of those that fall short."""
    with duckdb.connect(str(out / "marts.duckdb"), read_only=True) as marts:
        rows = marts.execute(
            """
            with errors as (
                select
                    vendor, sum(amount) filter (claim_status = 'claimable') as claimable,
                    sum(amount) filter (claim_status = 'held') as held,
                    count(distinct doubt_id) filter (claim_status = 'held') as questions,
                    string_agg(distinct error_type, ' ') filter (claim_status = 'claimable') as types
                from fct_vendor_errors group by all
            )
            select
                truth.vendor, kind, spend::double, overcharged::double, coalesce(claimable, 0)::double,
                coalesce(held, 0)::double, coalesce(questions, 0),
                truth.vendor in (select subject from fct_attention where subject is not null),
                coalesce(types, '')
            from read_csv(?) as truth left join errors on truth.vendor = errors.vendor
            order by kind, truth.vendor""",
            [str(out / "truth.csv")],
        ).fetchall()
    titles = ["spend", "true", "claimable", "held", "questions"]
    print(f"{'':5}{'vendor':42}{'kind':10}" + "".join(f"{title:>10}" for title in titles))
    short = []
    for vendor, kind, *figures, is_named, types in rows:
        if not holds(kind, *figures, is_named):
            short.append(vendor)
        print(f"{'FAIL' * (vendor in short):5}{vendor:42}{kind:10}" + "".join(f"{x:10.2f}" for x in figures), types)
    if planted := [(min(claimable, true), true) for _, kind, _, true, claimable, *_ in rows if kind == "planted"]:
        found, true = map(sum, zip(*planted, strict=True))
        print(f"{found / true:.0%} of the planted money is claimable with nothing confirmed")
    print(f"{len(rows) - len(short)} of {len(rows)} hold")
    return short
