"""Reads `reconciler.yml`."""

from decimal import Decimal
from typing import Annotated, Self, TypeVar

from pydantic import Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from reconciler.errors import UsageError
from reconciler.settings.corrections import corrections_for
from reconciler.settings.feeds import Feed
from reconciler.settings.fraud import Fraud
from reconciler.settings.rules import MOST_RULES, SIDES, Rule, rows_of
from reconciler.settings.types import Country, Currency, Name, Section, mistake, suggestion
from reconciler.settings.vendors import Confirmed, Vendor
from reconciler.settings.yaml_text import parse_yaml
from reconciler.workspace import Workspace

_PLAIN_WORDS = {
    "missing": "this key is required",
    "dict_type": "expected keys and values, indented beneath it",
    "model_type": "expected keys and values, indented beneath it",
    "string_type": "expected one text value",
    "list_type": "expected a list, such as [a, b]",
}

Checked = TypeVar("Checked", bound=Section)


class Settings(Section):
    country: Country = "US"
    currency: Currency | None = None
    exchange_rates: dict[Currency, Annotated[Decimal, Field(gt=0, lt=10**7, decimal_places=8)]] = Field(
        default_factory=dict
    )
    project: Annotated[str, Field(min_length=1)] | None = None
    confirmed: Confirmed = Confirmed()
    vendors: dict[Name, Vendor] = Field(default_factory=dict)
    feeds: dict[Name, Feed] = Field(default_factory=dict)
    fraud: Fraud = Fraud()
    rules: list[Rule] = Field(default_factory=list)  # once read, those of rules_file too, in the order that they run
    rules_file: Name | None = None

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        # Files name vendors in any case, and some disks take two such folder names for one.
        for section, names in (("vendors", list(self.vendors)), ("feeds", list(self.feeds))):
            first: dict[str, str] = {}
            for name in names:
                if (other := first.setdefault(name.casefold(), name)) != name:
                    raise mistake(f"{section}.{name}", f"differs from {other} only in letter case")
        return self

    @model_validator(mode="after")
    def _rates_have_a_currency(self) -> Self:
        if self.exchange_rates and not self.currency:
            raise mistake("exchange_rates", "needs `currency` beside it, such as currency: USD")
        return self

    @model_validator(mode="after")
    def _feeds_name_known_vendors(self) -> Self:
        for name, feed in self.feeds.items():
            if feed.vendor is not None and feed.vendor not in self.vendors:
                hint = suggestion(feed.vendor, self.vendors)
                raise mistake(f"feeds.{name}.vendor", f"{feed.vendor} is not under vendors; {hint}")
        return self

    @model_validator(mode="after")
    def _decks_test_carried_columns(self) -> Self:
        carried = ["trunk", *(column for feed in self.feeds.values() for column in feed.extra_columns)]
        for name, feed in self.feeds.items():
            if unknown := [column for column in feed.when if column not in carried]:
                hint = suggestion(unknown[0], carried)
                raise mistake(f"feeds.{name}.when", f"no feed has {unknown[0]} under extra_columns; {hint}")
        return self

    @model_validator(mode="after")
    def _decks_know_of_code_lists(self) -> Self:
        listed = {feed.vendor for feed in self.feeds.values() if feed.kind == "destination_codes"}
        for name, feed in self.feeds.items():
            if feed.kind == "rate_deck" and feed.vendor in listed:
                self.feeds[name] = feed.model_copy(update={"has_code_list": True})
        return self


def _key(error: ErrorDetails, given: object) -> str:
    """The dotted path to the key, less the type names that pydantic puts in for a union."""
    path = []
    for step in error["loc"]:
        if isinstance(given, dict) and step in given:
            given = given[step]
        elif isinstance(given, list) and isinstance(step, int):
            given = given[step]
            continue
        elif error["type"] != "missing":
            continue
        path.append(str(step))
    if error["type"] == "mistake":
        path.append(error["ctx"]["key"])
    return ".".join(path) or "the top level"


def _validated(model: type[Checked], given: object, where: str) -> Checked:
    try:
        return model.model_validate(given)
    except ValidationError as invalid:
        problems: dict[str, str] = {}
        for error in invalid.errors():
            words = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
            problems.setdefault(_key(error, given), _PLAIN_WORDS.get(error["type"], words))
        raise UsageError("\n".join(f"{where}: {key}: {problem}" for key, problem in problems.items())) from None


def _rules(workspace: Workspace, settings: Settings, listed: object) -> list[Rule]:
    name = workspace.settings_file.name
    if not isinstance(listed, list):
        raise UsageError(f"{name}: rules: expected a list of rules; name a CSV file under rules_file")
    given = {f"{name}, rule {number}": rule for number, rule in enumerate(listed, 1)}
    if file := settings.rules_file:
        if not (workspace.root / file).is_file():
            raise UsageError(f"{name}: rules_file: there is no {file} beside it")
        given |= {f"{file}, line {n}": row for n, row in rows_of((workspace.root / file).read_bytes(), file).items()}
    if len(given) > MOST_RULES:
        raise UsageError(f"There are {len(given):,} rules, and the limit is {MOST_RULES:,}. Merge some with a pattern.")
    rules = {where: _validated(Rule, rule, where) for where, rule in given.items()}
    feeds = [feed for feed in settings.feeds if settings.feeds[feed].kind in SIDES]
    first: dict[str, str] = {}
    for where, rule in rules.items():
        if first.setdefault(rule.name, where) != where:
            raise UsageError(f"{where}: name: {rule.name} is already the name of {first[rule.name]}")
        if rule.vendor is not None and rule.vendor not in settings.vendors:
            hint = suggestion(rule.vendor, settings.vendors)
            raise UsageError(f"{where}: vendor: {rule.vendor} is not under vendors; {hint}")
        if rule.feed is not None and rule.feed not in feeds:
            raise UsageError(f"{where}: feed: {rule.feed} is not a feed of calls; {suggestion(rule.feed, feeds)}")
    return sorted(rules.values(), key=lambda rule: rule.order)


def read_settings(workspace: Workspace) -> Settings:
    return settings_in(workspace, workspace.settings_file.read_bytes())


def settings_in(workspace: Workspace, content: bytes) -> Settings:
    name = workspace.settings_file.name
    given = parse_yaml(content, name)
    listed = given.pop("rules", None) if isinstance(given, dict) else None
    settings = _validated(Settings, given, name)
    for key, feed in settings.feeds.items():
        if feed.is_printed and (corrections := corrections_for(workspace.root, feed.files)):
            settings.feeds[key] = feed.model_copy(update={"corrections": corrections})
    return settings.model_copy(update={"rules": _rules(workspace, settings, listed or [])})
