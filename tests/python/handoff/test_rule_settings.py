import pytest
from loading_dock import CDR_FEED, Dock

from reconciler.errors import UsageError
from reconciler.settings.file import read_settings


@pytest.fixture
def dock(tmp_path):
    return Dock(tmp_path)


def settings_with(dock, text):
    dock.configure(cdrs=CDR_FEED, others={**CDR_FEED, "vendor": "zenith", "files": "other*"})
    with dock.workspace.settings_file.open("a") as file:
        file.write(text)
    return read_settings(dock.workspace)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("field: callee", "set: say what the rule does"),
        ("set: x", "field: name the field"),
        ("field: callee, sett: x", "did you mean set?"),
        ("field: callee, set: x, add_prefix: 1", "add_prefix: cannot go with set"),
        ("field: callee, set: ''", "without a callee"),
        ("field: vendor, set: x", "field: should be"),
        ("tag: x", "tag and value go together"),
        ("field: callee, replace: x", "replace needs a pattern"),
        ("field: callee, pattern: '(1', replace: x", "pattern: is not valid RE2"),
        ("field: callee, pattern: '1)(2', replace: x", "pattern: is not valid RE2"),
        ("field: callee, pattern: '(?=1)', replace: x", "pattern: is not valid RE2"),
        (r"field: callee, pattern: '(1)', replace: '\2'", "replace: is not valid RE2"),
        ("field: callee, pattern: '(1)', replace: $1", r"write a group as \1"),
        ("field: direction, set: up", "inbound or outbound"),
        ("side: vendor, field: account, set: x", "have no trunk or account"),
        ("vendor: acne, tag: a, value: b", "did you mean acme?"),
        ("feed: cdr, tag: a, value: b", "did you mean cdrs?"),
        ("callee: '44*1', tag: a, value: b", "its start and then *"),
        ("callee: 4.4E+11, tag: a, value: b", "a spreadsheet has turned"),
        ("from: 2026-03-02, until: 2026-03-01, tag: a, value: b", "until: is before from"),
    ],
)
def test_a_mistake_names_the_rule_and_the_key(dock, rule, message):
    with pytest.raises(UsageError, match=r"^reconciler\.yml, rule 2: ") as refusal:
        settings_with(dock, f"rules:\n- {{name: a, tag: a, value: b}}\n- {{name: b, {rule}}}\n")
    assert message in str(refusal.value)


@pytest.mark.parametrize(("encoding", "gap"), [("utf-8", ","), ("utf-8-sig", ";"), ("cp1252", ";"), ("utf-16", "\t")])
def test_a_csv_file_adds_rules_however_it_was_saved(dock, encoding, gap):
    text = "Name,Order,Field,Strip Prefix,Tag,Value\r\n,,,,,\r\nlate,5,,,city,Zürich\r\nearly,-1,Callee,011,,\r\n"
    (dock.root / "rules.csv").write_bytes(text.replace(",", gap).encode(encoding))
    rules = settings_with(dock, "rules_file: rules.csv\nrules: [{name: listed, tag: a, value: b}]").rules
    assert [(rule.name, rule.strip_prefix, rule.value) for rule in rules] == [
        ("early", "011", None),
        ("listed", None, "b"),
        ("late", None, "Zürich"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,tag,value\na,b,c\n\na,b,d\n", "line 4: name: a is already the name of rules.csv, line 2"),
        ("name,tag,value\na,b,c,d\n", "line 2: a cell has no heading"),
        ('name,tag,value\na,"b,c\n', "Check its quotes"),
        ("name,tag,tag\na,b,c\n", "two columns named tag"),
    ],
)
def test_a_mistake_in_the_file_names_its_line(dock, text, message):
    (dock.root / "rules.csv").write_text(text)
    with pytest.raises(UsageError, match=message):
        settings_with(dock, "rules_file: rules.csv")
