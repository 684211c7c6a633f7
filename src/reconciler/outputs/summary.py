"""The closing summary of a run, read from the published marts."""

import shlex
from datetime import date
from typing import Any

import duckdb

from reconciler.outputs.cents import round_to_cents
from reconciler.outputs.marts import Record, all_rows
from reconciler.text import counted, money, print_table, printable
from reconciler.workspace import Workspace

STEPS_SHOWN = 5
# The money columns, by their headings. Those about disputes are shown only once they have money.
ALWAYS = {"billed": "In CDRs", "invoiced": "Invoiced", "accrued": "Accrual", "to_claim": "To claim", "held": "Held"}
OF_DISPUTES = {"claimed": "Claimed", "denied": "Denied", "recovered": "Recovered", "overdue": "Overdue"}

VENDORS = """
    create or replace temp table vendors as
    with claims as (
        select
            vendor,
            currency,
            sum(amount) filter (where claim_status = 'claimable') as claimable,
            sum(amount) filter (where claim_status = 'held') as held
        from fct_findings
        group by all
    ),
    calls as (
        select
            vendor, currency, sum(vendor_records) as records, sum(pairs) as pairs,
            sum(billed_amount) as billed,
            sum(expected_amount - coalesce(unbilled_amount, 0) + unrated_amount) filter (vendor_records > 0) as expected
        from fct_vendor_days
        where vendor is not null
        group by all
    ),
    invoices as (
        select vendor, currency, sum(invoiced_amount) as invoiced, sum(unchecked_amount) as unchecked
        from fct_invoice_reconciliation
        group by all
    ),
    accruals as (select vendor, currency, sum(accrued_amount) as accrued from fct_accruals group by all),
    recoveries as (
        select
            vendor, currency,
            -- Each invoice's claim is rounded to the cent, as in its letter and in the report.
            sum(coalesce(nullif(round(unclaimed_amount, 2), 0), unclaimed_amount)) as to_claim,
            sum(claimed_amount) as claimed, sum(refused_amount) as denied, sum(recovered_amount) as recovered,
            sum(overdue_amount) as overdue
        from fct_recoveries
        group by all
    )
    select
        vendor, records, pairs, billed, expected, invoiced, unchecked,
        coalesce(columns('^(claimable|held|accrued|to_claim|claimed|denied|recovered|overdue)$'), 0), currency
    from calls
    full join claims using (vendor, currency) full join invoices using (vendor, currency)
    full join accruals using (vendor, currency) full join recoveries using (vendor, currency)
    order by vendor, currency
"""
_IN_CENTS = "invoiced, accrued, unsent as to_claim, held, claimed, denied, recovered"
VENDOR_CENTS = f"""
    select vendor, currency, sum(columns(* exclude (vendor, currency)))
    from (select vendor, currency, {_IN_CENTS} from own_cents) group by vendor, currency
"""
# One row, unless a currency has no stated rate.
TOTALS = f"""
    with parts as (
        select
            records, pairs, round(columns('^(billed|overdue)$')::decimal(24, 2) * coalesce(rate, 1), 2),
            coalesce(company_currency, currency) as total_currency,
            format('1 {{}} = {{:g}} {{}}', nullif(currency, company_currency), rate::double, company_currency)
                as converted_at
        from vendors left join dim_currencies using (currency)
        union all by name
        select currency as total_currency, {_IN_CENTS} from overview
    )
    select
        sum(columns(* exclude (total_currency, converted_at))), total_currency as currency,
        string_agg(distinct converted_at, ', ' order by converted_at) as converted_at
    from parts group by total_currency order by currency
"""
FILES = """
    select count(*) as files, coalesce(sum(columns('^records_')), 0)
    from fct_load_batches
"""
# Held money has a deadline too: it must be proved or released by then.
DEADLINES = """
    select dispute_by, vendor, invoice_id, unclaimed_amount, held_amount, currency
    from fct_recoveries
    where dispute_by is not null and unclaimed_amount + held_amount >= greatest(dispute_minimum, 0.005)
    order by dispute_by, unclaimed_amount desc, vendor, invoice_id, currency
"""
ATTENTION = "select topic, subject, problem, advice, needs_a_person from fct_attention order by position"
UNSURE_ACCRUALS = """
    select vendor, warning from fct_accruals where warning is not null order by billing_cycle desc, vendor limit 2
"""
ADJUSTED = "select count(distinct (vendor, billing_cycle)) from fct_cycle_adjustments where not is_frozen"


def needs_a_person(marts: duckdb.DuckDBPyConnection) -> bool:
    return bool(marts.sql("select 1 from fct_attention where needs_a_person limit 1").fetchall())


def summary_of(marts: duckdb.DuckDBPyConnection) -> dict[str, Any]:
    """For a program."""
    round_to_cents(marts, date.today())
    marts.execute(VENDORS)
    queries = {"vendors": "from vendors", "totals": TOTALS, "attention": ATTENTION}
    return {"loaded": all_rows(marts, FILES)[0]} | {name: all_rows(marts, query) for name, query in queries.items()}


def print_summary(marts: duckdb.DuckDBPyConnection, workspace: Workspace) -> None:
    summary = summary_of(marts)
    if (loaded := summary["loaded"])["files"]:
        print(
            "\nFiles: {files:,}. Records: {records_read:,} read = {records_loaded:,} loaded + "
            "{records_duplicate:,} duplicate + {records_rejected:,} rejected.".format(**loaded)
        )
    else:
        print(f"\nNo files are loaded yet. Describe their feeds in reconciler.yml and put them in {workspace.inbox}")
    _print_money(marts, summary["vendors"], summary["totals"])
    _print_dates(marts)
    _print_next_steps(summary["attention"], workspace)


def _print_money(marts: duckdb.DuckDBPyConnection, vendors: list[Record], totals: list[Record]) -> None:
    cents = {(row["vendor"], row["currency"]): row for row in all_rows(marts, VENDOR_CENTS)}
    for row in vendors:  # an amount of less than a cent stays as it is, and is not shown as nothing
        row |= {name: value for name, value in cents.get((row["vendor"], row["currency"]), {}).items() if value}
    columns = ALWAYS | {name: title for name, title in OF_DISPUTES.items() if any(row[name] for row in vendors)}

    def cells(name: str, row: Record) -> list[str]:
        matched = f"{row['pairs'] / row['records']:.1%}" if row["records"] else "-"
        return [name, f"{row['records'] or 0:,}", matched, *(money(row[each]) for each in columns), row["currency"]]

    if vendors:
        table = [["Vendor", "CDRs", "Matched", *columns.values(), ""], *(cells(row["vendor"], row) for row in vendors)]
        print_table(table + [cells("Total", row) for row in totals if len(vendors) > len(totals)])
    for row in totals:
        if row["converted_at"] and len(vendors) > len(totals):
            print(f"The total is converted at {row['converted_at']}.")
    for vendor, warning in marts.sql(UNSURE_ACCRUALS).fetchall():
        print(printable(f"Warning about the accrual of {vendor}: {warning}"))
    if len(totals) > 1:
        print("For a total in one currency, state `currency` and `exchange_rates` in reconciler.yml.")


def _print_dates(marts: duckdb.DuckDBPyConnection) -> None:
    lines = deadline_lines(marts, date.today())
    if adjusted := marts.sql(ADJUSTED).fetchall()[0][0]:
        lines.append(f"Later files changed {counted(adjusted, 'closed cycle')}. See fct_cycle_adjustments.")
    if lines:
        print("", *map(printable, lines), sep="\n")


def deadline_lines(marts: duckdb.DuckDBPyConnection, today: date) -> list[str]:
    """Only the warning depends on today."""
    deadlines = [
        (by, f"{by}, {vendor} {invoice}: {money(unclaimed)} {currency} to claim, {money(held)} held.")
        for by, vendor, invoice, unclaimed, held, currency in marts.sql(DEADLINES).fetchall()
    ]
    lines = [f"Nearest dispute deadline: {words}" for _, words in deadlines[:1]]
    if passed := sum(by < today for by, _ in deadlines):
        upcoming = "".join(f" The next is {words}" for _, words in deadlines[passed : passed + 1])
        lines.append(f"Warning: the deadline has passed for {counted(passed, 'invoice')}.{upcoming}")
    return lines


def _print_next_steps(items: list[Record], workspace: Workspace) -> None:
    """fct_attention puts first what needs a person, and then the most money."""
    if items:
        order = "files first and then the largest" if items[0]["needs_a_person"] else "largest first"
        print(f"\nNeeds attention, {order}:")
    for number, item in enumerate(items[:STEPS_SHOWN], 1):
        advice = item["advice"].replace(" DIR ", f" {shlex.quote(str(workspace.root))} ")
        print(f"{number}. {printable(item['problem'])}\n   {printable(advice)}")
    if rest := items[STEPS_SHOWN:]:
        print(f"For {counted(len(rest), 'more item')}, see the report or fct_attention.")
