"""Nothing is cut off, on a phone or on paper."""

import pytest
from reports import CUT_OFF, OPEN_ALL, assert_it_prints_well, pages_of

from reconciler.outputs.report.pages import ONE_FILE

A4_INSIDE_INCH_MARGINS = 602


@pytest.mark.parametrize("which", ["report", "odd_report"])
@pytest.mark.parametrize(("media", "width"), [("screen", 390), ("screen", 768), ("print", A4_INSIDE_INCH_MARGINS)])
def test_nothing_is_cut_off(request, page, which, media, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    page.goto((request.getfixturevalue(which) / ONE_FILE).as_uri())
    page.evaluate(OPEN_ALL)
    assert page.evaluate(CUT_OFF, 7) == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_it_prints_well(demo, report, page, paper, tmp_path):
    page.goto((report / ONE_FILE).as_uri())
    page.pdf(path=tmp_path / "out.pdf", format=paper, margin=dict.fromkeys(("top", "right", "bottom", "left"), "1in"))
    page.evaluate(OPEN_ALL)
    assert_it_prints_well(demo, pages_of(tmp_path / "out.pdf"), page.inner_text("main"))


def test_on_a_phone_the_menu_stays_in_view(report, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((report / ONE_FILE).as_uri() + "#costs")
    menu, heading = page.locator("nav").bounding_box(), page.locator("#costs h1").bounding_box()
    assert page.evaluate("scrollY") > 5000
    assert 0 <= menu["y"] < menu["y"] + menu["height"] < heading["y"] < 400
