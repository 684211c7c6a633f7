from duckdb import DuckDBPyConnection


def patterns_by_cause(db: DuckDBPyConnection) -> dict[str, list[str]]:
    return {}
