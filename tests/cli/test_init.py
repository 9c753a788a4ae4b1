"""`init`, and what a configured project checks."""
import json
import shutil

from conftest import ROOT
from test_skin_posing import BENT, write_json


def add_pose(rigproof, folder, bone="index_01"):
    (rigproof.folder / folder).mkdir(parents=True)
    write_json(rigproof.folder / folder / "grip.json",
               {"bones": {f"{bone}_l": BENT, f"{bone}_r": BENT}})


def test_a_bare_run_checks_what_init_found(rigproof):
    rigproof("skin", "sample", "-o", "art/hero.glb")
    rigproof("skin", "sample", "cross-hand", "-o", "art/foes/imp.glb")
    rigproof("skin", "sample", "-o", "build/copy.glb")
    (rigproof.folder / "art/broken.glb").write_text("not a model")
    (rigproof.folder / "loop").symlink_to(".")
    add_pose(rigproof, "art/poses")
    add_pose(rigproof, "art/staged")
    add_pose(rigproof, "art/other", "tentacle")
    result = rigproof.json("init")
    assert result["config"] == json.loads((rigproof.folder / "rigproof.json").read_text()) == {
        "version": 1, "bodies": ["art/hero.glb", "art/foes/imp.glb"], "poses": "art/poses",
        "staged_poses": "art/staged"}
    assert {line.split(":")[0] for line in result["left_out"]} == {
        "build", "loop", "art/broken.glb", "art/other"}
    results = rigproof.json("run", "--cases", 20, code=1)["properties"]
    assert {result["body"] for result in results} == {"art/hero.glb", "art/foes/imp.glb"}
    assert {result["body"] for result in results if result["verdict"] == "fail"} == {
        "art/foes/imp.glb"}


def test_init_says_which_poses_will_not_gate(rigproof):
    for name in ("hero", "imp"):
        rigproof("skin", "sample", "-o", f"{name}/body.glb")
        add_pose(rigproof, f"{name}/wip")
    said = rigproof("init").stdout
    assert "hero/wip" in said and "imp/wip" in said and "staged_poses" in said


def test_init_finds_a_rig(rigproof):
    shutil.copy(ROOT / "fixtures/rigs/default.json", rigproof.folder / "arm.json")
    assert rigproof.json("init")["config"] == {"version": 1, "rig": "arm.json"}


def test_init_never_overwrites(rigproof):
    rigproof("skin", "sample", "-o", "hero.glb")
    (rigproof.folder / "rigproof.json").write_text("mine")
    assert "there already" in rigproof.refuses("init")
    assert json.loads(rigproof("init", "--print").stdout)["bodies"] == ["hero.glb"]
    assert (rigproof.folder / "rigproof.json").read_text() == "mine"


def test_init_writes_nothing_when_it_finds_nothing(rigproof):
    assert "found no" in rigproof.refuses("init")
    assert not list(rigproof.folder.iterdir())


def test_a_config_that_names_nothing_does_not_pass(rigproof):
    write_json(rigproof.folder / "rigproof.json", {})
    assert "names nothing" in rigproof("run", code=3).stderr
