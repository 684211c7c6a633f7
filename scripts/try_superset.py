"""Installs Apache Superset in a folder of its own, connects it to a workspace's marts and checks its answers.

    python scripts/try_superset.py WORKSPACE FOLDER

Superset listens on loopback only, loads no examples, and is stopped at the end. FOLDER is reused by later runs.
"""

import argparse
import json
import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.cookiejar import CookieJar
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import duckdb

PACKAGES = ["apache-superset==6.1.0", "duckdb-engine==0.17.0", "duckdb==1.5.6"]
# Superset 6.1.0 imports these without asking for them, or at versions that do not work.
PACKAGES += ["rich", "cachetools", "flask-caching==2.3.1"]
COST_BY_VENDOR = "select vendor, sum(cost_amount)::double from fct_destination_costs group by all"


class Superset:
    def __init__(self, address: str) -> None:
        self.address = address
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.headers = {"Content-Type": "application/json"}

    def ask(self, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        try:
            with self.opener.open(Request(f"{self.address}/api/v1/{path}", data, self.headers), timeout=120) as reply:
                return json.load(reply)
        except HTTPError as error:
            sys.exit(f"Superset refused {path}: {error.read().decode()}")

    def log_in(self, password: str) -> None:
        token = self.ask("security/login", {"username": "admin", "password": password, "provider": "db"})
        self.headers["Authorization"] = f"Bearer {token['access_token']}"
        self.headers["X-CSRFToken"] = self.ask("security/csrf_token/")["result"]


def install(folder: Path) -> Path:
    programs = folder / "venv" / "bin"
    if not (programs / "superset").exists():
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        subprocess.run([programs / "pip", "install", "--quiet", *PACKAGES], check=True)
    return programs


@contextmanager
def serve(programs: Path, home: Path) -> Iterator[Superset]:
    password = secrets.token_hex()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {"SUPERSET_HOME": str(home), "SUPERSET_SECRET_KEY": secrets.token_hex(32)}
    environment |= {"SCARF_ANALYTICS": "false", "DO_NOT_TRACK": "1"}
    admin = ["--username=admin", "--firstname=Trial", "--lastname=Admin", "--email=admin@example.com"]
    log = programs.parents[1] / "superset.log"
    print(f"Starting Superset. Its log is {log}", flush=True)
    with log.open("w") as output, socket.create_server(("127.0.0.1", 0)) as listener:
        options: dict[str, Any] = {"env": environment, "cwd": home, "stdout": output, "stderr": output}
        for words in (["db", "upgrade"], ["fab", "create-admin", *admin, f"--password={password}"], ["init"]):
            subprocess.run([programs / "superset", *words], check=True, **options)
        command = [programs / "gunicorn", f"--bind=fd://{listener.fileno()}", "--timeout=120"]
        with subprocess.Popen([*command, "superset.app:create_app()"], pass_fds=[listener.fileno()], **options) as web:
            try:
                superset = Superset(f"http://127.0.0.1:{listener.getsockname()[1]}")
                superset.log_in(password)  # waits in the socket's queue until the server is up
                yield superset
            finally:
                web.terminate()


def check(superset: Superset, marts: Path) -> None:
    with duckdb.connect(marts, read_only=True) as db:
        names = [name for (name,) in db.sql("show tables").fetchall()]
        counts = {name: len(db.sql(f"from {name} limit 100").fetchall()) for name in names}
        costs = dict(db.sql(COST_BY_VENDOR).fetchall())

    extra = json.dumps({"engine_params": {"connect_args": {"read_only": True}}})
    connection = {"database_name": "Reconciler", "sqlalchemy_uri": f"duckdb:///{marts}", "extra": extra}
    database = superset.ask("database/", connection)["id"]
    datasets = {}
    for name, count in counts.items():
        datasets[name] = superset.ask("dataset/", {"database": database, "schema": "main", "table_name": name})["id"]
        rows = superset.ask(
            "sqllab/execute/", {"database_id": database, "sql": f"select * from {name}", "queryLimit": 100}
        )
        if len(rows["data"]) != count:
            sys.exit(f"{name}: SQL Lab gave {len(rows['data'])} rows, not {count}.")
    print(f"All {len(counts)} marts became datasets and answered in SQL Lab.")

    cost = {"expressionType": "SIMPLE", "aggregate": "SUM", "column": {"column_name": "cost_amount"}, "label": "cost"}
    source = {"id": datasets["fct_destination_costs"], "type": "table"}
    chart = superset.ask("chart/data", {"datasource": source, "queries": [{"columns": ["vendor"], "metrics": [cost]}]})
    drawn = {row["vendor"]: float(row["cost"]) for row in chart["result"][0]["data"]}
    if drawn.keys() != costs.keys() or any(abs(drawn[vendor] - costs[vendor]) > 1e-6 for vendor in costs):
        sys.exit(f"The chart of cost by vendor has {drawn}, and DuckDB {costs}.")
    print(f"A chart of cost by vendor agrees with DuckDB: {drawn}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path, help="a workspace that has been run, such as the demo")
    parser.add_argument("folder", type=Path, help="where to install Superset, outside the project")
    arguments = parser.parse_args()
    marts = (arguments.workspace / "marts.duckdb").resolve()
    if not marts.exists():
        parser.error(f"{marts} does not exist. Make one with: reconciler demo {arguments.workspace}")
    programs = install(arguments.folder.resolve())
    with TemporaryDirectory() as home, serve(programs, Path(home)) as superset:
        check(superset, marts)


if __name__ == "__main__":
    main()
