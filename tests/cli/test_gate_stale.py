"""With no run named, the candidate must describe the project as it now stands."""
import json
import shutil
import sys

import pytest
from gate_project import POSITION, TWO_BONE, project_fixture  # noqa: F401

POSE = json.dumps({"bones": {f"index_01_{hand}": [0.1, 0, 0, 1] for hand in "lr"}})
FAILURE = json.dumps({"property": "skin.random_poses", "input": {}})
FILES = {"poses/a.json": POSE, "poses/b.json": POSE, "own/a.json": POSE, "staged/a.json": POSE,
         "layers/hold.json": POSE, "failures/a.json": FAILURE,
         "models/prop.gltf": '{"asset": {"version": "2.0"}}'}


def write(project, path, text):
    (project.folder / path).parent.mkdir(exist_ok=True)
    (project.folder / path).write_text(text)


def staleness(project, *args):
    return project.blocker("inconclusive", *args, code=3)["reason"]


@pytest.fixture
def passed(project):
    for path, text in FILES.items():
        write(project, path, text)
    for path in "models/hero.glb", "models/imp.glb", "boss.glb":
        project.rigproof("skin", "sample", "-o", path)
    project.bodies("models", {"path": "boss.glb", "poses": "own"}, suites=["skin.lever"])
    project.configure(poses="poses", staged_poses="staged", layer="layers/hold.json",
                      failures=["failures"])
    project.baseline()
    project.run()
    return project


def test_file_that_was_added_changed_or_removed_makes_the_run_stale(passed):
    for path in ("models/new.glb", "poses/new.json", "own/new.json", "failures/new.json",
                 "models/old/a.glb", "poses/canonical_rest.json", "layers/canonical_rest.json"):
        write(passed, path, "half a file")
        passed.rigproof.refuses("run")
        assert f"{path} has been added" in staleness(passed)
        (passed.folder / path).unlink()
    for path in ("models/imp.glb", "models/prop.gltf", "boss.glb", "poses/b.json", "own/a.json",
                 "layers/hold.json", "failures/a.json"):
        contents = (passed.folder / path).read_bytes()
        write(passed, path, "half a file")
        passed.rigproof.refuses("run")
        assert f"{path} has changed" in staleness(passed)
        (passed.folder / path).unlink()
        assert f"{path} has gone" in staleness(passed)
        (passed.folder / path).write_bytes(contents)
    passed.gate()


def test_what_no_run_would_gate_on_leaves_it_current(passed):
    for path in ("staged/a.json", "staged/new.json", "models/notes.txt", "models/.hidden.glb",
                 "layers/other.json", "other.glb"):
        write(passed, path, "anything")
    config = json.loads((passed.folder / "rigproof.json").read_text())
    write(passed, "rigproof.json", json.dumps({**config, "policy": {"drift_factor": 2}},
                                              sort_keys=True))
    passed.gate()


@pytest.mark.parametrize("edit", [{"bodies": ["absent.glb"]}, {"cases": 300}, {"tolerance": None}])
def test_changed_config_makes_the_run_stale(project, edit):
    project.baseline()
    project.run("--cases", 200)
    project.configure(**edit)
    assert f"'{next(iter(edit))}' in rigproof.json has changed" in staleness(project)
    project.gate("latest")


def test_config_that_came_or_went_makes_the_run_stale(project):
    project.baseline()
    project.run()
    (project.folder / "rigproof.json").rename(project.folder / "other.json")
    assert "rigproof.json has gone" in staleness(project)
    project.run("--config", "other.json")
    project.gate()
    write(project, "other.json", "{")
    assert "in other.json has changed" in staleness(project)
    project.baseline("--suite", POSITION, "--cases", 20)
    project.run("--suite", POSITION, "--cases", 20)
    project.configure(policy={"drift_factor": 2})
    project.gate()
    project.configure(bodies=["absent.glb"])
    assert "'bodies' in rigproof.json" in staleness(project)


def test_script_of_a_solver_counts_and_its_log_does_not(project):
    project.configure(subject_cmd=f"{sys.executable} -S ./solver.py 2>>solver.log")
    project.baseline()
    assert [(i["kind"], i["path"]) for i in project.run()["inputs"]] == [("program", "solver.py")]
    write(project, "solver.log", "more")
    project.gate()
    project.solver(miss_cm=1)
    assert "solver.py has changed" in staleness(project)


def test_only_a_clean_commit_stands_for_a_solver_that_is_not_built(project):
    project.configure(subject_cmd=None, subject="solver.so")
    project.commit()
    shutil.copy(TWO_BONE, project.folder / "solver.so")
    project.baseline()
    project.run()
    (project.folder / "solver.so").unlink()
    project.gate()
    project.solver(miss_cm=1)
    assert "solver.so has gone" in staleness(project)


def test_run_is_held_to_the_checkout_at_hand_or_else_to_its_own(passed, tmp_path_factory):
    copy = shutil.copytree(passed.folder, tmp_path_factory.mktemp("other") / "copy", symlinks=True)
    from_below = "gate", "--db", "../reports/rigproof.db"
    passed.rigproof("gate", cwd=copy)
    passed.rigproof(*from_below, cwd=passed.folder / "models")
    (copy / "models/new.glb").write_text("half a file")
    assert "new.glb has been added" in passed.rigproof("gate", cwd=copy, code=3).stdout
    passed.rigproof("gate", "--config", passed.folder / "rigproof.json", cwd=copy)
    write(passed, "poses/new.json", POSE)
    said = passed.rigproof(*from_below, cwd=passed.folder / "models", code=3).stdout
    assert "poses/new.json has been added" in said


@pytest.fixture
def tracked(project):
    """A committed project whose solver imports a module, with a baseline."""
    write(project, "tuning.py", "GAIN = 1\n")
    write(project, "staged/a.json", POSE)
    write(project, "strict.json", "{}")
    solver = project.folder / "solver.py"
    solver.write_text("import sys; sys.dont_write_bytecode = True; import tuning\n" +
                      solver.read_text())
    project.configure(staged_poses="staged")
    project.git("init", "-q")
    project.git("add", "tuning.py", "staged", "strict.json")
    project.commit()
    project.baseline()
    return project


def test_module_that_the_solver_imports_makes_the_run_stale(tracked):
    tracked.run()
    write(tracked, "tuning.py", "GAIN = 2\n")
    assert "tuning.py has changed" in staleness(tracked)
    tracked.gate("latest")
    tracked.run()
    tracked.gate()
    write(tracked, "tuning.py", "GAIN = 3\n")
    assert "tuning.py has changed" in staleness(tracked)
    tracked.git("checkout", "tuning.py")
    assert "tuning.py has changed" in staleness(tracked)
    (tracked.folder / "tuning.py").unlink()
    assert "tuning.py has changed" in staleness(tracked)
    write(tracked, "tuning.py", "GAIN = 2\n")
    tracked.gate()


def test_tracked_files_count_from_another_folder_too(tracked, tmp_path_factory):
    tracked.run()
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    gate = "gate", "--db", tracked.folder / "reports/rigproof.db"
    tracked.rigproof(*gate, cwd=elsewhere)
    write(tracked, "tuning.py", "GAIN = 2\n")
    for folder in elsewhere, tracked.folder / "staged":
        assert "tuning.py has changed" in tracked.rigproof(*gate, cwd=folder, code=3).stdout
    tracked.git("commit", "-qam", "Tune")
    assert "another commit" in tracked.rigproof(*gate, cwd=elsewhere, code=3).stdout


def test_policy_staged_poses_and_our_outputs_leave_a_tracked_run_current(tracked):
    summaries = "--junit", "junit.xml", "--markdown", "summary.md"

    def write_outputs(pose, variant):
        tracked.run(*summaries)
        tracked.rigproof("skin", "prove", f"sample:{variant}", "--witness", "tear.json", code=1)
        tracked.rigproof("arm", "pose", pose, "--png", "arm.png")
        tracked.rigproof("skin", "sample", variant, "-o", "example.glb")

    write_outputs("idle", "cross-hand")
    tracked.git("add", "reports", "junit.xml", "summary.md", "arm.png", "example.glb", "tear.json")
    tracked.commit()
    write_outputs("grip", "wrong-finger")
    tracked.configure(policy={"drift_factor": 2})
    write(tracked, "staged/a.json", POSE.replace("0.1", "0.2"))
    write(tracked, "untracked.py", "")
    tracked.gate(*summaries)
    tracked.gate(*summaries)
    write(tracked, "strict.json", '{"policy": {"drift_factor": 2}}')
    tracked.gate("--config", "strict.json")


def test_file_in_a_submodule_counts(tracked):
    write(tracked, "engine/maths.py", "A = 1\n")
    for step in ("init", "-q"), ("add", "maths.py"), ("commit", "-qm", "Start"):
        tracked.git("-C", "engine", *step)
    tracked.git("add", "engine")
    tracked.commit()
    write(tracked, "engine/maths.py", "A = 2\n")
    tracked.run()
    write(tracked, "engine/untracked.o", "")
    tracked.gate()
    write(tracked, "engine/maths.py", "A = 3\n")
    assert "engine/maths.py has changed" in staleness(tracked)


def test_clean_checkout_is_asked_for_its_status_once(tracked):
    trace = tracked.folder / "git.trace"
    tracked.rigproof.env["GIT_TRACE"] = str(trace)
    for command in tracked.run, tracked.gate:
        trace.write_text("")
        command()
        assert trace.read_text().count("status --porcelain") == 1


def test_run_is_marked_dirty_as_the_users_git_sees_it(tracked):
    def is_dirty():
        return tracked.sql("SELECT git_dirty FROM runs WHERE id = ?", tracked.run()["run"])[0][0]

    write(tracked, "engine/maths.py", "A = 1\n")
    for step in ("init", "-q"), ("add", "maths.py"), ("commit", "-qm", "Start"):
        tracked.git("-C", "engine", *step)
    tracked.git("add", "engine")
    tracked.commit()
    assert not is_dirty()
    write(tracked, "engine/maths.py", "A = 2\n")
    assert is_dirty()
    tracked.git("config", "diff.ignoreSubmodules", "dirty")
    assert not is_dirty()


def test_run_that_kept_no_record_of_its_changes_is_not_trusted(tracked):
    forget = "UPDATE runs SET config = json_remove(config, '$.origin.changes')"
    tracked.run()
    tracked.sql(forget)
    tracked.gate()
    write(tracked, "tuning.py", "GAIN = 2\n")
    tracked.run()
    tracked.sql(forget)
    tracked.git("checkout", "tuning.py")
    assert "may have changed" in staleness(tracked)


def test_run_is_not_trusted_when_git_cannot_list_the_changes(tracked):
    tracked.run()
    write(tracked, ".git/index", "damaged")
    assert "may have changed" in staleness(tracked)
    (tracked.folder / "bin/git").unlink()
    assert "git is missing" in staleness(tracked)


@pytest.mark.parametrize("path, text", [("staged/tool.py", ""),
                                        ("tune.json", '{"property": "gain", "input": 1}')])
def test_a_file_that_only_looks_exempt_counts(tracked, path, text):
    write(tracked, path, text)
    tracked.git("add", path)
    tracked.commit()
    tracked.run()
    write(tracked, path, text + "\n")
    assert f"{path} has changed" in staleness(tracked)


def test_project_counts_when_it_is_run_from_outside(tracked, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    config = "--config", tracked.folder / "rigproof.json"
    tracked.rigproof("run", *config, "--label", "main", cwd=elsewhere)
    tracked.rigproof("run", *config, cwd=elsewhere)
    tracked.rigproof("gate", *config, cwd=elsewhere)
    write(tracked, "tuning.py", "GAIN = 2\n")
    for flags in config, ():
        assert "tuning.py has" in tracked.rigproof("gate", *flags, cwd=elsewhere, code=3).stdout


def test_a_database_does_not_choose_where_git_runs(tracked):
    tracked.run()
    theirs = tracked.folder / "theirs"
    tracked.git("clone", "-q", ".", theirs)
    tracked.git("-C", theirs, "config", "core.fsmonitor", f": >{tracked.folder}/marker")
    tracked.sql("UPDATE runs SET folder = ?", str(theirs))
    (tracked.folder / "rigproof.json").unlink()
    tracked.rigproof("gate", code=None)
    assert not (tracked.folder / "marker").exists()
