"""Ordinary commands and config edits that must not get a regression past the gate."""
import json
import re
import shutil

import pytest
from conftest import PROGRAM
from gate_project import POSITION, REACH, TWO_BONE, kinds, project_fixture  # noqa: F401


def write_poses(project, folder, **turns):
    shutil.rmtree(project.folder / folder, ignore_errors=True)
    (project.folder / folder).mkdir()
    for name, turn in turns.items():
        (project.folder / folder / f"{name}.json").write_text(
            json.dumps({"bones": {f"index_01_{hand}": [turn, 0, 0, 1] for hand in "lr"}}))


def test_pose_cannot_give_way_to_another_or_be_staged_unseen(project):
    project.bodies("sample", suites=["skin.named_poses"])
    project.configure(poses="poses")
    write_poses(project, "poses", fist=0.11, open=0.1)
    project.baseline()
    write_poses(project, "poses", renamed=0.11, open=0.105)
    project.run()
    project.gate()
    write_poses(project, "poses", calm=0.01, open=0.1)
    write_poses(project, "staged", fist=0.11)
    project.configure(staged_poses="staged")
    project.run()
    assert "poses/fist.json" in project.blocker("missing")["reason"]
    project.configure(poses=None, staged_poses="poses")
    project.run()
    assert [change["kind"] for change in project.blockers("--allow", "drift")] == ["missing"] * 2


@pytest.mark.parametrize("edit, kind, word", [
    ({"layer": None}, "missing", "'grip'"), ({"clip_from": None}, "missing", "moves.glb"),
    ({"engine": "godot"}, "input_changed", "'engine'")])
def test_changed_way_of_playing_clips_is_told(project, edit, kind, word):
    project.rigproof("skin", "sample", "-o", "moves.glb")
    project.bodies("sample", suites=["skin.lever"])
    project.configure(layer="grip", clip_from=["moves.glb"])
    project.baseline()
    project.configure(**edit)
    project.run()
    change = project.gate(code=int(kind == "missing"))["changes"][0]
    assert change["kind"] == kind and word in change["reason"]


def test_run_does_not_pass_for_a_file_that_changed_after_it(project):
    project.rigproof("skin", "sample", "-o", "hero.glb")
    project.bodies("hero.glb", suites=["skin.lever"])
    project.baseline()
    project.run()
    (project.folder / "hero.glb").write_text("half an export")
    project.rigproof("run", code=2)
    assert "hero.glb has changed" in project.blocker("inconclusive", code=3)["reason"]
    project.gate(2)


def test_model_with_its_buffer_in_another_file_is_stale_only_once_that_changes(project):
    project.rigproof("skin", "sample", "-o", "hero.glb")
    data = (project.folder / "hero.glb").read_bytes()
    end = 20 + int.from_bytes(data[12:16], "little")
    document = json.loads(data[20:end])
    document["buffers"][0]["uri"] = "hero.bin"
    (project.folder / "hero.gltf").write_text(json.dumps(document))
    (project.folder / "hero.bin").write_bytes(data[end + 8:])
    project.bodies("hero.gltf", suites=["skin.lever"])
    project.baseline()
    project.run()
    project.gate()
    (project.folder / "hero.bin").write_bytes(bytes(len(data)))
    assert "hero.gltf has changed" in project.blocker("inconclusive", code=3)["reason"]


def test_policy_cannot_be_relaxed_along_with_the_drift_that_it_hides(project):
    project.baseline()
    project.configure(policy={"drift_floor": 1})
    project.solver(miss_cm=1e-3)
    project.run()
    assert "policy.drift_floor" in project.blocker("looser_limit")["reason"]


def test_failed_baseline_is_pointed_out(project):
    project.solver(miss_cm=1)
    project.baseline(code=1)
    project.solver(miss_cm=1e-3)
    project.run()
    assert "baseline itself failed" in project.gate()["notes"][0]


@pytest.mark.parametrize("verdict, word", [("slower", "was slower"), ("fail", "failed")])
def test_fault_of_a_bench_is_not_buried_by_later_runs_of_the_same_build(project, verdict, word):
    project.commit()
    project.baseline()
    project.run()
    project.bench(paired=1.2)
    project.sql("UPDATE benchmarks SET verdict = ?", verdict)
    project.bench(names=["reach.far"], paired=1)
    change = project.blocker("inconclusive", code=3)
    assert change["name"] == REACH and f"{word} in bench 3" in change["reason"]
    project.run()
    project.blocker("inconclusive", code=3)
    project.bench()
    project.gate(code=3 if verdict == "slower" else 0)
    project.bench(paired=1)
    project.gate()


def test_another_rigproof_is_no_opponent_for_a_solver(project):
    project.baseline()
    project.run()
    said = project.rigproof("bench", REACH, "--subject", TWO_BONE, "--against", PROGRAM,
                            "--budget", 0, code=None).stderr
    assert "the same solver" in said
    assert "with itself" in project.blocker("inconclusive", "--allow", "slower", code=3)["reason"]


def test_built_in_solver_cannot_be_timed_for_the_one_that_was_checked(project):
    project.configure(subject_cmd=None)
    project.baseline("--subject", TWO_BONE)
    project.run("--subject", TWO_BONE)
    project.rigproof("bench", REACH, "--budget", 0)
    assert "built-in solver was timed" in project.blocker("subject_changed")["reason"]


def waive_first_failure(project):
    failed, = (r for r in project.run(code=1)["properties"] if r["verdict"] == "fail")
    project.rigproof("waive", failed["worst_case"]["failure"], "--reason", "known", "--until",
                     "2099-01-01")


def test_waived_failure_cannot_spread_under_its_ceiling(project):
    project.configure(suites=[POSITION])
    project.solver(miss_cm="1 if z > 30 else 0")
    waive_first_failure(project)
    project.baseline()
    project.run()
    project.gate()
    project.solver(miss_cm=1)
    project.run()
    assert "has spread" in project.blocker("drift")["reason"]


@pytest.mark.parametrize("edit, code", [({"value": 1e9}, 1), ({"extent": 10**6, "bones": ["*"]}, 1),
                                        ({"bones": ["*"]}, 1), ({"hand": None}, 1),
                                        ({"until": "2099-12-31"}, 0)])
def test_waiver_of_a_body_cannot_be_widened_unseen(project, edit, code):
    project.bodies("sample:cross-hand", suites=["skin.named_poses"])
    waive_first_failure(project)
    project.baseline()
    waiver, = json.loads((project.folder / "rigproof.json").read_text())["waivers"]
    project.configure(waivers=[{k: v for k, v in {**waiver, **edit}.items() if v is not None}])
    project.run()
    assert [change["kind"] for change in project.blockers(code=code)] == ["looser_limit"] * code


def test_failure_files_cannot_be_dropped_unseen(project):
    project.solver(miss_cm=1)
    failed = next(r for r in project.run(code=1)["properties"] if r["verdict"] == "fail")
    project.rigproof("replay", failed["worst_case"]["failure"], "--export", "kept/a.json",
                     code=None)
    project.solver()
    shutil.copytree(project.folder / "kept", project.folder / "moved")
    project.baseline("--failures", "kept")
    project.run("--failures", "moved")
    project.gate()
    (project.folder / "kept/a.json").unlink()
    for flags in [], ["--failures", "kept"]:
        project.run(*flags)
        assert "kept/a.json is no longer tried" in project.blocker("missing")["reason"]


@pytest.mark.parametrize("before_the_run", [True, False])
@pytest.mark.parametrize("policy, keys", [
    ({"block": {"drift": False}}, ["block.drift"]),
    ({"block": {"drift": False, "looser_limit": False}}, ["block.drift", "block.looser_limit"]),
    ({"drift_floor": 1, "block": {"looser_limit": False}}, ["drift_floor", "block.looser_limit"])])
def test_check_cannot_be_switched_off_with_the_change_that_it_would_stop(project, policy, keys,
                                                                         before_the_run):
    project.baseline()
    project.solver(miss_cm=1e-3)
    project.configure(policy=policy if before_the_run else None)
    project.run()
    project.configure(policy=policy)
    assert [(c["kind"], c["reason"].split()[0]) for c in project.blockers()] == [
        ("looser_limit", f"policy.{key}") for key in keys]
    project.gate("--allow", "looser_limit")
    project.baseline()
    project.solver(miss_cm=0.04)
    project.run()
    project.gate()


def test_check_that_is_on_by_request_cannot_be_dropped_unseen(project):
    project.configure(policy={"block": {"unsure": True}})
    project.baseline()
    project.configure(policy=None)
    project.run()
    for flags in [], ["--config", "rigproof.json"], ["--allow", "unsure"]:
        assert "block.unsure was switched off" in project.blocker("looser_limit", *flags)["reason"]
    (project.folder / "lenient.json").write_text("{}")
    assert kinds(project.gate("--config", "lenient.json")) == ["looser_limit"]


def test_filtered_baseline_vouches_only_for_what_it_checked(project):
    project.baseline("--suite", POSITION)
    project.run("--suite", POSITION)
    project.gate()
    project.run()
    reason = project.blocker("partial_baseline", code=3)["reason"]
    assert "1 of 2 properties" in reason and "--suite" in reason
    assert "partial baseline" in project.gate("--allow", "partial_baseline")["summary"]


def test_baseline_of_one_body_or_benchmark_is_partial(project):
    project.rigproof("skin", "sample", "-o", "hero.glb")
    project.bodies("sample", "hero.glb", suites=["skin.lever"])
    project.baseline("hero.glb", "--suite", "skin.lever")
    project.bench("--label", "main")
    project.run()
    project.bench(names=[])
    properties, benchmarks = (change["reason"] for change in project.blockers(code=3))
    assert "1 of 2 properties" in properties and "benchmarks were compared with no" in benchmarks


def test_project_that_has_grown_is_no_partial_baseline(project):
    project.configure(suites=[POSITION])
    project.baseline()
    project.configure(suites=[POSITION, "skin.lever"], bodies=["sample"])
    project.run()
    assert kinds(project.gate()) == ["added"]
    project.rigproof("skin", "sample", "-o", "hero.glb")
    project.baseline("sample", "--suite", "skin.lever")
    project.run("sample", "hero.glb", "--suite", "skin.lever")
    assert kinds(project.gate()) == ["added"]


def test_filtered_candidate_is_pointed_out(project):
    project.configure(suites=[POSITION])
    project.baseline()
    project.configure(suites=[POSITION, "skin.lever"], bodies=["sample:cross-hand"])
    project.run("--suite", POSITION)
    assert "narrowed by --suite" in project.gate()["notes"][0]


def test_longer_timeout_is_a_looser_limit(project):
    project.baseline()
    project.run("--timeout", 600)
    assert "timeout_s went from 5 to 600" in project.blocker("looser_limit")["reason"]


def test_finger_that_an_export_lost_is_told_and_blocks_on_request(project):
    project.rigproof("skin", "sample", "-o", "hero.glb")
    project.bodies("hero.glb", suites=["skin.ownership"])
    project.baseline()
    hero = project.folder / "hero.glb"
    hero.write_bytes(re.sub(rb'ring(_0\d)_l"', rb'prop\1_x"', hero.read_bytes()))
    project.run()
    assert kinds(project.gate()) == ["new_warning", "input_changed"]
    project.configure(policy={"block": {"new_warning": True}})
    assert "ring" in project.blocker("new_warning")["reason"]


def test_limit_that_follows_a_new_export_is_not_looser_for_an_edit_to_another(project):
    project.bodies("sample", suites=["skin.lever", "skin.named_poses"])
    project.baseline()
    project.configure(limits={"skin.named_poses": 0.9})
    project.run()
    project.sql("UPDATE results SET limit_value = limit_value * 1.01 WHERE run_id = 2")
    assert project.blocker("looser_limit")["name"] == "skin.lever"
    project.sql("UPDATE inputs SET hash = 'earlier' WHERE run_id = 1")
    project.gate()


def test_slower_bench_of_a_script_is_not_buried_by_a_new_sweep(project):
    project.baseline()
    project.run()
    project.rigproof("bench", REACH, "--budget", 0, code=None)
    project.sql("UPDATE benchmarks SET verdict = 'slower'")
    project.run()
    assert "was slower in bench 3" in project.blocker("inconclusive", code=3)["reason"]
