"""The table of bodies against poses and clips, and each failing clip's own evidence."""
import json
from xml.etree import ElementTree

import browser
import numpy as np
import pytest
from clip_edit import Z, Animated
from conftest import ROOT
from morph_edit import figure
from test_store import DATABASE, rows
from test_summaries import FILES
from test_waivers import TERMS, Project

TIMES = np.linspace(0, 1, 31)
HOSTILE = "<b>Walk</b> *x* '; --"
FIXED = ["skin.clip*", "skin.named_*", "skin.staged_poses"]


class Library(Project):
    def make(self, spikes, sound=("Idle",), name="hero.glb"):
        """In each clip of `spikes` one key of the right elbow, which that gives, is 90° off."""
        self.rigproof("skin", "sample", "figure", "-o", name, "--force")
        rig = Animated(self.folder / name)
        rig.json["animations"] = []
        for clip, key in [*((clip, None) for clip in sound), *spikes.items()]:
            degrees = [90 * (i == key) for i in range(len(TIMES))]
            rig.add_clip(clip).add_turns("lowerarm_r", [0, 1, 0], TIMES, degrees)
        rig.save(self.folder / name)
        self.configure(bodies=["hero.glb"], suites=FIXED)
        return rig

    def run(self, *args, code):
        return self.rigproof.json("run", "--jobs", 1, *args, code=code)

    def verdicts(self, *args, code):
        return {name: cell["verdict"] for name, cell in cells(self.run(*args, code=code)).items()}


@pytest.fixture
def library(rigproof):
    return Library(rigproof)


def cells(run, kind="clip", body=0):
    return {cell["name"]: cell for cell in run["table"][body]["cells"] if cell["kind"] == kind}


def without_ids(run):
    return [(row["body"], {**cell, "failure": bool(cell.get("failure"))})
            for row in run["table"] for cell in row["cells"]]


def test_a_cell_for_each_body_and_pose_or_clip(library):
    run = library.run("sample", "sample:cross-hand", *(f"--suite={name}" for name in FIXED), code=1)
    assert [row["body"] for row in run["table"]] == ["sample", "sample:cross-hand"]
    for row in run["table"]:
        assert [cell["name"] for cell in row["cells"]] == [
            "flat", "relaxed", "grip", "fist", "Grab", "Wave"]
    assert all(cell["verdict"] in ("pass", "warn") and cell["share"] <= 1
               for cell in run["table"][0]["cells"])
    fist = cells(run, "pose", 1)["fist"]
    failed = [one for one in run["properties"]
              if one["verdict"] == "fail" and one["worst_case"]["input"] == {"pose": "fist"}]
    assert set(fist["properties"]) >= {one["name"] for one in failed}
    assert fist["share"] == pytest.approx(max(one["worst"] / one["limit"] for one in failed), 0.01)
    assert (fist["verdict"], fist["findings"], fist["time_s"]) == ("fail", [1], None)
    assert rows(library.folder / DATABASE, "SELECT body, kind, name, verdict, share, failure FROM "
                "v_cells ORDER BY body, kind DESC, number") == [
        (row["body"], *(cell.get(key) for key in ("kind", "name", "verdict", "share", "failure")))
        for row in run["table"] for cell in row["cells"]]


def test_every_failing_clip_has_its_finding_and_replays(library):
    spikes = {f"Clip{key}": key for key in range(3, 28, 2)}
    library.make(spikes)
    run = library.run(code=1)
    assert cells(run)["Idle"]["verdict"] == "pass"
    for name, key in spikes.items():
        cell = cells(run)[name]
        finding = run["findings"][cell["findings"][0] - 1]
        assert (cell["verdict"], finding["severity"], finding["clip"]) == ("fail", "error", name)
        assert cell["time_s"] == finding["time_s"] == pytest.approx(TIMES[key], abs=0.02)
        replayed = library.rigproof.json("replay", cell["failure"], code=1)
        assert (replayed["name"], replayed["input"]) == (cell["properties"][0], {"clip": name})
    said = library.rigproof("report").stdout
    assert said.count("error:") == 1 and "13 of 14 clips (Clip3 at 0.1 s, " in said
    assert len(said.splitlines()) < 60


def test_each_picture_shows_its_own_clip(library):
    library.make({"Early": 5, "Late": 25})
    library.run(code=1)
    assert {json.loads(one)["clip"] for one, in rows(
        library.folder / DATABASE, "SELECT input FROM examples JOIN attachments ON id = example_id "
        "WHERE name = 'fault.png'")} == {"Early", "Late"}


def test_clips_of_one_name_have_their_own_cells(library):
    library.make({"Take": 9}, sound=["Take"])
    assert library.verdicts(code=1) == {"Take": "pass", "Take (clip 2)": "fail"}


def test_every_clip_that_warns_has_its_cell(library):
    rig = library.make({})
    for number in range(9):
        rig.add_clip(f"Still{number}").add_turns("index_01_r", Z, [0, 1], [10, 10])
    rig.save(library.folder / "hero.glb")
    warned = [cell for cell in cells(library.run(code=0)).values() if cell["verdict"] == "warn"]
    assert len(warned) == 9
    assert "frozen" in library.rigproof.json("replay", warned[-1]["failure"])["message"]


def test_a_pose_that_fits_no_bone_is_inconclusive(library):
    library.make({})
    (library.folder / "poses").mkdir()
    (library.folder / "poses/tail.json").write_text('{"bones": {"tail": [0.5, 0, 0, 1]}}')
    cell = cells(library.run("--poses", "poses", code=3), "pose")["tail"]
    assert (cell["verdict"], cell["share"], cell["failure"]) == ("inconclusive", None, None)


def test_shards_copies_and_pruning_keep_the_table(library):
    library.make({"First": 9}, sound=[])
    rig = Animated(library.folder / "hero.glb")
    # More clips than one block of cases holds, so that two shards share a property.
    first, = rig.json["animations"]
    rig.add_clip("Idle").add_turns("lowerarm_r", Z, [0], [0])
    idle = rig.json["animations"].pop()
    rig.json["animations"] += [*({**idle, "name": f"Idle{i}"} for i in range(515)),
                               {**first, "name": "Last"}]
    rig.save(library.folder / "hero.glb")
    whole = library.run(code=1)
    for shard in (1, 2):
        library.run("--shard", f"{shard}/2", "--db", f"{shard}.db", code=None)
    merged = library.rigproof.json("merge", "all.db", "1.db", "2.db", code=1)
    assert (without_ids(merged), merged["findings"]) == (without_ids(whole), whole["findings"])
    library.rigproof("merge", DATABASE, "all.db")
    library.rigproof("prune", "--keep", 1)
    copied = library.rigproof.json("report")
    assert without_ids(copied) == without_ids(whole)
    assert rows(library.folder / DATABASE, "SELECT count(*) FROM v_cells") == [(517 + 4,)]
    assert library.rigproof.json("replay", cells(copied)["Last"]["failure"], code=1)["input"] == {
        "clip": "Last"}


def test_the_reports_name_the_failing_clips(library):
    library.make({HOSTILE: 15})
    library.run("hero.glb", "sample", *FILES, code=1)
    assert r"1 of 2 clips (\<b\>Walk\</b\> \*x\* '; -- at 0.5 s)" in (
        library.folder / "out/summary.md").read_text()
    with browser.start() as driver:
        browser.inspect(driver, library.folder / "reports/index.html")
        table = [[cell.text for cell in row.find_elements("css selector", "th, td")]
                 for row in driver.find_elements("css selector", ".table tr")]
    assert table[0] == ["Pose or clip", "hero.glb", "sample"]
    name, own, other = table[1]
    assert (name, other) == (f"{HOSTILE} clip", "none")
    assert own.startswith("fail") and "at 0.5 s; finding 1; replay" in own


def test_a_staged_failure_is_staged_everywhere(library):
    library.start("cross-hand", "skin.named_poses", "skin.staged_poses")
    for folder, finger in [("calm", "ring"), ("rough", "index")]:
        Animated(library.folder / "hero.glb").save_pose(
            library.folder / folder, {f"{finger}_01_r": (Z, 40)}, "grip")
    library.configure(poses="calm", staged_poses="rough")
    run = library.run("--label", "main", *FILES, code=0)
    assert [(cell["kind"], cell["verdict"]) for cell in run["table"][0]["cells"]] == [
        ("pose", "pass"), ("staged_pose", "staged")]
    assert [(one["verdict"], one["staged"]) for one in run["properties"]] == [
        ("pass", False), ("waived", True)]
    assert run["findings"][0]["staged"] and run["findings"][0]["severity"] == "warning"
    skipped = ElementTree.parse(library.folder / "out/junit.xml").find(".//skipped")
    assert "Finding (staged, " in skipped.text
    library.run("--shard", "1/1", code=0)
    merged = library.rigproof("merge", DATABASE, DATABASE).stdout
    gate = library.rigproof("gate").stdout
    page = (library.folder / "reports/index.html").read_text()
    assert 'waived">staged<' in page and ">waived<" not in page
    for told in merged, gate, (library.folder / "out/summary.md").read_text():
        assert "staged: " in told.replace("*", "").replace(" `skin.staged_poses`", ":")
        assert "waived" not in told.lower()


@pytest.mark.parametrize("how", ["finding", "clip", "failure", "by hand"])
def test_a_clips_waiver_hides_no_other_clip(library, how):
    library.make({"Known": 9})
    cell = cells(library.run(code=1))["Known"]
    if how == "by hand":
        code = library.rigproof.json("report")["findings"][0]["code"]
        library.configure(waivers=[{"finding": code, "body": "hero.glb", "clip": "Known",
                                    "reason": "a twitch", "until": "2099-06-30"}])
    else:
        args = {"finding": ["--finding=1"], "clip": ["--finding=1", "--clip=Known"],
                "failure": [cell["failure"]]}
        library.rigproof("waive", *args[how], *TERMS)
    run = library.run("--label", "main", code=0)
    assert [cells(run)["Known"][key] for key in ("verdict", "findings", "time_s")] == [
        "waived", [1], cell["time_s"]]
    library.make({"New": 9, "Known": 9})
    assert library.verdicts(code=1) == {"Idle": "pass", "Known": "waived", "New": "fail"}
    said = library.rigproof.refuses("waive", "--finding=1", "--clip=Known", *TERMS)
    assert "does not show" in said
    library.rigproof("waive", "--finding=1", *TERMS)
    assert library.verdicts(code=0) == {"Idle": "pass", "Known": "waived", "New": "waived"}
    library.rigproof("gate")


@pytest.mark.parametrize("by_0_1", [False, True])
def test_a_waiver_of_weights_hides_no_bad_clip(library, by_0_1):
    library.start("cross-hand")
    if by_0_1:
        old = json.loads((ROOT / "fixtures/formats/1/waived.json").read_text())["waivers"]
        library.configure(waivers=[{**one, "body": "hero.glb"} for one in old
                                   if one["body"] == "cross-hand.glb"])
    else:
        library.run(code=1)
        library.rigproof("waive", "--finding=1", *TERMS)
    assert library.verdicts(code=0) == {"Grab": "waived", "Wave": "waived"}
    rig = Animated(library.folder / "hero.glb").add_clip("Twitch")
    rig.add_turns("hand_r", Z, TIMES, [80 * (i == 9) for i in range(len(TIMES))])
    rig.save(library.folder / "hero.glb")
    assert library.verdicts(code=1)["Twitch"] == "fail"


def test_a_morph_targets_waiver_holds_in_every_clip_that_plays_it(library):
    body = figure(library.rigproof)
    body.add_target("Thorn", body.spike(20)).drive([0, 1], [0, 1])
    body.json["animations"].append({**body.json["animations"][0], "name": "Again"})
    body.save(library.folder / "hero.glb")
    library.configure(bodies=["hero.glb"], suites=FIXED)
    assert library.verdicts(code=1) == {"Flex": "fail", "Again": "fail"}
    library.rigproof("waive", "--finding=1", "--clip=Again", *TERMS)
    assert library.verdicts(code=1) == {"Flex": "fail", "Again": "waived"}
    library.rigproof("waive", "--finding=1", *TERMS)
    assert library.verdicts(code=0) == {"Flex": "waived", "Again": "waived"}


def test_two_faults_of_one_clip_are_waived_apart(library):
    rig = library.make({"Known": 9})
    rig.add_turns("lowerarm_l", [0, 1, 0], TIMES, 70 * np.sin(np.pi * TIMES))
    rig.save(library.folder / "hero.glb")
    for left in (2, 1):
        errors = [one for one in library.run(code=1)["findings"] if one["severity"] == "error"]
        assert len(errors) == left
        library.rigproof("waive", "--finding=1", *TERMS)
    assert library.verdicts(code=0)["Known"] == "waived"
