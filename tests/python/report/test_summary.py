"""What a run prints, and the list of commands."""

import pkgutil
import re
from datetime import date
from importlib import import_module

import pytest
from published import altered

from reconciler import commands
from reconciler.cli import main
from reconciler.outputs.marts import open_marts
from reconciler.outputs.report.facts import gather_facts
from reconciler.outputs.summary import print_summary, summary_of
from reconciler.workspace import Workspace


def test_the_summary_has_one_total_and_names_a_lost_file_once(demo, capsys):
    with open_marts(workspace := Workspace.open(demo.folder)) as marts:
        print_summary(marts, workspace)
    said = capsys.readouterr().out
    [(due,)] = demo.query("select sum(round(unclaimed_amount, 2) * if(currency = 'EUR', 1.25, 1)) from fct_recoveries")
    [total] = re.findall("^Total .*", said, re.MULTILINE)
    assert float(total.split()[-3]) == pytest.approx(float(due), abs=0.01) and total.endswith("USD")
    assert "Accrual" in said and "1 EUR = 1.25 USD" in said and "Nearest dispute deadline" in said
    assert len(re.findall(r"^\d\. .*\bwest\b", said, re.MULTILINE)) <= 1
    assert said.index("dentist") < said.index("kiosk") < said.index("Network access"), "more money comes first"
    assert demo.query("select count(*) from fct_attention where problem like '%west%'") == [(1,)]


def test_the_summary_and_the_report_have_the_same_totals(demo, tmp_path):
    """At this rate, converting each vendor's sum gives other cents than converting each invoice."""
    rates = "select * replace (if(rate = 1, 1, 0.3337)::decimal(18, 10) as rate) from demo.dim_currencies"
    euros = "select * replace (if(currency = 'USD', 'EUR', currency) as currency) from demo.{}"

    def in_euros(mart, types):
        return rates if mart == "dim_currencies" else euros.format(mart) if "currency" in types else f"from demo.{mart}"

    with open_marts(Workspace.open(altered(demo, tmp_path / "workspace", in_euros))) as marts:
        [total] = summary_of(marts)["totals"]
        stakes = {
            row["topic"]: row["amount"] for row in gather_facts(marts, date(2026, 12, 10), [], tmp_path)["stakes"]
        }
    assert [total[name] for name in ("invoiced", "to_claim", "held")] == [
        stakes[name] for name in ("invoiced", "unsent", "held")
    ]


def test_the_next_steps_come_largest_first(demo):
    query = "select amount * rate from fct_attention left join dim_currencies using (currency) order by position"
    amounts = [amount or 0 for (amount,) in demo.query(query)]
    assert amounts == sorted(amounts, reverse=True) and amounts[3] > 0


def test_help_lists_every_command_under_its_task(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    sections = dict(re.findall(r"^(\S.*):\n((?:  .*\n)+)", capsys.readouterr().out, re.MULTILINE))
    assert list(sections) == [*commands.GROUPS, "options"]
    for module in pkgutil.iter_modules(commands.__path__):
        assert f"  {module.name} " in sections[import_module(f"reconciler.commands.{module.name}").GROUP]
