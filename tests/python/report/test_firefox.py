"""The report in Firefox, which lays out and prints in its own way. The other tests use Chromium."""

import base64
import json
import os
import shutil
import subprocess
import time

import pytest
from reports import CUT_OFF, OPEN_ALL, assert_it_prints_well, pages_of

from reconciler.outputs.report.pages import ONE_FILE

SWITCHED_OFF = """
    app.normandy.enabled app.update.enabled browser.newtabpage.enabled browser.region.update.enabled
    browser.safebrowsing.downloads.enabled browser.safebrowsing.malware.enabled browser.safebrowsing.phishing.enabled
    browser.search.update datareporting.healthreport.uploadEnabled datareporting.policy.dataSubmissionEnabled
    datareporting.usage.uploadEnabled dom.push.connection.enabled extensions.getAddons.cache.enabled
    extensions.systemAddon.update.enabled extensions.update.enabled media.gmp-manager.updateEnabled
    network.captive-portal-service.enabled network.connectivity-service.enabled network.http.http3.enable
    network.prefetch-next toolkit.telemetry.enabled toolkit.telemetry.unified
"""
PREFERENCES = dict.fromkeys(SWITCHED_OFF.split(), False) | {
    "browser.region.network.url": "",
    "marionette.port": 0,  # any free one
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox on PATH")
    profile = tmp_path_factory.mktemp("firefox")
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    quiet = {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile, "about:blank"]
    with subprocess.Popen(command, env=os.environ | quiet) as process:
        try:
            port, give_up_at = profile / "MarionetteActivePort", time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < give_up_at, "Firefox did not start"
                time.sleep(0.1)
            browser = Marionette("127.0.0.1", int(port.read_text()))
            browser.start_session()
            yield browser
            browser.delete_session()
        finally:
            process.terminate()


@pytest.mark.parametrize("which", ["report", "odd_report"])
@pytest.mark.parametrize("width", [500, 1100])
def test_nothing_is_cut_off(request, firefox, which, width):
    firefox.set_window_rect(width=width, height=800)
    firefox.navigate((request.getfixturevalue(which) / ONE_FILE).as_uri())
    assert firefox.execute_script(f"{OPEN_ALL}; return ({CUT_OFF})(7)", sandbox=None) == []


def test_a_link_opens_its_finding(report, firefox):
    firefox.navigate((report / ONE_FILE).as_uri())
    link = firefox.find_element("css selector", "#largest td a")
    finding = firefox.find_element("id", link.get_property("hash")[1:])
    link.click()
    assert finding.get_property("parentElement").get_property("open")
    assert "calls/" in finding.text


def test_it_prints_well(demo, report, firefox, tmp_path):
    firefox.navigate((report / ONE_FILE).as_uri())
    # The client has no method for this command of the WebDriver standard.
    printed = firefox._send_message("WebDriver:Print", {"background": True}, key="value")
    (tmp_path / "report.pdf").write_bytes(base64.b64decode(printed))
    on_screen = firefox.execute_script(f"{OPEN_ALL}; return document.querySelector('main').innerText")
    assert_it_prints_well(demo, pages_of(tmp_path / "report.pdf"), on_screen)
