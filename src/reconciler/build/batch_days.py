"""Which vendor-days the loaded batches have records of."""

import sqlite3
from collections import Counter

from reconciler.build.manifest import VendorDay


def batch_days(ledger: sqlite3.Connection) -> list[tuple[VendorDay, sqlite3.Row]]:
    """Each of a batch's vendor-days, with the batch and its `records` and `partial_records` of that day."""
    query = """
        select d.day || '/' || coalesce(d.vendor, '') as key, d.records, d.partial_records, b.*
        from batch_days as d join batches as b using (batch_id)
        where b.status = 'loaded' order by batch_id"""
    return [(VendorDay.of(row["key"]), row) for row in ledger.execute(query)]


def day_sizes(ledger: sqlite3.Connection) -> Counter[VendorDay]:
    sizes: Counter[VendorDay] = Counter()
    for day, batch in batch_days(ledger):
        sizes[day] += batch["records"]
    return sizes
