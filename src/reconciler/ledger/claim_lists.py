"""The claims of a decision, a pack or an answer. There can be millions, so each list is one Parquet file.

It is stored in its row's `claims`, where it shares the ledger's transactions and spare copy. Builds see plain rows.
"""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import csv

from reconciler.errors import ReconcilerError

# All are text, as amounts are everywhere in the ledger.
COLUMNS = {
    "decided_claims": ["error_id", "charge_id", "amount"],
    "carried_claims": ["error_id", "charge_id", "amount"],
    "dispute_claims": ["error_id", "charge_id", "amount"],
    "escalated_claims": ["error_id", "accepted_amount", "amount"],
    "answered_claims": ["error_id", "decision", "amount", "place", "reason"],
}


def schema_of(table: str) -> pa.Schema:
    return pa.schema(dict.fromkeys(COLUMNS[table], pa.string()))


def to_parquet(claims: pa.Table) -> bytes:
    file = pa.BufferOutputStream()
    pq.write_table(claims, file, compression="zstd", write_page_checksum=True)
    return bytes(file.getvalue())


def from_parquet(stored: bytes) -> pa.Table:
    try:
        return pq.ParquetFile(pa.BufferReader(stored), page_checksum_verification=True).read()
    except (pa.ArrowException, OSError, TypeError):
        raise ReconcilerError("A list of claims in the ledger is damaged. To see which: reconciler verify") from None


def add_list(ledger: sqlite3.Connection, table: str, claims: pa.Table, **key: object) -> None:
    statement = f"insert into {table} ({', '.join(key)}, claims) values ({'?, ' * len(key)}?)"
    ledger.execute(statement, [*key.values(), to_parquet(claims.cast(schema_of(table)))])


def read_list(ledger: sqlite3.Connection, table: str, **key: object) -> pa.Table:
    query = f"select cast(claims as blob) from {table} where {' and '.join(f'{name} = :{name}' for name in key)}"
    parts = [from_parquet(stored) for (stored,) in ledger.execute(f"{query} order by rowid", key)]
    return pa.concat_tables([schema_of(table).empty_table(), *parts])


def lines_of(claims: pa.Table) -> Iterator[bytes]:
    """As text, a claim to a line. The audit log has the hash of this, which no version of Parquet can change."""
    for some in claims.to_batches(50_000):
        lines = pc.binary_join_element_wise(*some.columns, " ", null_handling="replace")
        yield "".join(f"{line}\n" for line in lines.to_pylist()).encode()


def digest_of(lists: Iterable[pa.Table]) -> str:
    digest = hashlib.sha256()
    for claims in lists:
        for lines in lines_of(claims):
            digest.update(lines)
    return digest.hexdigest()


def from_lines(file: Path, table: str) -> pa.Table:
    names = csv.ReadOptions(column_names=COLUMNS[table])
    return csv.read_csv(file, names, csv.ParseOptions(delimiter=" "), csv.ConvertOptions(column_types=schema_of(table)))
