"""What the report leads with: a card for each cause, the contact sheet, and the table."""
import base64
import io
import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import Keys

import browser
import packed_turntable
from conftest import PROGRAM
from glb_edit import Glb
from packed_turntable import series
from rig_edit import Rig
from test_many_bodies import cast
from test_skin_reach import run as run_solver
from test_table import TIMES, Library

FEW = ("--cases", 20)
BOTH_WIDTHS = pytest.mark.parametrize("width", [browser.DESKTOP, browser.PHONE])
IN_VIEW = """const box = arguments[0].getBoundingClientRect();
             return box.height > 0 && box.top >= 0 && box.top + arguments[1] < innerHeight"""
# The WCAG contrast of each element's text against the nearest background behind it.
CONTRASTS = """
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(c => c / 255)
        .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const behind = node => (colour => colour == 'rgba(0, 0, 0, 0)' ? behind(node.parentElement)
                                                                   : colour)
        (getComputedStyle(node).backgroundColor);
    return [...document.querySelectorAll('h1, p, a, small, .badge, li, td, figcaption, pre')]
        .map(node => light(getComputedStyle(node).color) / light(behind(node)))
        .map(ratio => Math.max(ratio, 1 / ratio));"""


def find(driver, query):
    return driver.find_element("css selector", query)


def pictures(html):
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(text))), dtype=int)
            for text in re.findall(r'src="data:image/jpeg;base64,(.*?)"', html)]


def cards(page):
    return re.findall(r"<article.*?</article>", page.read_text(), re.S)


def violet_pixels(picture):
    red, green, blue = picture.transpose(2, 0, 1)
    return ((blue > green + 30) & (red > green + 15)).sum()


@pytest.mark.parametrize("variant, where, cause", [
    ("stiff-finger", "right middle finger", "weights"), ("dead-lod0", "right hand", "weights"),
    ("elbow-on-other-arm", "left elbow", "weights"), ("quantised-seam", "finger", "weights"),
    ("forearm-bad-bind", "left forearm", "binds"), ("orphaned-hand", "left hand", "hierarchy"),
    ("finger-pivots-outside", "right middle finger", "pivot")])
def test_one_cause_is_one_card_that_shows_it(rigproof, page, variant, where, cause):
    rigproof("run", f"sample:{variant}", *FEW, code=1)
    [card] = [card for card in cards(page) if ">error<" in card]
    assert where in card and f"Cause: {cause}" in card and "rigproof replay" in card
    assert violet_pixels(pictures(card)[0]) > 20, "the harm faces the camera"
    table = packed_turntable.in_page(rigproof.folder)[0]
    centre = table["frames"][table["shown"]]["centre_cm"]
    assert np.linalg.norm(table.mark("at fault")[table["shown"]] - centre) < table["radius_cm"]


def test_the_view_has_the_files_own_skin_and_the_repair(rigproof):
    rigproof("skin", "sample", "finger-on-wrist", "-o", "hero.glb")
    [finding] = [one for one in rigproof.json("run", "hero.glb", *FEW, code=1)["findings"]
                 if one["severity"] == "error"]
    table = packed_turntable.in_page(rigproof.folder)[0]
    assert [mesh["name"] for mesh in table["meshes"]] == ["as it is", "repaired"]
    rest_cm = 100 * Glb(rigproof.folder / "hero.glb")["POSITION"]
    for vertex in table.skin(0)[::40]:
        assert np.linalg.norm(rest_cm - vertex, axis=1).min() < 0.05
    shown = table["shown"]
    mended_cm = np.linalg.norm(table.skin(shown) - table.skin(shown, 1), axis=1)
    assert finding["harm_cm"] / 2 < mended_cm.max() < 1.2 * finding["harm_cm"]
    worst = mended_cm.argmax()
    assert table["bone"] == "hand_l"
    for key in ("harm", "weights"):
        assert series(table["meshes"][0][key])[worst] == pytest.approx(1)
        assert series(table["meshes"][1][key])[worst] < 0.5
    assert np.linalg.norm(table.skin(shown, 1)[worst] - table.mark("belongs here")[shown]) < 2


def test_each_clip_has_its_own_frames_and_command(rigproof, page):
    library = Library(rigproof)
    library.make({"Early": 6, "Late": 24})
    library.run(code=1)
    for card, table in zip(cards(page), packed_turntable.in_page(rigproof.folder), strict=True):
        clip, time_s = re.search(r"Clip: (\w+), at (.*?) s", card).groups()
        assert float(time_s) == {"Early": 0.2, "Late": 0.8}[clip]
        shown, tip = table["shown"], table.mark("moves most")
        assert table["frames"][shown]["time_s"] == pytest.approx(float(time_s))
        assert np.flatnonzero(np.linalg.norm(tip - tip[0], axis=1) > 50).tolist() == [shown]
        [number] = re.findall(r"rigproof replay (\d+)", card)
        assert rigproof.json("replay", number, code=1)["input"] == {"clip": clip}


def test_a_solvers_fault_on_a_body_has_a_view(rigproof, page):
    run_solver(rigproof, "sample:figure", "hand=150", code=1)
    assert "Cause: solver" in cards(page)[0] and "image/png" in cards(page)[0]
    table = packed_turntable.in_page(rigproof.folder)[0]
    joints = dict(zip((joint["name"] for joint in table["meshes"][0]["joints"]), table.joints()))
    assert min(np.linalg.norm(joints[wrist][table["shown"]] - table.mark("target")[0])
               for wrist in ("hand_l", "hand_r")) < 5


def test_properties_that_measure_one_miss_share_a_card(rigproof, page):
    run = rigproof.json("run", "--subject", PROGRAM.parent / "subjects/faulty.so",
                        "--suite", "arm.reach.position", "--suite", "arm.reach.workspace",
                        "--suite", "arm.reach.nearest", "--cases", 2000, code=1,
                        env=dict(rigproof.env, FAULTY_SUBJECT="bad_region"))
    failed = [one["name"] for one in run["properties"] if one["verdict"] == "fail"]
    [card] = cards(page)
    assert len(failed) > 1 and all(f">{name}</a>" in card for name in failed)


def test_a_merged_run_has_the_pictures_of_its_shards(rigproof, page):
    for shard in ("1/2", "2/2"):
        rigproof("run", "sample:stiff-finger", "--shard", shard, *FEW, code=None)
    rigproof("merge", "reports/rigproof.db", "reports/rigproof.db", code=1)
    merged = pictures(page.read_text())
    rigproof("run", "sample:stiff-finger", *FEW, code=1)
    whole = pictures(page.read_text())
    assert len(merged) == len(whole) >= 7 and all(map(np.array_equal, merged, whole))


def test_a_run_without_illustrations_shows_its_propertys_picture(rigproof, page):
    rigproof("run", "sample:stiff-finger", *FEW, code=1)
    with closing(sqlite3.connect(page.parent / "rigproof.db")) as database, database:
        database.execute("DELETE FROM illustrations")
    rigproof("report", code=None)
    assert "image/png" in cards(page)[0]


def test_a_pass_shows_each_bodys_hands_in_each_pose(rigproof, driver, page):
    rigproof("run", "sample", "sample:sound-glove", *FEW)
    browser.load(driver, page, browser.DESKTOP)
    tiles = driver.find_elements("css selector", ".tiles figure")
    assert [tile.text.split()[0] for tile in tiles] == ["flat", "relaxed", "grip", "fist"] * 2
    assert driver.execute_script(IN_VIEW, tiles[0], 100)
    assert not driver.find_elements("css selector", "body > details[open]")
    flat, *_, fist = pictures(page.read_text().split('id="bodies"')[1])[:4]
    for side in np.split(np.arange(flat.shape[1]), 2):
        open_px, closed_px = ((tile[:, side, 0] > tile[:, side, 2]).sum() for tile in (flat, fist))
        assert open_px > 1.15 * closed_px > 1000


@BOTH_WIDTHS
def test_the_cause_comes_first_and_a_cell_opens_its_evidence(rigproof, driver, page, width):
    library = Library(rigproof)
    library.make({"Early": 6, "Late": 24})
    library.run(code=1)
    browser.load(driver, page, width)
    assert driver.execute_script(IN_VIEW, find(driver, ".facts"), 20)
    assert driver.execute_script(IN_VIEW, find(driver, ".views"), 250)
    assert not find(driver, "#finding-2").is_displayed()
    for name, key, wanted in [("Early", None, "Clip: Early"), ("Late", Keys.ENTER, "Clip: Late"),
                              ("fist", None, "fist"), ("Idle", Keys.ENTER, "skin.clips")]:
        link = driver.find_element("xpath", f"//tr[starts-with(th, '{name}')]//a")
        driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", link)
        link.send_keys(key) if key else link.click()
        target = find(driver, ":target")
        assert wanted in target.text and driver.execute_script(IN_VIEW, target, 20)
    browser.assert_quiet(driver, page)


@pytest.mark.parametrize("scheme, is_dark", [("light", False), ("dark", True)])
def test_its_text_can_be_read_in_light_and_dark(rigproof, driver, page, scheme, is_dark):
    rigproof("run", "sample:stiff-finger", "sample:paw", *FEW, code=1)
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                           {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
    browser.load(driver, page, browser.DESKTOP)
    paper = find(driver, "body").value_of_css_property("background-color")
    assert (int(re.search(r"\d+", paper)[0]) < 128) == is_dark
    assert min(driver.execute_script(CONTRASTS)) >= 4.5


def test_a_cast_of_fifty_makes_a_small_page(rigproof, driver, page):
    folder = cast(rigproof, 45, "figure")
    for variant in ("stiff-finger", "dead-lod0", "orphaned-hand", "shoulder-seam", "palm-on-thumb"):
        rigproof("skin", "sample", variant, "-o", folder / f"{variant}.glb")
    rigproof("run", "cast", "--suite", "skin.lint", "--suite", "skin.named_*", "--suite",
             "skin.random_seams", *FEW, code=1)
    assert page.stat().st_size < 4.5e6
    assert sum('class="turntable"' in card for card in cards(page) if ">error<" in card) >= 5
    browser.inspect(driver, page)
    assert len(driver.find_elements("css selector", ".tiles img")) == 50 * 4
    assert len(driver.find_elements("css selector", ".table tbody tr")) == 50


def test_pictures_past_the_pages_budget_are_left_out_and_it_says_so(rigproof, page):
    rigproof("run", cast(rigproof, 24, "stiff-finger"), "--suite", "skin.lint", "--suite",
             "skin.named_*", code=1)
    with closing(sqlite3.connect(page.parent / "rigproof.db")) as database, database:
        database.execute("UPDATE blobs SET content = zeroblob(200000) WHERE id IN "
                         "(SELECT content FROM illustrations)")
    rigproof("report", code=None)
    assert page.stat().st_size < 13e6 and 'class="turntable"' in cards(page)[0]
    assert "pictures are left out" in cards(page)[23] and "hands are left out" in page.read_text()


def test_two_faults_of_one_clip_replay_their_own_properties(rigproof, page):
    library = Library(rigproof)
    rig = library.make({"Wave": 6}, sound=())
    rig.add_turns("hand_l", [1, 0, 0], TIMES, 175 * np.sin(np.pi * TIMES))
    rig.save(rigproof.folder / "hero.glb")
    library.run(code=1)
    errors = [card for card in cards(page) if ">error<" in card]
    names = [rigproof.json("replay", re.search(r"rigproof replay (\d+)", card)[1], code=1)["name"]
             for card in errors]
    assert sorted(names) == ["skin.clip_joints", "skin.clip_motion"]
    assert all(f">{name}</a>" in card for name, card in zip(names, errors))


def test_one_mistake_in_many_clips_leaves_a_view_for_another_fault(rigproof, page):
    library = Library(rigproof)
    rig = library.make({f"Take {key}": key for key in range(5, 18)}, sound=())
    rig.add_clip("Wring").add_turns("hand_l", [1, 0, 0], TIMES, 175 * np.sin(np.pi * TIMES))
    rig.save(rigproof.folder / "hero.glb")
    library.run(code=1)
    [card] = [card for card in cards(page) if "wrung-skin" in card and ">error<" in card]
    assert 'class="turntable"' in card and "image/jpeg" in card


def test_a_waived_finding_is_shown_as_it_was(rigproof):
    rigproof("run", "sample:wrong-finger", *FEW, code=1)
    before = packed_turntable.in_page(rigproof.folder)[0]
    rigproof("waive", "--finding", 1, "--reason", "a glove", "--until", "2099-01-01")
    rigproof("run", "sample:wrong-finger", *FEW)
    after = packed_turntable.in_page(rigproof.folder)[0]
    for name in ("at fault", "belongs here"):
        assert np.allclose(after.mark(name), before.mark(name), atol=0.1)


def test_skin_belongs_on_its_bone_in_a_body_that_rests_posed(rigproof):
    rigproof("skin", "sample", "elbow-on-other-arm", "-o", "hero.glb")
    rig = Rig(rigproof.folder / "hero.glb")
    rig.turn("upperarm_r", [0, 0, 1], 60)
    rig.save(rigproof.folder / "hero.glb")
    rigproof("run", "hero.glb", "--suite", "skin.lint", code=1)
    table = packed_turntable.in_page(rigproof.folder)[0]
    joints = dict(zip((joint["name"] for joint in table["meshes"][0]["joints"]), table.joints()))
    assert np.linalg.norm(table.mark("belongs here") - joints["lowerarm_l"], axis=1).max() < 12
