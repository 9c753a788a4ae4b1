"""A stored failure is data: it starts no solver that the user did not name."""
import json
import shlex
import shutil

import pytest
from gate_project import POSITION, TWO_BONE, project_fixture  # noqa: F401

WAIVE = "waive", "--reason", "known", "--until", "2099-01-01", "--print"


def edit(path, **config):
    failure = json.loads(path.read_text())
    failure["config"] = {k: v for k, v in {**failure["config"], **config}.items() if v is not None}
    path.write_text(json.dumps(failure))


@pytest.fixture
def failed(project):
    """Its solver leaves the file `started`, and misses; `miss.json` is the failure."""
    project.command = ": >started; " + json.loads(
        (project.folder / "rigproof.json").read_text())["subject_cmd"]
    project.configure(subject_cmd=project.command, suites=[POSITION], cases=5)
    project.solver(miss_cm=1)
    project.number = project.run(code=1)["properties"][0]["worst_case"]["failure"]
    project.rigproof("replay", project.number, "--export", "miss.json")
    (project.folder / "started").unlink()
    return project


@pytest.mark.parametrize("command", [("replay",), WAIVE])
def test_a_file_starts_its_command_only_if_config_or_flag_names_it(failed, command):
    code = 0 if command == WAIVE else 1
    failed.rigproof(*command, "miss.json", code=code)
    (failed.folder / "started").unlink()
    for other in "exit 7", None:
        failed.configure(subject_cmd=other)
        said = failed.rigproof.refuses(*command, "miss.json")
        assert not (failed.folder / "started").exists()
    flag = shlex.split(said.split("give ")[-1])
    assert flag == ["--subject-cmd", failed.command]
    failed.rigproof(*command, "miss.json", *flag, code=code)


def test_the_built_in_solver_never_stands_in(failed):
    (failed.folder / "empty.json").write_text("{}")
    for failure in "miss.json", failed.number:
        assert "--subject-cmd" in failed.rigproof.refuses("replay", failure, "--config",
                                                          "empty.json")


def test_a_file_loads_its_library_only_if_config_or_flag_names_it(failed):
    shutil.copy(TWO_BONE, failed.folder / "theirs.so")
    edit(failed.folder / "miss.json", subject="theirs.so", subject_cmd=None, subject_folder=None)
    assert "--subject theirs.so" in failed.rigproof.refuses("replay", "miss.json")
    failed.rigproof("replay", "miss.json", "--subject", "theirs.so")
    failed.configure(subject_cmd=None, subject="./theirs.so")
    failed.rigproof("replay", "miss.json")


def test_a_file_cannot_move_the_projects_command_to_its_own_folder(failed):
    (failed.folder / "theirs").mkdir()
    edit(failed.folder / "miss.json", subject_folder="theirs")
    failed.rigproof("replay", "miss.json", code=1)
    assert not list((failed.folder / "theirs").iterdir())


@pytest.mark.parametrize("name, code", [("*", 2), ("*.position", 2), ("arm", 2), ("skin.lever", 3)])
def test_a_failure_of_no_solver_starts_none(failed, name, code):
    path = failed.folder / "miss.json"
    path.write_text(path.read_text().replace(POSITION, name))
    failed.rigproof("replay", "miss.json", code=code)
    assert not (failed.folder / "started").exists()


def test_a_database_is_trusted_only_where_its_run_was_made(failed, tmp_path_factory):
    failed.configure(subject_cmd=None)
    copy = shutil.copytree(failed.folder, tmp_path_factory.mktemp("other") / "copy", symlinks=True)
    assert "--subject-cmd" in failed.rigproof.refuses("replay", failed.number, cwd=copy)
    assert not (failed.folder / "started").exists() and not (copy / "started").exists()
    failed.rigproof("replay", failed.number, code=1)
    failed.sql("UPDATE runs SET config = json_set(config, '$.subject_cmd', ': >other')")
    failed.rigproof.refuses("replay", failed.number)
    assert not (failed.folder / "other").exists()
