"""The report's 3D view, as a reader works it."""
import base64
import io
import json
import re
import zlib

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

import browser
from clip_edit import Y
from conftest import Rigproof
from faulty_clips import ELBOW, LOWER, Reach
from morph_edit import Morphed
from packed_turntable import Turntable

MARKUP = "</script><img src=x onerror=alert(1)>"
TURNTABLE = re.compile(r'(?<=class="turntable">)[^<]*')
BOTH_WIDTHS = pytest.mark.parametrize("width", [browser.DESKTOP, browser.PHONE])
SWELLING_CM = 0.5


@pytest.fixture(scope="module")
def torn(tmp_path_factory):
    """The page of a fault in the weights."""
    folder = tmp_path_factory.mktemp("torn")
    Rigproof(folder)("run", "sample:misbound-patch", "--cases", 20, code=1)
    return folder / "reports/index.html"


class Swelling(Reach, Morphed):
    """While it reaches, a morph lifts the skin of the left hand."""

    def __init__(self, rigproof):
        super().__init__(rigproof, name=MARKUP)
        self.offsets_cm = self.in_hand() * SWELLING_CM * Y
        self.add_target("Lift", self.offsets_cm).drive(self.rise, self.times)


@pytest.fixture(scope="module")
def spiked(tmp_path_factory):
    """The page of a clip with a spike, and its body. Markup names the clip and the bone."""
    folder = tmp_path_factory.mktemp("spiked")
    body = Swelling(Rigproof(folder))
    body.bent += body.pulse(40)
    body.bend(body.bent).node("lowerarm_l")["name"] += MARKUP
    Rigproof(folder)("run", body.saved(), "--suite", "skin.clip_motion", code=1)
    return folder / "reports/index.html", body


class View:
    """The first on the page."""

    def __init__(self, driver, path, width=browser.DESKTOP):
        browser.load(driver, path, width)
        self.driver, self.node = driver, driver.find_element("css selector", ".viewer")
        self.canvas = self.find("canvas")
        driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.node)
        self.opening = self.pixels()

    def find(self, query):
        return self.node.find_element("css selector", query)

    def pixels(self):
        WebDriverWait(self.driver, 60, 0.02).until(
            lambda _: self.node.get_attribute("aria-busy") == "false")
        url = self.driver.execute_script("return arguments[0].toDataURL()", self.canvas)
        return np.array(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))), dtype=int)

    def differs(self, before=None):
        before = self.opening if before is None else before
        return (np.abs(self.pixels() - before).max(axis=2) > 24).sum() > 100

    def skin(self):
        """The middle of the skin on the canvas, as x and y, and its area."""
        rows, columns = np.nonzero(self.pixels()[..., 3] > 128)
        return columns.mean(), rows.mean(), len(rows)

    def touch(self, *paths):
        """Each path is a finger's first and last offsets from the middle of the canvas."""
        middle = np.array(self.driver.execute_script(
            "const box = arguments[0].getBoundingClientRect();"
            "return [box.x + box.width / 2, box.y + box.height / 2]", self.canvas))
        for share in np.linspace(0, 1, 5):
            points = [dict(zip("xy", middle + np.array(a) * (1 - share) + np.array(b) * share))
                      for a, b in paths]
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
                "type": "touchMove" if share else "touchStart", "touchPoints": points})
        self.driver.execute_cdp_cmd("Input.dispatchTouchEvent",
                                    {"type": "touchEnd", "touchPoints": []})


def shows_only_stills(driver):
    return (not driver.find_elements("css selector", ".viewer, .live")
            and driver.find_element("css selector", ".views .stills img").is_displayed())


@BOTH_WIDTHS
def test_it_turns_pans_and_zooms(driver, torn, width):
    view = View(driver, torn, width)
    area = view.skin()[2]
    assert area > 5000
    ActionChains(driver, duration=0).drag_and_drop_by_offset(view.canvas, 72, 0).perform()
    assert view.differs()
    view.canvas.send_keys(Keys.LEFT * 3)
    assert not view.differs(), "the keys undo the drag"
    view.canvas.send_keys(Keys.UP)
    assert view.differs()
    view.canvas.send_keys(Keys.HOME, "---")
    x, _, smaller = view.skin()
    assert smaller < area
    view.canvas.send_keys(Keys.SHIFT, Keys.RIGHT)
    assert view.skin()[0] > x + 5
    view.find('[aria-label="Reset the view"]').click()
    assert not view.differs()
    browser.assert_quiet(driver, torn)


def test_fingers_turn_it_and_still_scroll_the_page(driver, torn):
    view = View(driver, torn, browser.PHONE)
    view.touch([(-40, 0), (40, 0)])
    assert view.differs()
    view.canvas.send_keys(Keys.HOME)
    area = view.skin()[2]
    view.touch([(-90, 0), (-30, 0)], [(90, 0), (30, 0)])
    assert view.skin()[2] < area / 2
    view.canvas.send_keys(Keys.HOME)
    top = driver.execute_script("return scrollY")
    view.touch([(0, 40), (0, -40)])
    WebDriverWait(driver, 60).until(lambda _: driver.execute_script("return scrollY") > top)
    assert not view.differs()


@BOTH_WIDTHS
def test_each_control_changes_the_picture_and_changes_it_back(driver, torn, width):
    view = View(driver, torn, width)
    slider, skeleton = view.find("[type=range]"), view.find("[type=checkbox]")
    assert "the failing frame" in slider.get_attribute("aria-valuetext")
    slider.send_keys(Keys.HOME)
    at_rest = view.pixels()
    assert view.differs() and view.find(".frame-label").text == "at rest"
    slider.send_keys(Keys.RIGHT * 2)
    assert view.differs(at_rest) and view.find(".frame-label").text == "≈ at rest"
    slider.send_keys(Keys.END)
    assert not view.differs()
    for mode in ("clay", "weights"):
        before = view.pixels()
        view.find(f"[value={mode}]").click()
        assert view.differs(before)
    assert view.find(".legend-title").text.startswith("weight of ")
    view.find("[value=weights]").send_keys(Keys.LEFT)
    assert not view.differs()
    for is_on in (True, False):
        skeleton.send_keys(Keys.SPACE)
        assert view.differs() == is_on
    Select(view.find("select")).select_by_visible_text("repaired")
    left, right = np.array_split(view.pixels(), 2, axis=1)
    assert view.find(".panes").text.split("\n") == ["as it is", "repaired"]
    assert (left[..., 3] > 128).sum() != (right[..., 3] > 128).sum() > 1000
    assert driver.execute_script("return document.documentElement.scrollWidth") <= width
    Select(view.find("select")).select_by_visible_text("nothing")
    assert not view.differs()
    browser.assert_quiet(driver, torn)


def test_a_clip_plays_and_names_stay_text(driver, spiked):
    page, _ = spiked
    view = View(driver, page)
    assert view.find("[type=checkbox]").is_selected(), "a bone is to blame, and not its weights"
    label = view.find(".frame-label")
    assert label.text == "at 1.5 s"
    view.find(".play").send_keys(Keys.ENTER)
    WebDriverWait(driver, 60, 0.02).until(lambda _: label.text.startswith("at 0."))
    view.find(".play").send_keys(Keys.ENTER)
    assert view.find(".play").text == "Play" and not view.differs(view.pixels())
    card = driver.find_element("css selector", ".card")
    assert f"lowerarm_l{MARKUP}" in card.text and f" {MARKUP}" in card.text
    assert not driver.find_elements("css selector", "[onerror]")
    browser.assert_quiet(driver, page)


def rewritten(page, folder, change):
    """A copy of the page, in which each turntable's JSON has been through `change`."""
    def repack(match):
        return base64.b64encode(change(unpacked(match[0]))).decode()
    copy = folder / "copy.html"
    copy.write_text(TURNTABLE.sub(repack, page.read_text(encoding="utf-8")), encoding="utf-8")
    return copy


def unpacked(text):
    return Turntable(base64.b64decode(text))


def packed(table, **changes):
    return zlib.compress(json.dumps({**table, **changes}).encode())


def test_markup_in_any_name_of_the_data_stays_text(driver, torn, tmp_path):
    def rename(table):
        for item in table["meshes"] + table["marks"] + table["frames"]:
            item.update(name=MARKUP, label=MARKUP)
        return packed(table, harm_title=MARKUP, bone=MARKUP)
    page = rewritten(torn, tmp_path, rename)
    view = View(driver, page, browser.PHONE)
    Select(view.find("select")).select_by_visible_text(MARKUP)
    for query in (".legend-title", ".frame-label", ".panes span"):
        assert view.find(query).get_attribute("textContent") == MARKUP
    assert driver.execute_script("return document.documentElement.scrollWidth") <= browser.PHONE
    browser.assert_quiet(driver, page)


def test_a_second_turntable_brings_its_own_frames(driver, torn, spiked, tmp_path):
    table = unpacked(TURNTABLE.search(spiked[0].read_text(encoding="utf-8"))[0])
    [mesh] = table["meshes"]
    second = base64.b64encode(packed(table, meshes=[mesh, {**mesh, "name": "baseline"}])).decode()
    page, stills = tmp_path / "two.html", '<div class="stills">'
    page.write_text(torn.read_text(encoding="utf-8").replace(
        stills, f'<script type="application/octet-stream" class="turntable">{second}</script>'
        + stills, 1), encoding="utf-8")
    view = View(driver, page)
    Select(view.find("select")).select_by_visible_text("baseline")
    assert view.differs() and view.find(".frame-label").text == "at 1.5 s"
    assert not view.find("[value=weights]").is_displayed()
    Select(view.find("select")).select_by_visible_text("nothing")
    assert not view.differs()


def test_its_skinning_agrees_with_the_file(driver, spiked):
    page, body = spiked
    key = 45
    driver.get("about:blank")
    bind_cm, shown_cm = np.reshape(driver.execute_script(browser.VIEWER + """
        return unpackTurntable(arguments[0]).then(({meshes: [mesh], shown}) =>
            [[...mesh.bind_cm], [...skinAt(mesh, shown)]]);
        """, TURNTABLE.search(page.read_text(encoding="utf-8"))[0]), (2, -1, 3))
    body.turn(f"lowerarm_l{MARKUP}", ELBOW, body.bent[key]).turn("upperarm_l", LOWER, 45)
    skin = body.json["skins"][0]
    palette = np.array([body.world(joint) for joint in skin["joints"]]) @ body.read(
        skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
    morphed_cm = body.rest_cm + body.rise[key] * body.offsets_cm
    points = np.c_[morphed_cm / 100, np.ones(len(morphed_cm))]
    wanted_cm = 100 * np.einsum("vi,vijk,vk->vj", body["WEIGHTS_0"], palette[body["JOINTS_0"]],
                                points)[:, :3]
    vertices = [np.linalg.norm(body.rest_cm - place, axis=1).argmin() for place in bind_cm]
    assert body.in_hand()[vertices].sum() > 100
    assert np.linalg.norm(shown_cm - wanted_cm[vertices], axis=1).max() < SWELLING_CM / 4


@pytest.mark.parametrize("change", [
    lambda table: packed(table)[:-40], lambda table: packed(table, version=2),
    lambda table: packed(table, frames=table["frames"] * 2)], ids=["cut", "later", "unsound"])
def test_the_stills_stand_in_for_unreadable_data(driver, torn, tmp_path, change):
    page = rewritten(torn, tmp_path, change)
    browser.load(driver, page, browser.DESKTOP)
    WebDriverWait(driver, 60, 0.02).until(
        lambda _: not driver.find_elements("css selector", "#finding-1 .live"))
    assert driver.find_element("css selector", "#finding-1 .stills img").is_displayed()
    browser.assert_quiet(driver, page)


def test_the_stills_stand_in_without_webgl(torn):
    with browser.start("--disable-webgl") as driver:
        browser.load(driver, torn, browser.DESKTOP)
        assert driver.find_elements("css selector", "button.copy"), "the script has run"
        assert shows_only_stills(driver)
        browser.assert_quiet(driver, torn)


def test_the_stills_stand_in_without_scripts(driver, torn):
    driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        browser.load(driver, torn, browser.DESKTOP)
        assert shows_only_stills(driver)
    finally:
        driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})


def test_the_stills_return_when_the_context_is_lost(driver, torn):
    view = View(driver, torn)
    driver.execute_script("""
        WebGL2RenderingContext.prototype.drawArrays = function () {
            this.getExtension("WEBGL_lose_context")?.loseContext();
        }""")
    view.find("[value=clay]").click()
    WebDriverWait(driver, 60, 0.02).until(shows_only_stills)


def test_a_link_unfolds_its_target(driver, torn):
    browser.load(driver, torn, browser.DESKTOP)
    link = driver.find_element("css selector", '.card a[href^="#"]')
    name = link.get_dom_attribute("href")[1:]
    target = driver.find_element("id", name)
    assert not target.get_attribute("open")
    link.send_keys(Keys.ENTER)
    assert target.get_attribute("open") and target.is_displayed()
    driver.refresh()
    assert driver.find_element("id", name).get_attribute("open")


def test_a_command_is_copied(driver, torn):
    browser.load(driver, torn, browser.DESKTOP)
    copy = driver.find_element("css selector", "button.copy")
    copy.send_keys(Keys.ENTER)
    WebDriverWait(driver, 60, 0.02).until(lambda _: copy.text == "Copied")
    field = driver.execute_script(
        "return document.body.appendChild(document.createElement('textarea'))")
    field.send_keys(Keys.CONTROL, "v")
    assert field.get_attribute("value") == driver.find_element("css selector", ".command").text
