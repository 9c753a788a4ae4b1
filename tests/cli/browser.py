"""Opens a report in headless Chromium, and checks what must hold for every report."""
import json
import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

DESKTOP, PHONE = 1280, 375
QUIET = ["--headless", "--disable-dev-shm-usage", "--disable-quic",
         "--no-first-run", "--disable-background-networking", "--disable-component-update",
         "--disable-sync",
         # Chromium looks up its maker's hosts even with the flags above.
         "--host-resolver-rules=MAP * ~NOTFOUND"]
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader",
                  "--disable-gpu-compositing", "--disable-accelerated-2d-canvas"]
# Without a GPU, Chromium remarks on its own copying of any WebGL picture.
SOFTWARE_REMARK = "GPU stall due to ReadPixels"
VIEWER = "".join(path.read_text(encoding="utf-8") for path in
                 sorted((Path(__file__).parents[2] / "src/report/viewer").glob("*.js")))
INSPECT = """
    document.querySelectorAll('details').forEach(part => part.open = true);
    const all = query => [...document.querySelectorAll(query)];
    return {
        images: document.images.length,
        broken: all('img').filter(i => !i.complete || !i.naturalWidth).map(i => i.alt),
        dead_links: all('a[href^="#"]').filter(a => all(a.hash).length != 1).map(a => a.hash),
        scripts: all('script:not([type="application/octet-stream"])').map(s => s.text),
        width: document.documentElement.scrollWidth,
        text: document.body.innerText,
    };"""


def start(*flags):
    options = webdriver.ChromeOptions()
    for flag in QUIET + SOFTWARE_WEBGL + [*flags] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def requests(driver, page):
    events = (json.loads(entry["message"])["message"] for entry in driver.get_log("performance"))
    return [event["params"]["request"]["url"] for event in events
            if event["method"] == "Network.requestWillBeSent"
            and event["params"]["documentURL"] == page]


def load(driver, path, width):
    driver.get("about:blank")
    driver.get_log("browser"), driver.get_log("performance")
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width == PHONE})
    driver.get(path.as_uri())


def assert_quiet(driver, path):
    """Since it loaded, the page has logged nothing and asked for nothing."""
    assert [entry for entry in driver.get_log("browser")
            if SOFTWARE_REMARK not in entry["message"]] == []
    assert [url for url in requests(driver, path.as_uri())
            if not url.startswith("data:")] == [path.as_uri()]


def inspect(driver, path):
    """What the page holds with everything unfolded."""
    for width in (PHONE, DESKTOP):
        load(driver, path, width)
        found = driver.execute_script(INSPECT)
        assert_quiet(driver, path)
        assert found["broken"] == found["dead_links"] == []
        assert [script.split() for script in found["scripts"]] in ([], [VIEWER.split()])
        assert found["width"] <= width
    return found
