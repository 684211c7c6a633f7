"""Fills in the templates. Text is escaped, and no file name or link is made from it."""

import re
import shlex
from datetime import date
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from reconciler.outputs.proofs import PROOFS
from reconciler.outputs.report import bars, charts, lists, wording
from reconciler.outputs.report.facts import Rows
from reconciler.outputs.report.freshness import Freshness

PAGES = {
    "index": "Summary",
    "invoices": "Invoices",
    "errors": "Errors",
    "costs": "Costs",
    "rates": "Rates",
    "matching": "Matching",
    "feeds": "Feeds",
    "fraud": "Fraud and numbers",
}
ONE_FILE = "whole-report.html"


def render(facts: dict[str, Rows], freshness: Freshness, today: date) -> dict[str, str]:
    """Each file's name and text."""
    templates = _templates()
    templates.globals.update(facts, span=facts["span"][0], freshness=freshness, today=today)
    with charts.style():
        bodies = {page: Markup(templates.get_template(f"{page}.html").render()) for page in PAGES}
    frame = templates.get_template("_frame.html")
    files = {f"{page}.html": frame.render(bodies={page: body}, current=page) for page, body in bodies.items()}
    whole = re.sub(r'<a href="\w+\.html#', '<a href="#', frame.render(bodies=bodies, current=None))
    # It is mailed alone, so it names the lists and does not link to them.
    files[ONE_FILE] = re.sub(r'<a href="([\w/-]+\.csv)">\1</a>', r"\1", whole)
    return files


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: wording.NOTHING if value is None else value,
        lstrip_blocks=True,
    )
    templates.filters.update(wording.FILTERS, beside=lists.beside, quoted=shlex.quote)
    templates.globals.update(bars=bars, charts=charts, pages=PAGES, proofs=PROOFS)
    return templates
