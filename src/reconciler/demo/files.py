"""The world as a workspace: the files that were delivered, and the reconciler.yml that reads them."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

import yaml

from reconciler.demo.calendar import DISPUTE_DAYS
from reconciler.demo.layouts import Layout, Row
from reconciler.demo.parties import Call, HeldNumber, Invoice, Record, Switch, Vendor
from reconciler.demo.pricing import Deck
from reconciler.demo.world import World

PREAMBLE = "# A simulated phone company, made by `reconciler demo`. Its vendors, calls and mistakes are all invented.\n"


@dataclass
class _Delivery:
    feeds: dict[str, dict[str, object]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)

    def add(self, feed: str, stem: str, layout: Layout, files: Mapping[str, list[Row]], **keys: object) -> None:
        """A feed, with a file named `stem` and a label for each of `files`. Columns that nobody fills are left out."""
        rows = [row for rows in files.values() for row in rows]
        if not rows:
            return
        filled = {name for row in rows for name, value in row.items() if value is not None}
        fields = [name for name in dict.fromkeys(name for row in rows for name in row) if name in filled]
        self.feeds[feed] = keys | {"files": f"{stem}*{layout.suffix}"} | layout.settings(fields)
        for label, rows in files.items():
            self.files[f"inbox/{stem}{label}{layout.suffix}"] = layout.write(fields, rows)


def render(world: World) -> dict[str, bytes]:
    """Each file's content, by its path in the workspace."""
    delivery = _Delivery()
    for name, switch in world.switches.items():
        logs = _call_logs(switch, world.calls)
        delivery.add(name, f"{name}/calls_", switch.layout, logs, kind="call_log", every=f"{switch.hours_per_file}h")
    for name, vendor in world.vendors.items():
        cdrs = _cdrs(vendor, world.records)
        decks = {str(deck.effective_from): _deck(deck) for deck in vendor.decks}
        invoices = {invoice.invoice_id: _invoice(invoice) for invoice in world.invoices if invoice.vendor is vendor}
        delivery.add(f"{name}_cdrs", f"{name}/cdr_", vendor.layout, cdrs, kind="vendor_cdr", vendor=name)
        delivery.add(f"{name}_rates", f"{name}/rates_", Layout(), decks, kind="rate_deck", vendor=name)
        delivery.add(f"{name}_invoices", f"{name}/invoice_", Layout(), invoices, kind="invoice", vendor=name)
    inventory = {"": [_held_number(held) for held in world.inventory]}
    delivery.add("inventory", "inventory/numbers", Layout(), inventory, kind="inventory")

    settings = {
        "country": "US",
        "confirmed": dict.fromkeys(("prices", "logs"), str(world.calendar.end_of_month(0))),
        "vendors": {name: _terms(vendor) for name, vendor in world.vendors.items()},
        "feeds": delivery.feeds | world.extra_feeds,
    }
    text = PREAMBLE + yaml.safe_dump(settings, sort_keys=False)
    return {"reconciler.yml": text.encode()} | delivery.files | world.extra_files


def _terms(vendor: Vendor) -> dict[str, object]:
    return {
        "currency": vendor.currency,
        "timezone": vendor.timezone,
        "cycle_start_day": 1,
        "increments": "{}/{}".format(*vendor.increments),
        "decimals": vendor.decimals,
        "rounding": vendor.rounding,
        "dispute_days": DISPUTE_DAYS,
    } | vendor.terms


def _call_logs(switch: Switch, calls: list[Call]) -> dict[str, list[Row]]:
    files: dict[str, list[Row]] = defaultdict(list)
    for call in calls:
        if call.account.switch is switch and call.is_logged:
            row = {
                "call_id": call.call_id,
                "initiated_at": call.initiated_at,
                "caller": call.caller,
                "callee": call.callee,
                "lrn": call.lrn,
                "duration_seconds": call.talk_s,
                "status": call.status,
                "direction": call.direction,
                "vendor": call.vendor.name,
                "account": call.account.name,
            }
            files[f"{switch.file_start(call.initiated_at):%Y%m%d_%H}"].append(row | call.extra)
    return files


def _cdrs(vendor: Vendor, records: list[Record]) -> dict[str, list[Row]]:
    days: dict[date, list[Row]] = defaultdict(list)
    for record in records:
        if record.vendor is vendor:
            row = {
                "record_id": record.record_id,
                "connected_at": record.connected_at,
                "caller": record.caller or "Anonymous",
                "callee": record.callee,
                "lrn": record.lrn,
                "direction": record.call.direction,
                "billed_seconds": record.billed_seconds,
                "charge": record.charge,
            }
            days[vendor.day_of(record.connected_at)].append(row | record.extra)
    return (
        {f"{day:%Y%m%d}": rows for day, rows in days.items()}
        | {f"{day:%Y%m%d}_resent": days[day] for day in vendor.resent_days}
        | {f"{day:%Y%m%d}_evening": days[day][len(days[day]) * 3 // 4 :] for day in vendor.overlapping_days}
    )


def _deck(deck: Deck) -> list[Row]:
    by_jurisdiction = any(rate.intrastate_rate is not None for rate in deck.rates.values())
    rows: list[Row] = []
    for prefix, rate in sorted(deck.rates.items()):
        prices = {"rate": rate.rate}
        if by_jurisdiction:
            prices = {f"{kind}_rate": rate.per_minute(kind) for kind in ("interstate", "intrastate", "indeterminate")}
        rows.append(
            {
                "prefix": prefix,
                "destination": rate.destination,
                **prices,
                "connect_fee": rate.connect_fee,
                "effective_from": deck.effective_from,
                **rate.extra,
            }
        )
    return rows


def _invoice(invoice: Invoice) -> list[Row]:
    return [
        {
            "invoice_id": invoice.invoice_id,
            "issued_on": invoice.issued_on,
            "period_start": invoice.period_start,
            "period_end": invoice.period_end,
            "line_type": line.line_type,
            "description": line.description,
            "number": line.number,
            "amount": line.amount,
            **line.extra,
        }
        for line in invoice.lines
    ]


def _held_number(held: HeldNumber) -> Row:
    return {
        "number": held.number,
        "vendor": held.vendor.name,
        "account": held.account.name if held.account else None,
        "held_from": held.held_from,
        "held_until": held.held_until,
        "monthly_rent": held.monthly_rent,
    }
