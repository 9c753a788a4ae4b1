"""The HTML report, as a browser shows it."""
import json
import shutil
from xml.etree import ElementTree

import pytest

import browser
from glb_edit import Glb

FEW = ("--cases", 60)


def texts(driver, query):
    return [element.text for element in driver.find_elements("css selector", query)]


@pytest.mark.parametrize("flaw", [
    '<img src="missing.png">', '<img src="data:image/png;base64,AAAA">', '<a href="#none">a</a>',
    '<p style="width: 40rem">a</p>', '<script>0</script>',
    '<link rel="stylesheet" href="style.css">',
])
def test_the_inspection_notices(driver, tmp_path, flaw):
    page, head = tmp_path / "a.html", '<meta name="viewport" content="width=device-width">'
    (tmp_path / "style.css").write_text("")
    page.write_text(head + flaw)
    with pytest.raises(AssertionError):
        browser.inspect(driver, page)
    page.write_text(head + "sound")
    assert browser.inspect(driver, page)["text"] == "sound"


def test_a_passing_report(rigproof, driver, page):
    run = rigproof.json("run", "--cases", 200)
    found = browser.inspect(driver, page)
    assert texts(driver, "h1") == ["Pass"] and found["images"] > 20
    assert texts(driver, ".row > summary .name") == [p["name"] for p in run["properties"]]


def test_a_torn_hand_opens_with_its_picture_blame_and_repair(rigproof, driver, page):
    rigproof("run", "sample:misbound-patch", *FEW, code=1)
    browser.load(driver, page, browser.DESKTOP)
    assert texts(driver, "h1") == ["Fail"]
    first = driver.find_element("css selector", ".card")
    assert first.find_element("css selector", ".picture img").is_displayed()
    for wanted in ("hand_r", "Cause: weights", "rigproof skin repair", "rigproof replay"):
        assert wanted in first.text
    unfolded = browser.inspect(driver, page)["text"]
    assert "fault.glb" in unfolded and "vertices to blame" in unfolded.lower()


def test_a_regression_leads_the_report(rigproof, driver, page, tmp_path):
    for variant, label in (("sound", "main"), ("open-seam", "branch")):
        (tmp_path / "hero.glb").unlink(missing_ok=True)
        rigproof("skin", "sample", variant, "-o", "hero.glb")
        rigproof("run", "hero.glb", "--label", label, *FEW, code=None)
    rigproof("gate", "--baseline", "main", code=1)
    browser.inspect(driver, page)
    assert texts(driver, "h2")[:2] == ["Findings", "What changed"]
    assert texts(driver, ".change .badge")[0] == "new failure"
    assert "skin.named_seams on hero.glb" in texts(driver, ".change a")
    where = texts(driver, ".card b")[0].lower()
    assert all(f"hero.glb {where}: " in line for line in texts(driver, ".change p")[:2])


def test_the_report_of_a_failed_gate_does_not_say_pass(rigproof, driver, page):
    rigproof("run", "--suite", "arm.blend.*", "--label", "main", *FEW)
    rigproof("run", "--suite", "arm.blend.speed", *FEW)
    rigproof("gate", "--baseline", "main", code=1)
    browser.inspect(driver, page)
    assert texts(driver, "h1") == ["Fail"]


def test_among_fifty_bodies_the_faulty_come_first(rigproof, driver, page, tmp_path):
    rigproof("skin", "sample", "dead-hand", "-o", "models/zombie.glb")
    rigproof("skin", "sample", "sound", "-o", "models/npc0.glb")
    for number in range(1, 49):
        shutil.copy(tmp_path / "models/npc0.glb", tmp_path / f"models/npc{number}.glb")
    said = rigproof("run", "models", "--suite", "skin.ownership", "--suite", "skin.lint", code=1)
    assert len(said.stdout.splitlines()) < 100
    browser.load(driver, page, browser.DESKTOP)
    assert [name for name in texts(driver, ".body > a") if name] == ["models/zombie.glb"]
    assert driver.find_element("css selector", ".picture").location["y"] < 800
    browser.inspect(driver, page)
    assert len(set(texts(driver, ".body > a"))) == 50


def test_odd_names_stay_text_everywhere(rigproof, driver, page, tmp_path):
    names = {"hand_r": "<script>", "middle_01_r": '"; DROP', "middle_02_r": "`id`",
             "middle_03_r": "手_L", "index_01_r": "`touch ran`$(touch ran)\x1b[2J"}
    label, path = "<b>'`touch ran`&|", "m'é <i>`touch ran`.glb"
    rigproof("skin", "sample", "misbound-patch", "-o", "plain.glb")
    body = Glb(tmp_path / "plain.glb")
    for node in body.json["nodes"]:
        node["name"] = names.get(node["name"], node["name"])
    body.save(tmp_path / path)
    (tmp_path / "hands.json").write_text(json.dumps({"r": {
        "wrist": names["hand_r"], "middle": [names[f"middle_0{i}_r"] for i in (1, 2, 3)],
        "index": [names["index_01_r"], "index_02_r", "index_03_r"]}}))
    plain = rigproof.json("run", "plain.glb", "--db", "plain/runs.db", *FEW, code=1)
    for _ in range(2):
        said = rigproof("run", path, "--hands", "hands.json", "--label", label, *FEW, code=1)
    assert "\x1b" not in said.stdout
    odd = rigproof.json("report")
    assert [(p["verdict"], p["worst"]) for p in odd["properties"]] == \
        [(p["verdict"], p["worst"]) for p in plain["properties"]]

    rigproof("gate", "--baseline", 1, "--junit", "junit.xml", "--markdown", "gate.md", code=1)
    shown = browser.inspect(driver, page)["text"]
    junit = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert len(junit.findall(".//failure")) >= 6
    for name in list(names.values())[:4]:
        assert name in shown and name in "".join(junit.itertext())
    assert label in shown and path in shown and texts(driver, "i") == []
    assert not list(tmp_path.rglob("ran")) and "uid=" not in shown
