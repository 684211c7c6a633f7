import pytest

NEW_YORK, LONDON, GERMAN_MOBILE = 12125550123, 442079460123, 4915112345678

SPELLINGS = [
    *[
        (country, text, NEW_YORK)
        for country in ("US", "DE", "GB", "IT", "AU", "RU", "KR")
        for text in ("+12125550123", "12125550123", "0012125550123", "01112125550123", "+1 (212) 555-0123")
    ],
    *[
        (country, prefix + str(number), number)
        for country in ("US", "DE", "GB", "FR", None)
        for prefix in ("", "+", "00", "011", "+00")
        for number in (LONDON, GERMAN_MOBILE, 493020000000, 525550000000, 919810000000, 639170000000, 447700000000)
    ],
    *[
        ("US", text, NEW_YORK)
        for text in (
            "2125550123",
            "(212) 555-0123",
            "212.555.0123",
            " 1-212-555-0123 ",
            "212\u00a0555\u20110123",
            "\u202a+1 212 555 0123\u202c",
            "'+12125550123",
            '="2125550123"',
            "12125550123.0",
            "212-555-0123 x123",
            "2125550123x4",
            "212 555 0123, ext. 12",
            "+12125550123;ext=55",
            "tel:+1-212-555-0123;npdi;rn=+13125550000",
            "sip:2125550123@10.0.0.1:5060",
            "SIPS:%2B12125550123@example.com;user=phone",
            '"Desk 42" <sip:+12125550123@example.com;user=phone>;tag=77',
            '"Desk 42" <2125550123>',
            "12125550123@example.com",
        )
    ],
    ("US", "9995550123", 19995550123),
    ("US", "4532123456", 14532123456),
    (None, "4532123456", 4532123456),
    ("US", "+5215512345678", 5215512345678),
    ("GB", "020 7946 0123", LONDON),
    ("GB", "2079460123", LONDON),
    ("GB", "4532123456", 4532123456),
    ("GB", "01149601234", 441149601234),
    ("GB", "0800 1111", 448001111),
    ("US", "+44 (0)20 7946 0123", LONDON),
    ("US", "0044 (0) 20 7946 0123", LONDON),
    ("US", "+4402079460123", LONDON),
    ("US", "+49 030 1234567", 49301234567),
    ("DE", "0151 12345678", GERMAN_MOBILE),
    ("DE", "030/1234567", 49301234567),
    ("DE", "(030) 123-4567", 49301234567),
    ("IT", "06 1234 5678", 390612345678),
    ("IT", "011 1234567", 390111234567),
    ("IT", "3931234567", 393931234567),
    ("IT", "393123456789", 393123456789),
    ("US", "+39 06 1234 5678", 390612345678),
    ("AU", "0011 1 212 555 0123", NEW_YORK),
    ("AU", "0014155550123", 14155550123),
    ("JP", "010 44 20 7946 0123", LONDON),
    ("RU", "810442079460123", LONDON),
    ("RU", "8 812 123-45-67", 78121234567),
    ("RU", "8121234567", 78121234567),
    ("BY", "8 029 491-19-11", 375294911911),
    ("CN", "131 2345 6789", 8613123456789),
    ("CZ", "900 123 456", 420900123456),
    ("IN", "12125550123", NEW_YORK),
    ("HU", "06 1 234 5678", 3612345678),
    ("IN", "9810012345", 919810012345),
    ("IS", "5551234", 3545551234),
]

NOT_NUMBERS = [
    *[None, "", " ", "+", "Anonymous", "sip:alice@host", "sip:alice@10.20.30.40", "anonymous <sip:anonymous@invalid>"],
    *["1234", "911", "*97", "5550123", "555-0123", "7946012", "0000000000", "+1212555012", "+121255501234"],
    *["+9991234567", "1.21256E+10", "4.42079E+11", "21255501e2", "0x1234567890", "2_125_550_123", "9" * 19, "1" * 400],
    *["(abc) def-ghij", "user2125550123", "+1+2125550123"],
]


def test_each_spelling_gives_its_number(normalise):
    found = normalise([(country, text) for country, text, _ in SPELLINGS])
    assert [(*case, got) for case, got in zip(SPELLINGS, found, strict=True) if case[2] != got] == []


@pytest.mark.parametrize("country", ["US", "CA", "GB", "DE", "FR", None])
def test_anything_else_gives_null(normalise, country):
    found = normalise([(country, text) for text in NOT_NUMBERS])
    assert {text: got for text, got in zip(NOT_NUMBERS, found, strict=True) if got} == {}


@pytest.mark.parametrize(
    ("prefixes", "text", "number"),
    [
        (["9901#"], "9901#12125550123", NEW_YORK),
        (["9901#"], "9901#011442079460123", LONDON),
        (["9901#"], "sip:9901%23+12125550123@host", NEW_YORK),
        (["9901#"], "12125550123", NEW_YORK),
        (["9901#"], "9901#1234", None),
        (["*67"], "*67 (212) 555-0123", NEW_YORK),
        (["GOLD"], "GOLD2125550123", NEW_YORK),
        (["1234"], "123412125550123", NEW_YORK),
        (["1234"], "12342125550123", NEW_YORK),
        (["1234"], "1234442079460123", LONDON),
        (["1234"], "1234011442079460123", LONDON),
        (["1234"], "12345550123", 12345550123),
        (["9"], "9495550123", 19495550123),
        (["9"], "912125550123", NEW_YORK),
        (["4"], "442079460123", LONDON),
        (["99", "991"], "9912125550123", NEW_YORK),
        (["99", "9912"], "9912125550123", NEW_YORK),
        (["77", "7744"], "77442125550123", NEW_YORK),
        ([], "2125550123", NEW_YORK),
    ],
)
def test_a_technical_prefix_goes_and_a_number_that_begins_alike_stays(normalise, prefixes, text, number):
    assert normalise([("US", text)], prefixes) == [number]


def test_a_caller_has_no_technical_prefix(normalise):
    assert normalise([("US", "9901#12125550123")], ["9901#"], column="lrn") == [NEW_YORK]
    assert normalise([("US", "9901#12125550123")], ["9901#"], column="caller") == [None]


def test_every_row_and_column_comes_back_once(seeded, render):
    result = seeded.sql(
        render("""
            with given (country, strip_prefixes, caller, callee) as (
                values ('US', ['9#'], 'Anonymous', '9#2125550123'), ('XX', null, '+442079460123', '12')
            )
            from ({{ with_e164('given', ['caller', 'callee']) }}) order by country""")
    )
    assert result.columns == ["country", "strip_prefixes", "caller", "callee", "caller_e164", "callee_e164"]
    assert result.types[-2:] == ["BIGINT", "BIGINT"]
    assert result.fetchall() == [
        ("US", ["9#"], "Anonymous", "9#2125550123", None, NEW_YORK),
        ("XX", None, "+442079460123", "12", LONDON, None),
    ]
