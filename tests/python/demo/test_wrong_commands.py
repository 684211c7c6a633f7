"""What a newcomer sees who types no command, or a wrong one."""

import pytest

from reconciler.cli import main


def test_no_command_lists_the_commands(capsys):
    assert main([]) == 2
    assert "Get started:" in capsys.readouterr().err


@pytest.mark.parametrize(("typed", "said"), [("reprot", "Did you mean report?"), ("zzz", "no command 'zzz'. To list")])
def test_a_wrong_command_gets_the_nearest_one_if_any_is_near(capsys, typed, said):
    with pytest.raises(SystemExit, match="2"):
        main([typed, "demo"])
    assert said in capsys.readouterr().err
