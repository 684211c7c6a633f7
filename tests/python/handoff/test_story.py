"""One company's rules, exports and archive over five builds. Each test looks at a moment of the story."""

import csv
import hashlib
import io
import json
import random
import re
import shutil
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from datetime import date, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pytest
from company import Company, facts

from reconciler.archive import cycles, moving
from reconciler.audit import holds
from reconciler.build import choice
from reconciler.cli import main
from reconciler.outputs.export import handover
from reconciler.sql import read_parquet
from reconciler.workspace import Workspace

APRIL = datetime(2026, 4, 10, 12)
AWKWARD = 'it\'s {{ 1 / 0 }} "x"; -- \\'
RULES = [
    {"name": "outside line", "vendor": "ruled", "side": "own", "field": "callee", "strip_prefix": "9"},
    {"name": "desk", "caller": "2001", "field": "caller", "set": "(212) 555-0100"},
    {"name": "new york", "vendor": "ruled", "caller": "+1212*", "tag": "site", "value": "first"},
    {"name": AWKWARD, "vendor": "ruled", "caller": "+1212*", "tag": "site", "value": AWKWARD},
    {"name": "too early", "order": -1, "vendor": "ruled", "caller": "+1212*", "tag": "early", "value": "yes"},
    {"name": "expired", "until": "2026-01-01", "vendor": "ruled", "tag": "old", "value": "yes"},
]


def random_rules(rng):
    def digits():
        return "".join(rng.choices("123", k=rng.randint(1, 2)))

    for number in range(60):
        field = rng.choice(["caller", "account"])
        scope = rng.choice([{}, {"caller": digits() + "*"}, {"account": digits()}, {"account": digits() + "*"}])
        action = rng.choice(
            [
                {"tag": rng.choice("abc"), "value": str(number)},
                {
                    "tag": "d",
                    "value": str(number),
                    "field": field,
                    "pattern": digits() + rng.choice(["?.", "|3", ".*"]),
                },
                {"field": field, "strip_prefix": digits(), "add_prefix": digits()[0]},
                {"field": field, "pattern": digits() + "(.)", "replace": r"\1" + digits()},
                {"field": field, "pattern": ".?3", "set": digits()},
            ]
        )
        yield {"name": f"r{number}", "feed": "random_call_log", **scope, **action}


def one_by_one(rules, record):
    """The rules as the manual states them."""
    tags, rewrites = {}, []
    for rule in rules:
        seen = record.get(rule.get("field"))
        wanted = [(rule[key].replace("*", ".*"), record[key]) for key in ("caller", "account") if key in rule]
        wanted += [(rule.get("pattern", rule.get("strip_prefix", "") + ".*"), seen or "")]
        if not all(re.fullmatch(pattern, value) for pattern, value in wanted):
            continue
        if "tag" in rule:
            tags[rule["tag"]] = rule["value"]
        elif "replace" in rule:
            record[rule["field"]] = rule["replace"].replace(r"\1", re.fullmatch(rule["pattern"], seen)[1])
        else:
            record[rule["field"]] = rule.get("set") or rule["add_prefix"] + seen.removeprefix(rule["strip_prefix"])
        if "tag" not in rule and (became := record[rule["field"]]) != seen:
            rewrites.append({"rule": rule["name"], "field": rule["field"], "was": seen, "became": became})
    return record["caller"], record["account"], tags, rewrites


def found(root):
    company = Company(root)
    acme, zenith = company.vendor("acme"), company.vendor("zenith", cycle_start_day=15, timezone="America/New_York")
    for vendor in (acme, zenith):
        for day in ["02-27", "03-01", "03-10", "03-20", "03-28", "03-29", "03-30", "03-31", "04-01", "04-08", "04-20"]:
            noon = datetime.fromisoformat(f"2026-{day}T12:00")
            vendor.ordinary_calls(noon, count=5, every=600, tag=f"{day}-", file=f"_{day}")
            vendor.call(f"padded{day}", noon + timedelta(minutes=5), 6, file=f"_{day}")
            vendor.record(f"padded{day}", noon + timedelta(seconds=303), 60, file=f"_{day}")
    acme.invoice("March", "9.00")
    for day in ("03-29", "03-31"):
        acme.call(f"midnight{day}", datetime.fromisoformat(f"2026-{day}T23:59:58"), 30, file=f"_{day}")
    acme.record("midnight03-29", datetime(2026, 3, 30, 0, 0, 2), 30, file="_03-30")

    ruled = company.vendor("ruled")
    ruled.ordinary_calls(APRIL - timedelta(hours=3))
    ruled.call("desk", APRIL, 30, "914155550123", caller="2001", account="=1+1")
    ruled.record("desk", APRIL + timedelta(seconds=3), 30)
    ruled.record("desk", APRIL + timedelta(seconds=3), 30, file="_again")
    for _ in range(2):
        ruled.record("", APRIL + timedelta(hours=1), 6, callee="+447700900123")
    for part in (1, 2):
        ruled.record(f"part{part}", APRIL + timedelta(hours=1 + part), 3600, call_id="long", part=part)
    autumn = company.vendor("autumn")
    autumn.feed("vendor_cdr")["timezone"] = "America/New_York"
    for name, minute in (("first", 50), ("second", 10)):
        autumn.record(name, datetime(2025, 11, 2, 1, minute), 6)

    rng, scrambled = random.Random(7), company.vendor("random")
    company.settings["rules"] = [*RULES, *random_rules(rng)]
    for number in range(300):
        caller, account = ("".join(rng.choices("123", k=rng.randint(1, 4))) for _ in range(2))
        scrambled.call(str(number), APRIL + timedelta(seconds=number), 0, caller=caller, account=account)
    return company, acme


def command(company, name, *words):
    said = io.StringIO()
    with redirect_stderr(said), redirect_stdout(said):
        return main([name, str(company.root), *map(str, words)]), said.getvalue()


def killed(where, name, company, *words, after=0):
    """Runs a command that dies on a call of this function."""
    real, calls = getattr(where, name), iter(range(after))

    def dying(*arguments, **options):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return real(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(where, name, dying)
        status, said = command(company, *words)
    assert status == 1 and "interrupted" in said, said


def succeed(company, *words, statuses=(0,)):
    status, said = command(company, *words)
    assert status in statuses, said


def files_in(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def meanwhile(company, batches):
    """What happens while March is away."""
    succeed(company, "retry", batches["acme/call_log_04-08.csv"])  # shares its raw files with March
    succeed(company, "withdraw", batches["zenith/vendor_cdr_04-20.csv"], "--reason", "wrong")
    succeed(company, "withdraw", batches["ruled/vendor_cdr_again.csv"], "--reason", "a repeat")
    company.write()
    shutil.copy(company.root / "inbox/acme/vendor_cdr_03-10.csv", company.root / "inbox/acme/vendor_cdr_resent.csv")


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    base = tmp_path_factory.mktemp("story")
    company, acme = found(base / "it's a [work]space")
    workspace, out, vault, seen = Workspace(company.root), base / "out", base / "vault", SimpleNamespace()
    seen.company, seen.out = company, out
    assert company.run() == 0
    shutil.copytree(company.root, base / "twin")
    seen.at_first, batches = facts(company.root), dict(company.query("select file, batch_id from fct_load_batches"))
    seen.originals = files_in(workspace.originals)

    killed(handover, "render", company, "export", "--out", out, after=3)
    killed(handover.Exporter, "_enter", company, "export", "--out", out)
    killed(Path, "rename", company, "export", "--out", out)
    seen.shown_early = list(out.glob("export*"))
    killed(handover.Exporter, "_log", company, "export", "--out", out)
    (out / "export_000001").rename(base / "taken")  # a quick consumer
    succeed(company, "export", "--out", out)
    seen.after_it_was_taken = list(out.iterdir())
    (base / "taken").rename(out / "export_000001")

    hold = holds.place(workspace, date(2026, 3, 10), date(2026, 3, 10), [], "a warrant")
    seen.refusals = {"legal hold": command(company, "archive", "2026-03")}
    holds.release(workspace, hold, "served")
    seen.refusals["is not finished"] = command(company, "archive", "2026-04")
    seen.refusals["nothing to archive"] = command(company, "archive", "2026-07")
    seen.refusals["cannot go inside"] = command(company, "archive", "2026-03", "--to", workspace.inbox)
    archive = ("archive", "2026-03", "--to", vault)
    killed(moving, "copy_whole", company, *archive, after=20)
    killed(cycles.Archivist, "_log", company, *archive)
    killed(choice, "build", company, *archive)
    seen.after_kills = facts(company.root)
    killed(moving, "_remove", company, *archive)
    succeed(company, *archive)
    seen.archived, seen.left, seen.vault = facts(company.root), list(files_in(company.root)), files_in(vault)
    seen.verified = command(company, "verify")
    seen.refusals["First bring that back"] = command(company, "retry", batches["acme/call_log_03-10.csv"])
    succeed(company, "export", "--out", base / "again", "--again", 1)
    seen.again = files_in(base / "again")
    vault.rename(base / "offline")

    acme.record("midnight03-31", datetime(2026, 4, 1, 0, 0, 2), 30, file="_04-01b")
    acme.record("late", datetime(2026, 3, 20, 12, 15), 60, file="_late")
    acme.record("03-20-0", datetime(2026, 3, 20, 12, 0, 2), 30, callee="+13055550000", file="_late")
    acme.call("grew", datetime(2026, 4, 20, 14), 0, file="_04-20")
    meanwhile(company, batches)
    seen.refusals["stale"] = command(company, "export", "--out", out)
    seen.late_run = command(company, "run", "--full-refresh")
    seen.late = facts(company.root)
    seen.midnight = company.query(
        "select match_status from fct_call_reconciliation where own_call_id = 'midnight03-31'"
    )
    succeed(company, "export", "--out", out, "--format", "parquet")

    company.settings["rules"].append({"name": "new", "vendor": "acme", "from": "2026-04-08", "tag": "a", "value": "b"})
    company.write()
    seen.failed_restores = [command(company, "restore", "2026-03")]
    killed(moving, "copy_whole", company, "restore", "2026-03", "--from", base / "offline", after=5)
    shutil.copytree(base / "offline", base / "damaged")
    damaged = max((base / "damaged/2026-03/originals").rglob("*.csv"))
    damaged.unlink()
    damaged.write_bytes(b"rot")
    seen.failed_restores.append(command(company, "restore", "2026-03", "--from", base / "damaged"))
    max((base / "offline/2026-03/store/raw").rglob("*.parquet")).unlink()  # its original is read again
    succeed(company, "restore", "2026-03", "--from", base / "offline")
    succeed(company, "export", "--out", out)
    succeed(company, "export", "--out", out)

    seen.twin = twin = SimpleNamespace(root=base / "twin")
    twin.write = lambda: shutil.copytree(workspace.inbox, twin.root / "inbox", dirs_exist_ok=True)
    meanwhile(twin, batches)
    shutil.copy(workspace.settings_file, twin.root)
    succeed(twin, "run", "--full-refresh")
    return seen


def record(story, columns, where):
    return story.company.query(f"select {columns} from fct_call_records where {where} order by row_key")


def rows_of(story, export_id, kind):
    """As text, whichever the format."""
    rows = []
    for file in sorted((story.out / f"export_{export_id:06}").glob(f"{kind}_*")):
        if file.suffix == ".csv":
            rows += csv.DictReader(io.StringIO(file.read_text()))
        else:
            texts = duckdb.sql(f"select columns(*)::varchar from {read_parquet([file])}")
            rows += texts.to_arrow_table().to_pylist()
    return rows


def manifest_of(story, export_id):
    return json.loads((story.out / f"export_{export_id:06}/manifest.json").read_text())


def test_later_rules_see_earlier_results_and_the_record_shows_what_it_said(story):
    [(caller, callee, *texts)] = record(story, "caller, callee, tags, rules, rewrites", "call_id = 'desk'")
    assert (caller, callee) == ("+12125550100", "+14155550123")
    assert list(map(json.loads, texts)) == [
        {"site": AWKWARD},
        ["outside line", "desk", "new york", AWKWARD],
        [
            {"rule": "outside line", "field": "callee", "was": "914155550123", "became": "14155550123"},
            {"rule": "desk", "field": "caller", "was": "2001", "became": "(212) 555-0100"},
        ],
    ]
    paired = story.company.query("select vendor_record_id from fct_call_reconciliation where own_call_id = 'desk'")
    assert paired == [("desk",)]


def test_random_rules_do_what_they_would_one_by_one(story):
    rules = [rule for rule in story.company.settings["rules"] if "feed" in rule]
    expected = [one_by_one(rules, dict(row)) for row in story.company.files["random/call_log.csv"]]
    got = record(story, "caller, account, coalesce(tags, '{}'), coalesce(rewrites, '[]')", "vendor = 'random'")
    assert [(caller, account, *map(json.loads, texts)) for caller, account, *texts in got] == expected


def test_records_are_clean_and_have_their_built_in_tags(story):
    assert record(story, "billed_seconds, charge::text", "call_id = 'long'") == [(7200, "7.20000000")]
    assert record(story, "strftime(answered_at, '%H:%M')", "vendor = 'autumn'") == [("05:50",), ("06:10",)]
    tags = "feed, dialling_code, country, destination, jurisdiction, file, line"
    assert record(story, tags, "record_id = 'desk'") == [
        ("ruled_vendor_cdr", 1, "US", "United States", "interstate", "ruled/vendor_cdr.csv", 5)
    ]
    assert record(story, "number_type, jurisdiction", "dialling_code = 44") == [("mobile", "international")] * 2
    [(own, theirs)] = story.company.query("select count(own_line), count(vendor_line) from fct_call_reconciliation")
    assert Counter(record(story, "side", "true")) == {("own",): own, ("vendor",): theirs}


def test_an_interrupted_export_appears_whole_and_once(story):
    assert story.shown_early == story.after_it_was_taken == []
    assert len(rows_of(story, 1, "records")) == len(story.at_first["fct_call_records"])
    assert sorted(folder.name for folder in story.out.iterdir()) == [f"export_00000{n}" for n in (1, 2, 3)]


def test_manifests_count_and_hash_the_files_and_list_each_batch_once(story):
    listed = []
    for export_id in (1, 2, 3):
        manifest = manifest_of(story, export_id)
        listed += [batch["batch_id"] for batch in manifest["batches"]]
        assert manifest["records"] == len(rows_of(story, export_id, "records"))
        assert manifest["records"] + manifest["retractions"] == sum(file["rows"] for file in manifest["files"])
        for file in manifest["files"]:
            content = (story.out / f"export_{export_id:06}" / file["name"]).read_bytes()
            assert hashlib.sha256(content).hexdigest() == file["sha256"]
    counting = "select batch_id from fct_load_batches where status = 'loaded' and kind in ('call_log', 'vendor_cdr')"
    assert len(listed) == len(set(listed)) and {number for (number,) in story.company.query(counting)} <= set(listed)
    steps = story.company.query("select batch_id from fct_batch_steps where step = 'exported'")
    assert [number for (number,) in sorted(steps)] == sorted(listed[: -len(manifest["batches"])])


def test_a_grown_or_reread_log_hands_over_only_news_and_a_withdrawn_one_is_retracted(story):
    assert {row["call_id"] or row["record_id"] for row in rows_of(story, 2, "records")} == {"grew", "midnight03-31"}
    retracted = Counter(
        (row["file"], row["reason"], row["retracts_export_id"]) for row in rows_of(story, 2, "retractions")
    )
    assert retracted == {("zenith/vendor_cdr_04-20.csv", "withdrawn", "1"): 6}


def test_the_consumer_ends_up_with_the_clean_records(story):
    held = {}
    for export_id in (1, 2, 3):
        for row in rows_of(story, export_id, "retractions"):
            del held[row["record_uid"]]
        for row in rows_of(story, export_id, "records"):
            assert row["record_uid"] not in held
            held[row["record_uid"]] = tuple(
                row[key] or None for key in ("vendor", "call_id", "record_id", "callee", "tags")
            )
    assert Counter(held.values()) == Counter(record(story, "vendor, call_id, record_id, callee, tags", "true"))


def test_csv_text_stays_text_and_a_lost_export_is_written_again(story):
    [desk] = [row for row in rows_of(story, 1, "records") if row["call_id"] == "desk"]
    assert (desk["account"], desk["caller"]) == ("'=1+1", "+12125550100")
    assert story.again == {name: content for name, content in files_in(story.out).items() if "000001" in name}


def test_what_cannot_be_done_is_refused_with_its_cause(story):
    for cause, (status, said) in story.refusals.items():
        assert status == 2 and cause in said
    assert [(status, "Nothing was restored" in said) for status, said in story.failed_restores] == [(1, True)] * 2


def test_archiving_moves_the_bulk_and_keeps_every_total(story):
    assert story.after_kills == story.at_first
    changed = {mart for mart, rows in story.at_first.items() if story.archived[mart] != rows}
    assert changed == {"fct_call_reconciliation", "fct_call_records"}
    staying = ("inbox", "store/frozen", "store/built/int_call_errors", "store/built/int_daily_errors")
    gone = [name for name in story.left if "03-10" in name and not name.startswith(staying)]
    assert gone == [] and story.verified[0] == 0
    for kind in ("originals/", "store/raw/", "stg_own_calls", "int_calls_priced", "store/exports/"):
        assert any(kind in name and "03-10" in name for name in story.vault)


def test_while_archived_a_late_file_waits_and_the_edge_still_pairs(story):
    status, said = story.late_run
    assert status == 3 and re.search(r"reconciler restore .+ 2026-03", said) and "keeps its old results" not in said
    statuses = {row[4]: row[8] for row in story.late["fct_load_batches"]}
    assert (statuses["acme/vendor_cdr_late.csv"], statuses["acme/vendor_cdr_resent.csv"]) == ("failed", "duplicate")
    assert len(story.late["fct_load_batches"]) == len(story.at_first["fct_load_batches"]) + 4
    assert story.midnight == [("matched",)]

    def march(marts):
        return [row for row in marts["fct_vendor_days"] if date(2026, 3, 1) <= row[1] <= date(2026, 3, 30)]

    assert march(story.late) == march(story.at_first) != []


def test_after_restoring_all_is_as_if_never_archived_and_built_afresh(story):
    assert facts(story.company.root) == facts(story.twin.root)
    kept = files_in(story.company.root / "originals")
    [grown] = story.originals.keys() - kept.keys()
    assert "04-20" in grown and any(content.startswith(story.originals[grown]) for content in kept.values())
    assert story.originals.items() - {(grown, story.originals[grown])} <= kept.items()
    assert record(story, "record_id", "file = 'acme/vendor_cdr_late.csv'") == [("late",)]
    assert command(story.company, "verify")[0] == 0
