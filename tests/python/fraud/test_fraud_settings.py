import pytest

from reconciler.errors import UsageError
from reconciler.settings.file import read_settings
from reconciler.workspace import Workspace


def read(tmp_path, text):
    (tmp_path / "reconciler.yml").write_text(text)
    return read_settings(Workspace(tmp_path)).fraud


def test_one_threshold_leaves_the_others_at_their_defaults(tmp_path):
    fraud = read(tmp_path, "fraud:\n  irsf:\n    minutes: 300\n  robocall:\n")
    assert (fraud.irsf.minutes, fraud.irsf.calls, fraud.robocall.numbers) == (300, 8, 100)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fraud: {robocalls: {}}", "fraud.robocalls: unknown key; did you mean robocall?"),
        ("fraud: {wangiri: {brief_share: 80}}", "fraud.wangiri.brief_share: should be less than or equal to 1"),
        ("fraud: {concurrency: {lines: 2}}", "fraud.concurrency.lines: should be greater than or equal to 5"),
    ],
)
def test_a_threshold_that_cannot_work_is_refused(tmp_path, text, message):
    with pytest.raises(UsageError) as refusal:
        read(tmp_path, text)
    assert message in str(refusal.value)
