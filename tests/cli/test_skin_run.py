"""The skin properties, through `rigproof run`."""
import json
import re

import pytest
from glb_edit import Glb


def verdicts(rigproof, *args, code):
    result = rigproof.json("run", *args, code=code)
    return {item["name"]: item["verdict"] for item in result["properties"]}


def test_a_sound_body_passes(rigproof, corpus):
    result = rigproof.json("run", corpus / "bodies/human-male.glb", "--poses", corpus / "poses")
    cases = {item["name"]: item["cases"] for item in result["properties"]}
    assert (cases["skin.named_poses"], cases["skin.random_poses"]) == (4, 2000)


def test_a_run_names_torn_edges_and_their_bones(rigproof, corpus):
    text = rigproof("run", corpus / "planted/cross-hand.glb", "--poses", corpus / "poses",
                    "--cases", 100, code=1).stdout
    assert re.search(r"torn edge \d+-\d+: .* follows \w+_l .* follows \w+_r ", text)
    assert "134 vertices move farther" in text


@pytest.mark.parametrize("name", ["planted/wrong-finger.glb", "bodies/human-sintel.glb"])
def test_random_poses_find_what_named_ones_miss(rigproof, corpus, name):
    found = verdicts(rigproof, corpus / name, "--poses", corpus / "poses", "--suite",
                     "skin.*_poses", code=1)
    assert (found["skin.named_poses"], found["skin.random_poses"]) == ("pass", "fail")


def test_a_body_without_hands_is_inconclusive(rigproof, corpus):
    found = verdicts(rigproof, corpus / "khronos/Fox/glTF-Binary/Fox.glb", code=3)
    assert found["skin.named_poses"] == found["skin.random_poses"] == "inconclusive"


def test_a_folder_of_poses_must_check_something(rigproof, tmp_path):
    poses = tmp_path / "poses"
    poses.mkdir()
    assert "no pose files" in rigproof.refuses("run", "sample", "--poses", poses)
    (poses / "wag.json").write_text(json.dumps({"bones": {"tail": [0, 0, 0, 1]}}))
    found = verdicts(rigproof, "sample", "--poses", poses, "--cases", 10, code=3)
    assert found["skin.named_poses"] == found["skin.named_travel"] == "inconclusive"
    (poses / "canonical_rest.json").write_text("{")
    assert "canonical_rest.json" in rigproof.refuses("run", "sample", "--poses", poses)


@pytest.mark.parametrize("name, value", [("WEIGHTS_0", float("nan")), ("JOINTS_0", 200)])
def test_broken_weights_fail_one_body_and_the_run_goes_on(rigproof, tmp_path, name, value):
    rigproof("skin", "sample", "sound", "-o", "sound.glb")
    glb = Glb(tmp_path / "sound.glb")
    values = glb[name]
    values[900, 0] = value
    glb[name] = values
    glb.save(tmp_path / "broken.glb")
    found = rigproof.json("run", "broken.glb", "sound.glb", "--cases", 10, code=1)["properties"]
    broken = {p["name"]: p["verdict"] for p in found if p["body"] == "broken.glb"}
    assert broken.pop("skin.lint") == "fail" and set(broken.values()) == {"inconclusive"}
    assert {p["verdict"] for p in found
            if p["body"] == "sound.glb" and not p["measure"]} == {"pass"}
    rigproof("run", "broken.glb", "--suite", "skin.random_poses", code=3)
    assert "errors" in rigproof("replay", 1, code=1).stdout
