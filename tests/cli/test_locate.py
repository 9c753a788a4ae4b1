"""`run --locate`: a finding's vertices, and a pose that shows it."""
import numpy as np
import pytest

from glb_edit import Glb


def sample(rigproof, variant):
    rigproof("skin", "sample", variant, "-o", f"{variant}.glb")
    return Glb(rigproof.folder / f"{variant}.glb")


def skinned_cm(glb, joints):
    """The samples rest in their bind pose."""
    skin = glb.json["skins"][0]
    binds = glb.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
    motions = {joint["node"]: np.reshape(joint["matrix"], (4, 4)).T for joint in joints}
    palette = np.linalg.inv(binds) @ [motions[node] for node in skin["joints"]] @ binds
    points = np.insert(glb["POSITION"], 3, 1, axis=1)
    return 100 * np.einsum("vs,vsij,vj->vi", glb["WEIGHTS_0"], palette[glb["JOINTS_0"]], points)


# A fist hides the wrong finger, and no pose of the hands shows the flank.
@pytest.mark.parametrize("variant, sound, least_cm", [
    ("wrong-finger", "sound", 5), ("open-seam", "sound", 0.1), ("flank-on-forearm", "figure", 12)])
def test_the_vertices_are_at_fault_and_the_pose_parts_them_from_the_sound_body(
        rigproof, variant, sound, least_cm):
    faulty, sound = sample(rigproof, variant), sample(rigproof, sound)
    report = rigproof.json("run", f"{variant}.glb", "--cases", 20, "--locate", code=1)
    finding = report["findings"][0]
    [part] = finding["vertices"]
    assert part["primitive"] == 0 and faulty.json["nodes"][part["node"]]["mesh"] == 0
    gaps_cm = np.linalg.norm(skinned_cm(faulty, finding["joints"])
                             - skinned_cm(sound, finding["joints"]), axis=1)[part["indices"]]
    # Both copies of a seam's vertex are named, and one is sound.
    assert gaps_cm.max() > least_cm and np.mean(gaps_cm > 1e-3) >= 0.5


def test_each_body_has_its_own_and_a_fault_of_bones_gets_their_skin(rigproof):
    orphaned = sample(rigproof, "orphaned-finger")
    report = rigproof.json("run", "orphaned-finger.glb", "sample:wrong-finger", "--cases", 20,
                           "--locate", code=1)
    assert all(finding["vertices"] for finding in report["findings"])
    [part] = report["findings"][0]["vertices"]
    joints, weights = orphaned["JOINTS_0"][part["indices"]], orphaned["WEIGHTS_0"][part["indices"]]
    heaviest = joints[range(len(joints)), weights.argmax(1)]
    assert np.mean([orphaned.names()[joint].startswith("middle") for joint in heaviest]) > 0.8


def test_it_needs_json(rigproof):
    assert "give --json" in rigproof.refuses("run", "sample", "--locate")
