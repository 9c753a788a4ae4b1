"""The gate shows staged poses as `skin sync` does."""
import html
import math

import pytest
from gate_project import kinds, project_fixture  # noqa: F401
from test_gate_false_passes import write_poses

KIND = "staged_differs"


@pytest.fixture(autouse=True)
def staged(project):
    project.bodies("sample", "sample:sound", suites=["skin.lever"])
    project.configure(poses="poses", staged_poses="staged")
    write_poses(project, "poses", fist=0, open=0.1, old=0.1)
    write_poses(project, "staged", fist=math.tan(math.radians(10)), open=0.1, **{"<new>": 0.1})


def test_each_output_has_each_pose_once_in_the_words_of_sync(project):
    project.baseline()
    project.run()
    changes = project.gate()["changes"]
    assert [(c["kind"], c["effect"], c["body"]) for c in changes] == [
        (KIND, "none", f"{path}.json") for path in ("staged/<new>", "staged/fist", "poses/old")]
    assert changes[1]["reason"] == "it differs by up to 20 deg, in index_01_l, index_01_r"
    assert (changes[1]["after"], changes[1]["unit"]) == (pytest.approx(20), "deg")
    synced = project.rigproof("skin", "sync", "staged", "poses", code=1).stdout
    told = project.rigproof("gate", "--markdown", "gate.md").stdout
    page = (project.folder / "reports/index.html").read_text()
    markdown = (project.folder / "gate.md").read_text().replace("\\", "")
    assert "<new>" not in page
    for change in changes:
        assert change["body"].split("/")[1] + change["reason"].removeprefix("it") in synced
        for output in told, html.unescape(page), html.unescape(markdown):
            assert change["body"] in output and change["reason"] in output


def test_it_blocks_only_by_policy_and_never_dates_the_candidate(project):
    project.baseline()
    for shard in "1/2", "2/2":
        project.run("--shard", shard, "--db", "shards.db", code=None)
    project.rigproof("merge", "reports/rigproof.db", "shards.db")
    write_poses(project, "staged", fist=0, open=0.1, old=0.1)
    assert kinds(project.gate()) == [KIND] * 3
    project.configure(policy={"block": {KIND: True}})
    assert len(project.blockers()) == 3
    project.gate("--allow", KIND)
    project.run()
    assert KIND not in kinds(project.gate())


@pytest.mark.parametrize("text, reason", [
    ("{", "it differs"), ('{"bones": {"index_01_l": [0, 0, 0, 1]}}',
                          "it differs in index_01_r (only in one)"),
    ('{"bones": {"index_01_r": [0, 0, 0, -1], "index_01_l": [0, 0, 0, 1]}}',
     "it differs, but turns every bone alike")])
def test_a_difference_that_is_no_turn(project, text, reason):
    (project.folder / "staged/fist.json").write_text(text)
    project.run()
    assert reason in [change["reason"] for change in project.gate(code=3)["changes"]]


def test_a_staged_folder_that_is_gone_is_told(project):
    project.configure(staged_poses="gone")
    project.baseline()
    project.run()
    change, = project.gate()["changes"]
    assert (change["kind"], change["body"]) == (KIND, "gone")
