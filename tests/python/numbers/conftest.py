"""Runs the number macros on DuckDB through plain Jinja, which takes a moment where dbt takes seconds."""

from pathlib import Path

import duckdb
import jinja2
import pytest
import yaml

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def seeded():
    with duckdb.connect() as db:
        for seed in yaml.safe_load((ROOT / "seeds/numbers/numbers.yml").read_text())["seeds"]:
            path, types = ROOT / f"seeds/numbers/{seed['name']}.csv", seed["config"]["column_types"]
            db.read_csv(str(path), dtype=types).create(seed["name"])
        yield db


@pytest.fixture(scope="session")
def render():
    macros = "".join(path.read_text() for path in sorted((ROOT / "macros/numbers").glob("*.sql")))
    return lambda sql: jinja2.Template(macros + sql, undefined=jinja2.StrictUndefined).render(ref=lambda name: name)


@pytest.fixture(scope="session")
def normalise(seeded, render):
    """Turns (country, text) pairs into E.164 integers."""

    def read(pairs, prefixes=None, column="callee"):
        query = render(f"""
            with given as (
                select
                    unnest(range(len($countries))) as place,
                    unnest($countries::varchar[]) as country,
                    unnest($texts::varchar[]) as {column},
                    $prefixes::varchar[] as strip_prefixes
            )
            select {column}_e164 from ({{{{ with_e164('given', ['{column}']) }}}}) order by place""")
        countries, texts = map(list, zip(*pairs, strict=True))
        rows = seeded.execute(query, {"countries": countries, "texts": texts, "prefixes": prefixes}).fetchall()
        return [number for (number,) in rows]

    return read
