"""The SQL and the seeds against libphonenumber's example number of every region and type. `-s` prints the shares."""

import phonenumbers
import pytest
from phonenumbers import PhoneNumberFormat, PhoneNumberType, format_number, format_out_of_country_calling_number

EXAMPLES = [
    (region, kind, number)
    for region in sorted(phonenumbers.SUPPORTED_REGIONS)
    for kind in sorted(phonenumbers.supported_types_for_region(region))
    if (number := phonenumbers.example_number_for_type(region, kind))
    # Canada's seven-digit 310 numbers are left out on purpose: they would make +1 555 0123 a number.
    and not (number.country_code == 1 and number.national_number < 10**9)
]
ORDINARY = (PhoneNumberType.FIXED_LINE, PhoneNumberType.MOBILE)


def digits(number):
    return format_number(number, PhoneNumberFormat.E164)[1:]


def from_abroad(region):
    """London as dialled in the region, or New York where London is a national call."""
    target = "+12125550123" if phonenumbers.country_code_for_region(region) == 44 else "+442079460123"
    return format_out_of_country_calling_number(phonenumbers.parse(target), region).replace("~", ""), int(target)


# The spelling, as the feed's country and the text; and the least share of all examples that must agree.
SPELLINGS = {
    "plus": (lambda region, n: (region, "+" + digits(n)), 1),
    "plus, spaced": (lambda region, n: ("US", format_number(n, PhoneNumberFormat.INTERNATIONAL)), 1),
    "tel URI": (lambda region, n: (region, format_number(n, PhoneNumberFormat.RFC3966)), 1),
    "SIP URI": (lambda region, n: (region, f'"Desk 1" <sip:+{digits(n)}@example.com;user=phone>'), 1),
    "011 in the US": (lambda region, n: ("US", "011" + digits(n)), 1),
    "00 in the US": (lambda region, n: ("US", "00" + digits(n)), 1),
    "00 in Germany": (lambda region, n: ("DE", "00" + digits(n)), 1),
    "011 in Germany": (lambda region, n: ("DE", "011" + digits(n)), 0.9),
    "0011 in Australia": (lambda region, n: ("AU", "0011" + digits(n)), 0.9),
    "national": (lambda region, n: (region, format_number(n, PhoneNumberFormat.NATIONAL)), 0.9),
    "no prefix, at home": (lambda region, n: (region, digits(n)), 0.9),
    "no prefix, in the US": (lambda region, n: ("US", digits(n)), 0.8),
    "no prefix, in Britain": (lambda region, n: ("GB", digits(n)), 0.8),
    "no prefix, in Germany": (lambda region, n: ("DE", digits(n)), 0.8),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_example_numbers_agree(normalise, spelling):
    spell, least = SPELLINGS[spelling]
    written = [spell(region, number) for region, _, number in EXAMPLES]
    wrong = [
        (*pair, digits(number), got)
        for pair, (_, _, number), got in zip(written, EXAMPLES, normalise(written), strict=True)
        if str(got) != digits(number)
    ]
    print(
        f"\n{spelling}: {len(EXAMPLES) - len(wrong)} of {len(EXAMPLES)}",
        f"({sum(case[-1] is not None for case in wrong)} misread)",
    )
    assert len(wrong) <= (1 - least) * len(EXAMPLES), wrong


def test_every_region_can_dial_abroad(normalise):
    cases = [(region, *from_abroad(region)) for region in sorted(phonenumbers.SUPPORTED_REGIONS)]
    found = normalise([(region, text) for region, text, _ in cases])
    assert [case for case, got in zip(cases, found, strict=True) if got != case[2]] == []


def test_prefixes_tag_the_example_numbers(seeded):
    prefixes = {
        row[0]: row[1:] for row in seeded.sql("select prefix, country, number_type from number_prefixes").fetchall()
    }
    fitting = {
        PhoneNumberType.FIXED_LINE: ("fixed", "fixed_or_mobile"),
        PhoneNumberType.MOBILE: ("mobile", "fixed_or_mobile"),
        PhoneNumberType.TOLL_FREE: ("toll_free",),
        PhoneNumberType.PREMIUM_RATE: ("premium",),
    }
    typed = [(region, kind, digits(number)) for region, kind, number in EXAMPLES if kind in fitting]
    wrong_type, wrong_country = [], []
    for region, kind, number in typed:
        country, number_type = next(prefixes[number[:n]] for n in range(7, 0, -1) if number[:n] in prefixes)
        if number_type not in fitting[kind]:
            wrong_type.append((region, kind, number, number_type))
        if kind in ORDINARY and country != phonenumbers.region_code_for_number(phonenumbers.parse("+" + number)):
            wrong_country.append((region, number, country))
    print(f"\ntypes: {len(typed) - len(wrong_type)} of {len(typed)}")
    assert len(wrong_type) <= 0.03 * len(typed), wrong_type
    assert wrong_country == []
