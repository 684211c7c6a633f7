"""Names what the calls of each step have in common."""

from collections import defaultdict

from duckdb import DuckDBPyConnection

from reconciler.compare.result import SQL


def patterns_by_cause(db: DuckDBPyConnection) -> dict[str, list[str]]:
    db.execute((SQL / "4_facts.sql").read_text("utf-8"))
    found = defaultdict(list)
    for query in ("from days_of_steps", "from facts order by place, sentence"):
        for cause, sentence, *_ in db.sql(query).fetchall():
            found[cause].append(sentence)
    return found
