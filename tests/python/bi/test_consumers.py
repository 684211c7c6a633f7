import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from reconciler.build.project import INSTALLED

OLD_DUCKDB = sorted(Path(sys.prefix).glob("old-duckdb/*"))
REF = re.compile(r"\{\{ ref\('(\w+)'\) \}\}")
READ_EVERY_MART = """
import duckdb, json, sys
db = duckdb.connect(sys.argv[1], read_only=True)
marts = [name for (name,) in db.sql("show tables").fetchall()]
print(json.dumps([duckdb.__version__, {mart: len(db.sql(f"from {mart}").fetchall()) for mart in marts}]))
"""


@pytest.mark.skipif(
    not OLD_DUCKDB, reason="needs DuckDB 1.x in the environment's old-duckdb folder: see docs/guides/bi.md"
)
@pytest.mark.parametrize("release", OLD_DUCKDB, ids=lambda folder: folder.name)
def test_duckdb_1_reads_every_mart(demo, release):
    command = [sys.executable, "-c", READ_EVERY_MART, demo.folder / "marts.duckdb"]
    read = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(release)}, capture_output=True, text=True)
    assert read.returncode == 0, read.stderr
    version, rows = json.loads(read.stdout)
    assert version.startswith("1.")
    assert rows == {mart: demo.query(f"select count(*) from {mart}")[0][0] for (mart,) in demo.query("show tables")}


@pytest.mark.parametrize("analysis", sorted((INSTALLED / "analyses").glob("*.sql")), ids=lambda file: file.stem)
def test_each_analysis_has_an_answer_on_the_demo(demo, analysis):
    assert demo.query(REF.sub(r"\1", analysis.read_text()))
