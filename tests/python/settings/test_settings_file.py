from decimal import Decimal

import pytest

from reconciler.errors import UsageError
from reconciler.settings.file import read_settings
from reconciler.workspace import Workspace

ACME = "vendors: {acme: }\n"


def feed(keys, base="kind: vendor_cdr, vendor: acme, files: a.csv"):
    return ACME + f"feeds:\n  east: {{{base}, {keys}}}\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "reconciler.yml").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_settings(Workspace(tmp_path))

    return read


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (feed("colums: {}"), "feeds.east.colums: unknown key; did you mean columns?"),
        ("vendor: {}", "vendor: unknown key; did you mean vendors?"),
        ("vendors: {acme: {Currency: EUR}}", "vendors.acme.Currency: unknown key; did you mean currency?"),
        ("zzz: 1", "zzz: unknown key; the choices are country, "),
        ("vendors: {acme: {increments: 6}}", "vendors.acme.increments: write the first and next increment"),
        ("vendors: {acme: {cycle_start_day: 32}}", "vendors.acme.cycle_start_day: should be less than or equal to 31"),
        ("vendors: [acme]", "vendors: expected keys and values"),
        ("just words", "the top level: expected keys and values"),
        ("country: UK", "country: 'UK' is not a country"),
        (feed("country: USA"), "feeds.east.country: 'USA' is not a country"),
        (feed("timezone: Mars"), "feeds.east.timezone: 'Mars' is not a time zone"),
        (feed("every: hourly"), "feeds.east.every: write a number and a unit"),
        (feed("columns: {callee: {a: b}}"), "feeds.east.columns"),
        (feed("sequence: cdr_*.csv"), "feeds.east.sequence: write the file's name with {n}"),
        (feed("active_from: 2026-02-01, active_until: 2026-01-01"), "feeds.east.active_until: is before"),
        (feed("vendor: acme", "kind: invoice"), "feeds.east.files: this key is required"),
        (feed("vendor: acne", "kind: invoice, files: a"), "east.vendor: acne is not under vendors; did you mean acme?"),
        (feed("files: a", "kind: rate_deck"), "feeds.east.vendor: a rate_deck feed must say whose"),
        (feed("columns: {callee: 1, initiated_at: 2}", "kind: call_log, files: a"), "east.vendor: name the vendor"),
        (feed("files: ../a", "kind: inventory"), "feeds.east.files: write a pattern inside inbox/"),
        (feed("files: /etc/a", "kind: inventory"), "feeds.east.files: write a pattern inside inbox/"),
        (feed(r"files: 'a\..\..\b'", "kind: inventory"), "feeds.east.files: write a pattern inside inbox/"),
        (feed("url: 'http://host/a'"), "feeds.east.url: write ftp://"),
        (feed("url: 'ftp://host/${A B}'"), "feeds.east.url: write an environment variable as ${NAME}"),
        (feed("url: 'ftp://host', host_key: abc"), "feeds.east.host_key: needs a url that starts with sftp://"),
        ("vendors: {acme: {bundles: [{minutes: 5}]}}", "give the prefixes, or the destinations"),
        ("vendors: {acme: {bundles: [{minutes: 5, prefixes: ['020']}]}}", "neither a prefix with its country code"),
        ("vendors: {acme: {bundles: [{minutes: 5, prefixes: [1, '+1']}]}}", "1 is listed twice"),
        ("vendors: {acme: {bundles: [{minutes: 5, prefixes: 1, per: channel}]}}", "channels: give it with per"),
        ("vendors: {../up: }", "vendors.../up: a name has"),
        ("vendors: {acme: , ACME: }", "vendors.ACME: differs from acme only in letter case"),
        ("vendors:\n  acme:\n  zen:\n  acme:\n", "line 4: acme is given twice, first on line 2"),
        ("vendors:\n\tacme:\n", "Indent with spaces"),
        ("feeds:\n  east:\n    files: *.csv\n", "line 3: "),
        ("feeds:\n  east:\n    time_format: %Y\n", "Put quotes around"),
        ("country: !!python/name:os.getcwd", "line 1: "),
        ("vendors: {Société: }".encode("cp1252"), "Save it as UTF-8"),
    ],
)
def test_a_mistake_is_named(read, content, message):
    with pytest.raises(UsageError) as raised:
        read(content)
    assert message in str(raised.value)


@pytest.mark.parametrize("url", ["ftp://me:hun/ter2@host/a", "ftp://me:12/ter2@host", "'ftp://me:ter2@host", "me:ter2"])
def test_a_bad_url_is_not_quoted(read, url):
    with pytest.raises(UsageError) as raised:
        read(f"feeds:\n  east:\n    kind: inventory\n    files: a\n    url: {url}\n")
    assert "ter2" not in str(raised.value)


def test_a_password_is_in_no_dump_of_the_settings(read):
    settings = read(feed("url: 'ftp://me:hunter2@host/a'"))
    assert "hunter2" not in f"{settings} {settings.model_dump()} {settings.model_dump_json()}"


def test_values_mean_what_was_typed(read):
    settings = read("""
country: NO
vendors:
  365: {trunks: [on, 1:30, 1e3], dispute_minimum: 0.10}
feeds:
  2026: {kind: vendor_cdr, vendor: 365, files: a, strip_prefixes: [011, 9901, +1, 0, 00]}
  one: {kind: vendor_cdr, vendor: 365, files: b, strip_prefixes: 9901, columns: {callee: 8, connected_at: 2}}
""")
    assert settings.country == "NO"
    assert settings.vendors["365"].trunks == ["on", "1:30", "1e3"]
    assert settings.vendors["365"].dispute_minimum == Decimal("0.10")
    assert settings.feeds["2026"].strip_prefixes == ["011", "9901", "+1", "0", "00"]
    assert settings.feeds["one"].strip_prefixes == ["9901"]
    assert settings.feeds["one"].columns == {"callee": 8, "connected_at": 2}


@pytest.mark.parametrize("content", ["", "# nothing yet\n", "country:\nvendors:\nfeeds:\n"])
def test_what_is_empty_is_left_out(read, content):
    settings = read(content)
    assert (settings.country, settings.vendors, settings.feeds) == ("US", {}, {})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_understood(read, encoding):
    assert read("country: de\r\n".encode(encoding)).country == "DE"


def test_feeds_can_share_keys_through_an_anchor(read):
    settings = read("feeds:\n  a: &both {kind: call_log, files: a, every: 1h}\n  b: {<<: *both, files: b}\n")
    assert (settings.feeds["b"].files, settings.feeds["b"].every) == ("b", settings.feeds["a"].every)
