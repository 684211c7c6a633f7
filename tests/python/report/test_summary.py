"""What a run prints, and the list of commands."""

import pkgutil
import re
from importlib import import_module

import pytest

from reconciler import commands
from reconciler.cli import main
from reconciler.outputs.marts import open_marts
from reconciler.outputs.summary import print_summary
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
    assert said.index("dentist") < said.index("Our log west"), "more money comes first"
    assert demo.query("select count(*) from fct_attention where problem like '%west%'") == [(1,)]


def test_help_lists_every_command_under_its_task(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    sections = dict(re.findall(r"^(\S.*):\n((?:  .*\n)+)", capsys.readouterr().out, re.MULTILINE))
    assert list(sections) == [*commands.GROUPS, "options"]
    for module in pkgutil.iter_modules(commands.__path__):
        assert f"  {module.name} " in sections[import_module(f"reconciler.commands.{module.name}").GROUP]
