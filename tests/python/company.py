"""A workspace written call by call, and run through the real command."""

import csv
import io
from collections import defaultdict
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import pytest
import yaml

from reconciler.build.days import VendorDay
from reconciler.build.session import Session
from reconciler.cli import main

TERMS = {"increments": "6/6", "decimals": 6, "rounding": "up"}
CONFIRMED = {"prices": "2099-12-31", "logs": "2099-12-31"}
NOON = datetime(2026, 3, 10, 12)
CALLER = "+12125550100"
# These depend on the order in which files arrived, by design.
ARRIVAL = "(.*batch_id|.*_key|original|position|decided_at|step.*)"
ABOUT_ARRIVAL = ("fct_builds", "fct_batch_steps", "fct_load_batches", "fct_duplicate_records")


def query(folder, sql, *parameters):
    with duckdb.connect(Path(folder) / "marts.duckdb", read_only=True) as marts:
        return marts.execute(sql, parameters).fetchall()


def facts(folder):
    """Every mart's rows, except the times at which things were loaded and built."""
    return _rows(folder, "*", ("fct_batch_steps", "fct_builds"))


def results(folder):
    """The same, less what shows the order in which files came."""
    return _rows(folder, f"columns(lambda name: name not similar to '{ARRIVAL}')", ABOUT_ARRIVAL)


def _rows(folder, columns, left_out):
    with duckdb.connect(Path(folder) / "marts.duckdb", read_only=True) as marts:
        names = [name for (name,) in marts.execute("show tables").fetchall() if name not in left_out]
        return {name: marts.execute(f"select {columns} from {name} order by all").fetchall() for name in names}


@contextmanager
def days_built():
    """By phase, the vendor-days that are built meanwhile in this process."""
    days, real = defaultdict(set), Session.open

    def noting(session, shard):
        days[shard.phase] |= set(map(VendorDay.of, shard.days))
        real(session, shard)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Session, "open", noting)
        yield days


class Company:
    """A run takes seconds, so tests share one: each case gets a vendor, with its own four feeds."""

    def __init__(self, root):
        self.root = Path(root)
        self.settings = {"country": "US", "confirmed": dict(CONFIRMED), "vendors": {}, "feeds": {}}
        self.files = defaultdict(list)
        (self.root / "inbox").mkdir(parents=True)

    def vendor(self, name, rates=({"prefix": 1, "rate": "0.06"},), **terms):
        """A term given as None is left unstated."""
        self.settings["vendors"][name] = {key: value for key, value in (TERMS | terms).items() if value is not None}
        for kind in ("call_log", "vendor_cdr", "rate_deck", "invoice"):
            self.settings["feeds"][f"{name}_{kind}"] = {"kind": kind, "vendor": name, "files": f"{name}/{kind}*"}
        vendor = Vendor(self, name)
        for rate in rates:
            vendor.add("rate_deck", **rate)
        return vendor

    def write(self):
        (self.root / "reconciler.yml").write_text(yaml.safe_dump(self.settings, sort_keys=False))
        for name, rows in self.files.items():
            text = io.StringIO()
            writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
            self.put(name, text.getvalue())

    def put(self, name, text):
        path = self.root / "inbox" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists() or path.read_text() != text:
            path.write_text(text)

    def run(self, *options):
        self.write()
        return main(["run", str(self.root), *options])

    def query(self, sql, *parameters):
        return query(self.root, sql, *parameters)


class Vendor:
    """Times are datetimes, or seconds from NOON."""

    def __init__(self, company, name):
        self.company, self.name = company, name

    def feed(self, kind):
        return self.company.settings["feeds"][f"{self.name}_{kind}"]

    def add(self, kind, file="", **row):
        self.company.files[f"{self.name}/{kind}{file}.csv"].append(row)

    def call(self, call_id, at, seconds, callee="+14155550123", **more):
        status = "answered" if seconds else "no_answer"
        row = {"call_id": call_id, "caller": CALLER, "callee": callee, "initiated_at": _time(at)}
        self.add("call_log", **row | {"duration_seconds": seconds, "status": status} | more)

    def record(self, record_id, at, seconds, charge=None, callee="+14155550123", **more):
        """Charged at 0.06 a minute unless `charge` says otherwise."""
        row = {"record_id": record_id, "caller": CALLER, "callee": callee, "connected_at": _time(at)}
        charge = f"{seconds / 1000:.3f}" if charge is None else charge
        self.add("vendor_cdr", **row | {"billed_seconds": seconds, "charge": charge} | more)

    def ordinary_calls(self, start=-3600, count=3, every=3600, skew=0, tag="o", **more):
        """Honestly billed calls, which give the logs their coverage and show the vendor's clock."""
        for n in range(count):
            at, callee, seconds = _time(start) + timedelta(seconds=n * every), f"+1305555{n:04}", 30 + 6 * (n % 50)
            self.call(f"{tag}{n}", at, seconds, callee, **more)
            self.record(f"{tag}{n}", at + timedelta(seconds=skew + 2 + n * 3 % 7), seconds, None, callee, **more)

    def invoice(self, invoice_id, amount, start="2026-03-01", end="2026-03-31", line_type="usage", **more):
        row = {"invoice_id": invoice_id, "issued_on": "2026-04-05", "period_start": start, "period_end": end}
        self.add("invoice", **row | {"line_type": line_type, "amount": amount} | more)


def _time(at):
    return at if isinstance(at, datetime) else NOON + timedelta(seconds=at)


def small_company(root):
    """Two vendors' honest calls around a midnight, redials across it, and one padded call."""
    company = Company(root)
    for name, count in (("acme", 120), ("zenith", 20)):
        vendor = company.vendor(name)
        vendor.ordinary_calls(start=8 * 3600, count=count, every=5 * 3600 // count, skew=40)
        for n in range(8):
            vendor.call(f"redial{n}", 12 * 3600 - 100 + 25 * n, 3)
            vendor.record(f"redial{n}", 12 * 3600 - 50 + 25 * n, 18 if n == 3 else 6)
        vendor.record("redial0_again", 12 * 3600 - 50, 6)
        vendor.invoice("March", "99.00")
    return company
