"""Names what the calls of each step have in common."""

from collections import defaultdict

import jinja2
import yaml
from duckdb import DuckDBPyConnection

from reconciler.build.project import INSTALLED
from reconciler.compare.result import SQL

_MACROS = ("rules/patterns.sql", "numbers/destinations.sql", "numbers/e164_digits.sql")


def patterns_by_cause(db: DuckDBPyConnection) -> dict[str, tuple[list[str], list[str]]]:
    """Sentences that the other side may see, and sentences for the user alone."""
    db.execute((SQL / "4_facts.sql").read_text("utf-8"))
    files = [*(INSTALLED / "macros" / name for name in _MACROS), SQL / "5_patterns.sql"]
    variables = yaml.safe_load((INSTALLED / "dbt_project.yml").read_bytes())["vars"]
    db.execute(jinja2.Template("".join(file.read_text("utf-8") for file in files)).render(var=variables.__getitem__))
    found = defaultdict[str, tuple[list[str], list[str]]](lambda: ([], []))
    for cause, sentence, is_private in db.sql(
        "select cause, sentence, is_private from sentences order by part, place, sentence"
    ).fetchall():
        found[cause][is_private].append(sentence)
    return found
