"""A company's inputs as they come over time, first wrong and then corrected. Calls cost 0.06 a minute at first."""

import sqlite3
from contextlib import closing
from functools import partial
from itertools import accumulate

from company import Company

HOUR, DAY = 3600, 86400
DAYS = (0, 1, 2, 9, 19, 20, 21, 22, 23, 30)  # from noon on 10 March, so across the end of its cycle
UK = "+442079460000"
# In each table, a cell is made wrong and then right again.
MISTAKES = [
    ("call_log", "duration_seconds", "call_id = 'o3-1'", 1, 156),
    ("vendor_cdr", "charge", "record_id = 'uk2'", "0.5", "0.06"),
    ("rate_deck", "effective_from", "rate = '0.05'", "2026-03-10", "2026-03-12"),
    ("invoice", "invoice_id", "amount = '9.00'", "Mrach", "March"),
]
DELETED = {"vendor_cdr": "record_id = 'phantom2'", "invoice": "amount = '1.00'"}


def _a_day(vendor, day, at_hang_up=False):
    """Honest calls, and a padded call, a phantom, a wrong rate and a call whose CDR is on the next day."""
    noon, file = day * DAY, f"_{day:02}"
    calls = [(f"o{n}-", 300 * n - 3000, 30 + 42 * n, 0, None, f"+1305555{n:04}") for n in range(8)]
    calls += [("padded", 600, 30, 96, None, "+14155550123"), ("higher", 1200, 30, 0, "0.09", "+14155550124")]
    calls += [("uk", 1500, 60, 0, "0.06", UK), ("late", 12 * HOUR - 2, 30, 0, None, "+14155550125")]
    for name, at, seconds, padding, charge, callee in calls:
        vendor.call(f"{name}{day}", noon + at, seconds, callee, file=file)
        stamp = noon + at + 4 + seconds * at_hang_up
        vendor.record(f"{name}{day}", stamp, seconds + padding, charge, callee, file=file + "_night" * (name == "late"))
    vendor.record(f"phantom{day}", noon + 900, 60, callee="+16175550111", file=file)


def _deck(vendor, file, /, *rows, **more):
    for prefix, rate, since in rows:
        vendor.add("rate_deck", file, prefix=prefix, rate=rate, effective_from=f"2026-{since}", **more)


class Inputs:
    """`stories` are lists of changes. The changes of one story come in order, and the stories interleave freely."""

    def __init__(self, root, luck):
        self.company, self.luck, self.stories = Company(root), luck, []
        self.company.settings["confirmed"] = {"prices": "2026-04-30", "logs": "2026-04-30"}
        for add in (self._whole_decks, self._long_calls, self._shared_deck, self._tables):
            add()
        files, self.company.files = self.company.files, {}
        self.stories += [[partial(self.company.files.update, {name: rows})] for name, rows in files.items()]
        self.company.write()

    def deliver(self, share):
        """That share of the changes that are left."""
        for _ in range(round(share * sum(map(len, self.stories)))):
            self.luck.choice([story for story in self.stories if story]).pop(0)()
        self.company.write()

    def _vendor(self, name, days, **how):
        vendor = self.company.vendor(name, rates=())
        for day in days:
            _a_day(vendor, day, **how)
        vendor.invoice("March", "9.00", file="_march")
        vendor.invoice("April", "1.00", "2026-04-01", "2026-04-30", file="_april")
        return vendor

    def _first_wrong(self, name, **wrong):
        """The file comes with these cells in its last row, and then again as it should be."""
        *rows, last = self.company.files.pop(name)
        self.stories.append([partial(self.company.files.update, {name: [*rows, row]}) for row in (last | wrong, last)])

    def _never_rotated(self, stem):
        days = [self.company.files.pop(name) for name in sorted(self.company.files) if name.startswith(stem)]
        self.stories.append([partial(self.company.files.update, {f"{stem}.csv": rows}) for rows in accumulate(days)])

    def _whole_decks(self):
        vendor = self._vendor("whole", DAYS)
        vendor.feed("rate_deck")["deck_update"] = "replace"
        _deck(vendor, "_02", (1, "0.06", "02-01"), (44, "0.06", "02-01"), (44, "0.01", "04-01"))
        _deck(vendor, "_03", (1, "0.06", "03-11"), (44, "0.05", "03-11"))
        _deck(vendor, "_04", (1, "0.06", "04-02"), (44, "0.04", "04-02"))
        for version, charge in enumerate(self.luck.sample(["0.03", "0.05", "0.08"], 3), 1):
            vendor.record("again", 1804, 30, charge, "+14155550126", file=f"_extra_v{version}")
            vendor.invoice("Fees", charge, line_type="surcharge", file=f"_fees_v{version}")
        vendor.call("again", 1800, 30, "+14155550126", file="_00")
        self._first_wrong("whole/vendor_cdr_01.csv", billed_seconds=600, charge="0.6")

    def _long_calls(self):
        """One vendor stamps its CDRs at hang-up. The other cuts a call at each midnight."""
        stamps, cuts = self._vendor("stamps", DAYS[:3] + DAYS[4:8], at_hang_up=True), self._vendor("cuts", DAYS[:3])
        for hours in (6, self.luck.randint(13, 30)):
            day, callee = self.luck.choice((0, 19, 20)), f"+1312555{hours:04}"
            began, last_day = day * DAY + 11 * HOUR, day + (23 + hours) // 24
            stamps.call(f"long{hours}", began, hours * HOUR, callee, file=f"_{day:02}")
            stamps.record(f"long{hours}", began + 4 + hours * HOUR, hours * HOUR, None, callee, file=f"_{last_day:02}")
        cuts.call("long", 11 * HOUR, 30 * HOUR, "+13125550100", file="_00")
        for day, (began, hours) in enumerate([(11, 1), (12, 24), (36, 5)]):
            cuts.record(f"long{day}", began * HOUR + 4, hours * HOUR, None, "+13125550100", file=f"_{day:02}")
        self._never_rotated("stamps/call_log")
        for vendor in (stamps, cuts):
            vendor.feed("rate_deck")["deck_update"] = "amend"
            _deck(vendor, "_1", (1, "0.06", "01-01"), (44, "0.06", "01-01"))
            _deck(vendor, "_2", (44, "0.05", "03-12"))
            self._first_wrong(f"{vendor.name}/rate_deck_2.csv", effective_from=f"2026-03-{self.luck.choice((10, 20))}")

    def _shared_deck(self):
        north, _ = self._vendor("north", DAYS[:2]), self._vendor("south", DAYS[1:3])
        for name in ("north", "south"):
            _deck(north, "_1", (1, "0.06", "01-01"), (44, "0.03", "01-01"), vendor=name)
            _deck(north, "_2", (44, "0.06", "03-11"), vendor=name)

    def _tables(self):
        vendor = self._vendor("tables", DAYS[1:3] + DAYS[8:9])
        _deck(vendor, "", (1, "0.06", "01-01"), (44, "0.06", "01-01"), (44, "0.05", "03-12"))
        inserts = {}
        for kind in ("call_log", "vendor_cdr", "rate_deck", "invoice"):
            names = [name for name in self.company.files if name.startswith(f"tables/{kind}")]
            parts = [self.company.files.pop(name) for name in names]
            self._run(f"create table {kind} ({', '.join(parts[0][0])})")
            vendor.feed(kind).update(url="sqlite:///tables.db", table=kind)
            insert = f"insert into {kind} values ({', '.join('?' * len(parts[0][0]))})"
            inserts[kind] = [partial(self._run, insert, [[*map(str, row.values())] for row in rows]) for rows in parts]
        for kind, column, condition, wrong, right in MISTAKES:
            changes = [f"update {kind} set {column} = '{value}' where {condition}" for value in (wrong, right)]
            changes += [f"delete from {kind} where {DELETED[kind]}"] if kind in DELETED else []
            self.stories.append([*inserts[kind], *(partial(self._run, change) for change in changes)])

    def _run(self, statement, rows=((),)):
        with closing(sqlite3.connect(self.company.root / "tables.db")) as database, database:
            for row in rows:
                database.execute(statement, row)
