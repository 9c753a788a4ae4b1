"""Files as each release wrote them. Those under fixtures/formats are never rewritten."""
import json
import shutil

import pytest

from conftest import ROOT


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "fixtures/formats/1", tmp_path, dirs_exist_ok=True)
    return tmp_path


def test_a_project_of_version_1_runs_whole(rigproof, project):
    run = rigproof.json("run")
    assert [(p["name"], p["verdict"], p["limit"], p["remembered"]) for p in run["properties"]] == [
        ("arm.reach.legal_poses", "pass", 1e-5, 0),
        ("skin.named_poses", "pass", 1, 0), ("skin.random_poses", "pass", 1, 0),
        ("skin.named_poses", "waived", 1, 0), ("skin.random_poses", "waived", 1, 1)]
    assert run["seed"] == 7
    assert "release" in rigproof("gate", code=3).stdout


def test_a_failure_of_version_1_measures_the_same(rigproof, project):
    stored = json.loads((project / "failures/tear.json").read_text())["value"]
    assert rigproof.json("replay", "failures/tear.json", code=1)["value"] == pytest.approx(stored)


@pytest.mark.parametrize("name", ["rigproof.json", "rig.json", "poses/grab.json",
                                  "failures/tear.json"])
def test_a_file_from_a_later_release_is_refused(rigproof, project, name):
    (project / name).write_text(json.dumps(dict(json.loads((project / name).read_text()),
                                                version=99)))
    message = rigproof.refuses("run")
    assert name in message and "newer" in message


def test_answer_files_of_version_1_still_fit_the_requests(rigproof, tmp_path):
    """The count is that of release 0.1. A new property must not add requests."""
    rigproof("arm", "cases", "--cases", 2, "-o", "cases.jsonl")
    lines = (tmp_path / "cases.jsonl").read_text().splitlines()
    assert len(lines) == 5789
