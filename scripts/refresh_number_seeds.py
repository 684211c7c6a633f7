#!/usr/bin/env python3
"""Rewrite seeds/numbers from the installed `phonenumbers` and NANPA's area code report."""

import argparse
import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from re import _parser  # type: ignore[attr-defined]
from typing import Any

import phonenumbers
from phonenumbers import PhoneMetadata
from phonenumbers.geodata.locale import LOCALE_DATA

SEEDS = Path(__file__).parent.parent / "seeds" / "numbers"
DIGITS = "0123456789"
LONGEST_E164 = 15
LONGEST_PREFIX = 7
# India and Brazil interleave fixed and mobile ranges so finely that telling them apart would take thousands of rows.
LONGEST_ORDINARY_PREFIX = 5
ORDINARY_TYPES = {"fixed", "mobile", "fixed_or_mobile"}

NUMBER_TYPES = {
    "premium_rate": "premium",
    "toll_free": "toll_free",
    "shared_cost": "shared_cost",
    "personal_number": "personal",
    "fixed_line": "fixed",
    "mobile": "mobile",
    "voip": "other",
    "pager": "other",
    "uan": "other",
    "voicemail": "other",
}
GLOBAL_SERVICES = {
    800: ("International freephone", "toll_free"),
    808: ("International shared cost", "shared_cost"),
    870: ("Inmarsat", "satellite"),
    878: ("Universal personal numbers", "personal"),
    881: ("Global mobile satellite", "satellite"),
    882: ("International networks", "international_network"),
    883: ("International networks", "international_network"),
    888: ("Disaster relief", "other"),
    979: ("International premium rate", "premium"),
}
# Ranges inside a shared code that belong to one satellite operator.
SATELLITE_RANGES = {"88216": "Thuraya"}
# libphonenumber gives these no English name.
COUNTRY_NAMES = {"AC": "Ascension Island", "TA": "Tristan da Cunha", "XK": "Kosovo"}

Row = dict[str, object]
# The digits allowed at each position of a number: ("7", "45", "0123456789", ...).
Shape = tuple[str, ...]


def expand(nodes: Any) -> list[Shape]:
    """List the shapes that a parsed pattern of libphonenumber accepts."""
    found: list[Shape] = [()]
    for operator, value in nodes:
        match str(operator):
            case "LITERAL":
                options: list[Shape] = [(chr(value),)]
            case "IN":
                options = [("".join(digit for digit in DIGITS if in_class(digit, value)),)]
            case "BRANCH":
                options = [shape for branch in value[1] for shape in expand(branch)]
            case "SUBPATTERN":
                options = expand(value[3])
            case "MAX_REPEAT":
                least, most, repeated = value
                counts = range(least, most + 1)
                options = [sum(parts, ()) for count in counts for parts in product(expand(repeated), repeat=count)]
            case _:
                raise ValueError(f"libphonenumber now uses {operator} in a pattern")
        found = [start + option for start in found for option in options]
    return found


def in_class(digit: str, members: Any) -> bool:
    return any(
        str(kind) == "CATEGORY" or (value[0] <= ord(digit) <= value[1] if str(kind) == "RANGE" else ord(digit) == value)
        for kind, value in members
    )


@cache
def shapes(pattern: str | None) -> list[Shape]:
    return expand(_parser.parse(pattern)) if pattern else []


def shapes_of(plan: Any, kind: str) -> list[Shape]:
    numbers = getattr(plan, kind)
    return shapes(numbers.national_number_pattern) if numbers else []


def plans(code: int) -> list[Any]:
    """The numbering plans that share a dialling code, the main one first."""
    regions = phonenumbers.COUNTRY_CODE_TO_REGION_CODE[code]
    return [PhoneMetadata.metadata_for_region_or_calling_code(code, region) for region in regions]


def country_name(country: str) -> str:
    if country in COUNTRY_NAMES:
        return COUNTRY_NAMES[country]
    names = LOCALE_DATA[country]
    return names[names["en"][1:]] if names["en"].startswith("*") else names["en"]


def spaced(values: Sequence[object]) -> str:
    return " ".join(map(str, values))


def national_lengths(code: int) -> list[int]:
    if code == 1:
        return [10]  # Canada's seven-digit 310 numbers cannot be told from local dialling.
    lengths = {length for plan in plans(code) for length in plan.general_desc.possible_length}
    if code == 52:
        lengths.add(11)  # Mexico dropped the 1 before mobiles in 2019, but switches and decks still write it.
    return sorted(length for length in lengths if len(str(code)) + length <= LONGEST_E164)


def dialling_codes() -> Iterator[Row]:
    for code in sorted(phonenumbers.COUNTRY_CODE_TO_REGION_CODE):
        keeps_zero = any(
            "0" in shape[0] for kind in ("fixed_line", "mobile") for shape in shapes_of(plans(code)[0], kind)
        )
        yield {
            "dialling_code": code,
            "national_lengths": spaced(national_lengths(code)),
            "drops_leading_zero": plans(code)[0].national_prefix == "0" and not keeps_zero,
        }


def international_prefixes(plan: Any) -> list[str]:
    """A country's own ways to dial abroad, longest first, less 00 and 011, which are read everywhere."""
    spelled = [["".join(digits) for digits in product(*shape)] for shape in shapes(plan.international_prefix)]
    # China's thousands of carrier selection codes are left out.
    prefixes = {prefix for family in spelled if len(family) < 100 for prefix in family} - {"00", "011"}
    return sorted(prefixes, key=lambda prefix: (-len(prefix), prefix))


def outlines(code: int, *kinds: str) -> set[tuple[int, int]]:
    """The first digit and length of these kinds of number, less those that could be local or an extension."""
    shortest = 8 if plans(code)[0].national_prefix else 5
    lengths = [length for length in national_lengths(code) if length >= shortest]
    found = [shape for plan in plans(code) for kind in kinds for shape in shapes_of(plan, kind)]
    return {(int(digit), len(shape)) for shape in found for digit in shape[0] if len(shape) in lengths}


def dialling_plans() -> Iterator[Row]:
    for country in sorted(phonenumbers.SUPPORTED_REGIONS):
        code = phonenumbers.country_code_for_region(country)
        plan: Any = PhoneMetadata.metadata_for_region(country)
        ordinary = outlines(code, "fixed_line", "mobile")
        # A longer service number could as well be an international one with no prefix: 1800… in India.
        services = outlines(code, "toll_free", "premium_rate", "shared_cost", "voip")
        usual = ordinary | {(digit, length) for digit, length in services if length <= 10}
        yield {
            "country": country,
            "dialling_code": code,
            "trunk_prefix": "80" if country == "BY" else plan.national_prefix,  # Belarus dials 8, then 0
            "international_prefixes": spaced(international_prefixes(plan)),
            "usual_shapes": spaced([f"{digit}:{length}" for digit, length in sorted(usual)]),
            "has_open_lengths": bool(plan.national_prefix) and len({length for _, length in ordinary}) > 4,
        }


def area_code_country(area: dict[str, str]) -> str:
    if area["COUNTRY"] == "CANADA":
        return "CA"
    for plan in plans(1):
        if plan.leading_digits and re.match(plan.leading_digits, area["NPA_ID"]):
            return str(plan.id)
    if area["COUNTRY"] not in ("US", ""):
        raise ValueError(f"phonenumbers does not know area code {area['NPA_ID']} of {area['COUNTRY']}; upgrade it")
    return "US"


def nanp_area_codes(report: Path) -> Iterator[Row]:
    _file_date, *lines = report.read_text(encoding="utf-8-sig").splitlines()
    for area in csv.DictReader(lines):
        if area["ASSIGNED"] == "Yes":
            has_state = area["COUNTRY"] == "US" and area["USE"] == "G"
            yield {
                "area_code": int(area["NPA_ID"]),
                "country": area_code_country(area),
                "state": area["LOCATION"].replace("CNMI", "MP") if has_state else None,
                "is_toll_free": area["SERVICE"] == "Toll-Free",
            }


def prefix_row(prefix: str, code: int, country: str | None, destination: str, number_type: str) -> Row:
    return {
        "prefix": prefix,
        "dialling_code": code,
        "country": country,
        "destination": destination,
        "number_type": number_type,
    }


def country_prefix_row(prefix: str, code: int, country: str, number_type: str) -> Row:
    suffix = "" if number_type in ("other", "fixed_or_mobile") else " " + number_type.replace("_", " ")
    return prefix_row(prefix, code, country, country_name(country) + suffix, number_type)


def nanp_prefixes(areas: list[Row]) -> Iterator[Row]:
    yield prefix_row("1", 1, None, "North America, unassigned area code", "other")
    for area in areas:
        prefix, country = f"1{area['area_code']}", str(area["country"])
        if area["is_toll_free"]:
            yield prefix_row(prefix, 1, country, "North America toll free", "toll_free")
        elif area["area_code"] == 900:
            yield prefix_row(prefix, 1, country, "North America premium", "premium")
        elif country != "US":
            yield country_prefix_row(prefix, 1, country, "fixed_or_mobile")
        elif area["state"]:
            yield prefix_row(prefix, 1, country, f"United States {area['state']}", "fixed_or_mobile")
        else:
            yield prefix_row(prefix, 1, country, "North America non-geographic", "other")


Tag = tuple[str, str]  # country and number type


def leaves(code: int) -> dict[str, Tag]:
    """Tag each longest prefix under a dialling code that has numbers."""
    depth = LONGEST_PREFIX - len(str(code))
    claims: dict[str, list[Tag]] = {}
    for plan in plans(code):
        for kind, number_type in NUMBER_TYPES.items():
            heads = {shape[:depth] for shape in shapes_of(plan, kind)}
            for head in heads:
                for digits in product(*head, *[DIGITS] * (depth - len(head))):
                    claims.setdefault(f"{code}{''.join(digits)}", []).append((plan.id, number_type))
    return {prefix: settle(tags) for prefix, tags in claims.items()}


def settle(tags: list[Tag]) -> Tag:
    """Choose among the plans and types that claim the same first digits. An ordinary line wins."""
    ordinary = [tag for tag in tags if tag[1] in ORDINARY_TYPES]
    country, number_type = (ordinary or tags)[0]
    if {(country, "fixed"), (country, "mobile")} <= set(tags):
        return country, "fixed_or_mobile"
    return country, number_type


def summarise(prefix: str, tagged: dict[str, Tag], inherited: Tag) -> Iterator[tuple[str, Tag]]:
    """Cover the tagged prefixes with few shorter ones, for a longest-prefix search."""
    counts = Counter(tagged.values())
    commonest = max(counts, key=lambda tag: (counts[tag], tag == inherited, tag))
    is_ordinary = all(country == commonest[0] and kind in ORDINARY_TYPES for country, kind in counts)
    is_blurred = len(counts) > 1 and is_ordinary and len(prefix) >= LONGEST_ORDINARY_PREFIX
    if is_blurred:
        commonest = commonest[0], "fixed_or_mobile"
    if commonest != inherited:
        yield prefix, commonest
    if len(counts) > 1 and not is_blurred:
        for longer in sorted({leaf[: len(prefix) + 1] for leaf in tagged}):
            yield from summarise(longer, {k: tag for k, tag in tagged.items() if k.startswith(longer)}, commonest)


def number_prefixes(areas: list[Row]) -> Iterator[Row]:
    yield from nanp_prefixes(areas)
    for prefix, name in SATELLITE_RANGES.items():
        yield prefix_row(prefix, int(prefix[:3]), None, name, "satellite")
    for code in phonenumbers.COUNTRY_CODE_TO_REGION_CODE:
        if code in GLOBAL_SERVICES:
            yield prefix_row(str(code), code, None, *GLOBAL_SERVICES[code])
        elif code != 1:
            # The bare code stays untyped, so that an unassigned range is never called premium or mobile.
            whole, tagged = (plans(code)[0].id, "other"), leaves(code)
            yield country_prefix_row(str(code), code, *whole)
            for start in sorted({leaf[: len(str(code)) + 1] for leaf in tagged}):
                under = {leaf: tag for leaf, tag in tagged.items() if leaf.startswith(start)}
                yield from (country_prefix_row(prefix, code, *tag) for prefix, tag in summarise(start, under, whole))


def write(path: Path, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(rows[0])
        writer.writerows([str(cell).lower() if isinstance(cell, bool) else cell for cell in r.values()] for r in rows)
    print(f"{path.name}: {len(rows):,} rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("npa_report", type=Path, help="npa_report.csv from NANPA")
    parser.add_argument("--out", type=Path, default=SEEDS, help="the folder to write to")
    arguments = parser.parse_args()

    areas = list(nanp_area_codes(arguments.npa_report))
    write(arguments.out / "dialling_codes.csv", list(dialling_codes()))
    write(arguments.out / "dialling_plans.csv", list(dialling_plans()))
    write(arguments.out / "nanp_area_codes.csv", areas)
    write(arguments.out / "number_prefixes.csv", sorted(number_prefixes(areas), key=lambda row: str(row["prefix"])))


if __name__ == "__main__":
    main()
