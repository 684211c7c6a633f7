import pytest
from pydantic import ValidationError

from reconciler.settings.vendors import Terms


def bands(**given):
    return {band.name: band.quarters for band in Terms(time_bands=given).time_bands}


def test_other_takes_the_rest_of_the_week():
    week = bands(peak="Mon-Fri 08:00-18:00", weekend="sat - SUN", rest="other")
    assert {name: len(quarters) / 4 for name, quarters in week.items()} == {"peak": 50, "weekend": 48, "rest": 70}
    assert week["peak"][0] == 8 * 4


def test_hours_run_past_midnight_and_the_end_of_the_week():
    assert bands(night=["Sun 23:45-00:15", "Mon 01:00-01:15"]) == {"night": [0, 4, 671]}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"peak": "08:00-18:00", "weekend": "Sat-Sun"}, "peak and weekend both cover Sat 08:00"),
        ({"peak": "08:10-18:00"}, "write days and quarter hours"),
        ({"peak": ""}, "write days and quarter hours"),
        ({"a": "other", "b": "other"}, "only one band can be other"),
    ],
)
def test_unclear_hours_are_refused(given, message):
    with pytest.raises(ValidationError, match=message):
        bands(**given)
