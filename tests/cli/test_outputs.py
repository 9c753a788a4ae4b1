"""No output destroys a file: the one rule, tried with every command that writes."""
import json
import os
import shutil
import signal
import struct
import subprocess
import time

import pytest
from conftest import PROGRAM, Rigproof
from PIL import Image
from validator import gltf_errors

RUN = "run", "sample", "--suite", "skin.lever"
TORN = "sample:wrong-finger"
# The file that each command writes, and the command, in which OUT stands for that file.
WRITERS = [
    ("a.json", ("replay", 1, "--export", "OUT")),
    ("a.png", ("replay", 1, "--png", "OUT")),
    ("a.png", ("arm", "pose", "idle", "--png", "OUT")),
    ("a.json", ("arm", "import", "sample", "-o", "OUT")),
    ("a.jsonl", ("arm", "cases", "--suite", "arm.reach.position", "--cases", 2, "-o", "OUT")),
    ("a.obj", ("skin", "obj", "sample", "-o", "OUT")),
    ("a.glb", ("skin", "sample", "-o", "OUT")),
    ("a.glb", ("skin", "repair", "sample", "OUT")),
    ("a.gltf", ("skin", "bake", "sample", "fist", "OUT")),
    ("a.glb", ("skin", "render", "sample", "-o", "OUT")),
    ("a.png", ("skin", "render", "sample", "--pixels", 64, "-o", "OUT")),
    ("a.json", ("skin", "prove", TORN, "--witness", "OUT")),
    ("a.png", ("skin", "prove", TORN, "--png", "OUT")),
    ("a.json", ("skin", "canonical-rest", "sample", "-o", "OUT")),
    ("a.json", ("skin", "harvest", "sample", "--clip", "Grab", "--frame", 1, "-o", "OUT")),
    ("a.json", ("bench", "reach.position", "--budget", 0, "--google-json", "OUT")),
    ("a.xml", (*RUN, "--junit", "OUT")),
    ("a.md", (*RUN, "--markdown", "OUT")),
    ("a.xml", ("report", "--junit", "OUT")),
    ("a.xml", ("gate", "--junit", "OUT")),
    ("a.md", ("compare", "--markdown", "OUT")),
    ("a.xml", ("merge", "all.db", "reports/rigproof.db", "--junit", "OUT")),
]
THEIRS = {
    "rigproof.json": '{"cases": 5}', "package.json": '{"name": "game"}', "README.md": "# Game\n",
    "pom.xml": '<?xml version="1.0"?>\n<project/>', "prop.obj": "v 0 0 0\n", "notes": "To do\n",
    "site/index.html": "<title>rigproof run book</title>", "answers.jsonl": '{"version":1}\n',
    "NOTES.md": "## rigproof run book: for artists\n", "map.json": '{"bones": {"Hips": "pelvis"}}',
}


def with_output(command, path):
    return [path if word == "OUT" else word for word in command]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def as_exported(glb):
    """The same model, as another tool would save it."""
    length, = struct.unpack_from("<I", glb, 12)
    text = json.dumps(json.loads(glb[20:20 + length])).encode()
    text += b" " * (-len(text) % 4)
    rest = glb[20 + length:]
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text),
                       b"JSON") + text + rest


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    rigproof = Rigproof(tmp_path_factory.mktemp("template"))
    folder = rigproof.folder
    (folder / "site").mkdir()
    for name, text in THEIRS.items():
        (folder / name).write_text(text)
    rigproof("skin", "sample", "-o", "hero.glb")
    (folder / "hero.glb").write_bytes(as_exported((folder / "hero.glb").read_bytes()))
    shutil.copy(folder / "hero.glb", folder / "other.glb")
    rigproof("run", "sample:cross-hand", "--suite", "skin.named_poses", code=1)
    return folder


@pytest.fixture
def project(rigproof, template):
    shutil.copytree(template, rigproof.folder, dirs_exist_ok=True)
    # Without gnuplot, whose plots would take most of the time.
    rigproof.env["PATH"] = ""
    return rigproof


@pytest.mark.parametrize("own, command", WRITERS)
def test_command_replaces_its_own_output_and_nothing_else(project, own, command):
    before = contents(project.folder)
    for path in *THEIRS, "other.glb", "reports/rigproof.db", "new/../other.glb", f"notes/{own}":
        project.refuses(*with_output(command, path))
    assert {path: path.read_bytes() for path in before} == before
    first = project(*with_output(command, own), code=None)
    assert first.returncode != 2, first.stderr
    os.utime(project.folder / own, (0, 0))
    assert project(*with_output(command, own), code=None).returncode != 2
    assert (project.folder / own).stat().st_mtime > 0


@pytest.mark.parametrize("command", [RUN, ("report",), ("gate",),
                                     ("merge", "reports/rigproof.db", "reports/rigproof.db")])
def test_someones_page_is_refused_before_the_work(project, command):
    before = contents(project.folder)
    assert "--force" in project.refuses(*command, "--out", "site", "--junit", "a.xml")
    assert contents(project.folder) == before


@pytest.mark.parametrize("path, command", [
    ("other.glb", ("skin", "repair", "hero.glb", "OUT")),
    ("other.glb", ("skin", "bake", "hero.glb", "fist", "OUT")),
    ("other.glb", ("skin", "sample", "-o", "OUT")),
    ("other.glb", ("skin", "render", "hero.glb", "-o", "OUT")),
    ("prop.obj", ("skin", "obj", "hero.glb", "-o", "OUT")),
    ("README.md", ("report", "--markdown", "OUT")),
    ("site/index.html", (*RUN, "--out", "site")),
])
def test_force_replaces_a_model_or_a_page(project, path, command):
    before = (project.folder / path).read_bytes()
    assert "--force" in project.refuses(*with_output(command, path))
    project(*with_output(command, path), "--force")
    assert (project.folder / path).read_bytes() != before
    project(*with_output(command, path))


def test_force_replaces_no_input_and_no_other_kind(project):
    (project.folder / "link.glb").symlink_to("hero.glb")
    os.link(project.folder / "hero.glb", project.folder / "twin.glb")
    before = contents(project.folder)
    for name in "hero.glb", "link.glb", "twin.glb", "new/../link.glb":
        assert "is an input" in project.refuses("skin", "repair", "hero.glb", name, "--force")
    project.refuses("skin", "obj", "hero.glb", "-o", "other.glb", "--force")
    project.refuses(*RUN, "--markdown", "other.glb", "--force")
    project.refuses(*RUN, "--junit", "README.md", "--force")
    assert contents(project.folder) == before


@pytest.mark.parametrize("name, command", [
    ("a.glb", ("skin", "sample", "-o", "OUT")),
    ("a.gltf", ("skin", "bake", "sample", "fist", "OUT")),
    ("a.obj", ("skin", "obj", "sample", "-o", "OUT")),
])
def test_a_model_is_ours_only_while_it_is_as_we_wrote_it(project, name, command):
    command, path = with_output(command, name), project.folder / name
    project(*command)
    assert name == "a.obj" or not gltf_errors(path)
    written = path.read_bytes()
    middle = len(written) // 2
    for edited in (written + b"\n", written[:middle],
                   written[:middle] + bytes([written[middle] ^ 1]) + written[middle + 1:]):
        path.write_bytes(edited)
        assert "has changed since" in project.refuses(*command)
        assert path.read_bytes() == edited
    path.write_bytes(written)
    project(*command)


def test_two_outputs_cannot_be_one_file(project):
    project.refuses(*RUN, "--junit", "new/a", "--markdown", "./new/b/../a")
    project.refuses(*RUN, "--out", "new", "--junit", "new/index.html")
    project.refuses(*RUN, "--db", "a.db", "--junit", "a.db")
    assert not (project.folder / "new").exists()


def test_a_folder_of_pictures_is_written_whole_or_not_at_all(project):
    (project.folder / "out").mkdir()
    shutil.copy(project.folder / "hero.glb", project.folder / "out/fault.glb")
    assert "fault.glb" in project.refuses("replay", 1, "--out", "out")
    assert os.listdir(project.folder / "out") == ["fault.glb"]
    project("replay", 1, "--out", "out", "--force", code=1)
    project("replay", 1, "--out", "out", code=1)
    with Image.open(project.folder / "out/fault.png") as picture:
        picture.verify()
    with Image.open(project.folder / "out/fault.png") as picture:
        assert picture.text == {"Software": "rigproof"}


def test_empty_files_streams_links_and_permissions(project):
    summary = project.folder / "summary"
    summary.touch(0o600)
    (project.folder / "link").symlink_to("summary")
    project("report", "--markdown", "link", "--junit", "/dev/null")
    assert summary.read_text().startswith("## rigproof") and summary.stat().st_mode & 0o777 == 0o600
    with open(project.folder / "notes", "a") as log:
        subprocess.run([PROGRAM, "report", "--markdown", "/dev/stdout"], stdout=log, check=True,
                       cwd=project.folder, env=project.env)
    assert (project.folder / "notes").read_text().startswith("To do\n## rigproof")


def interrupt_when(ready, *args, **options):
    with subprocess.Popen([PROGRAM, *map(str, args)], stdout=subprocess.DEVNULL,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                          **options) as process:
        while process.poll() is None and not ready():
            time.sleep(0)
        process.send_signal(signal.SIGINT)
    return process.returncode


def test_ctrl_c_while_writing_leaves_no_temporary_file(tmp_path):
    interrupt_when(lambda: os.listdir(tmp_path), "skin", "sample", "--vertices", 200000, "-o",
                   "big.glb", cwd=tmp_path)
    assert os.listdir(tmp_path) == ["big.glb"]


def test_ctrl_c_while_plotting_leaves_no_temporary_file(project):
    for name in "bin", "tmp":
        (project.folder / name).mkdir()
    gnuplot = project.folder / "bin/gnuplot"
    gnuplot.write_text(f"#!/bin/sh\n: >plotting\nexec {shutil.which('sleep')} 60\n")
    gnuplot.chmod(0o755)
    env = dict(project.env, PATH=str(gnuplot.parent), TMPDIR=str(project.folder / "tmp"))
    assert interrupt_when((project.folder / "plotting").exists, "report", cwd=project.folder,
                          env=env) == -signal.SIGINT
    assert not os.listdir(project.folder / "tmp")


def test_merge_minds_the_page_beside_its_database_only_if_it_will_write_one(project):
    project(*RUN, "--shard", "1/1", "--db", "shard/a.db")
    assert "--force" in project.refuses("merge", "site/all.db", "shard/a.db")
    assert os.listdir(project.folder / "site") == ["index.html"]
    project("merge", "site/all.db", "reports/rigproof.db")


def test_inputs_that_are_named_but_not_read_are_spared(project):
    project("skin", "canonical-rest", "sample", "-o", "poses/canonical_rest.json")
    project("skin", "harvest", "sample", "--clip", "Grab", "--frame", 1, "-o", "poses/grab.json")
    (project.folder / "rigproof.json").write_text('{"answers": "to-come.jsonl"}')
    (project.folder / "to-come.jsonl").touch()
    before = contents(project.folder)
    for command in (("skin", "prove", TORN, "--poses", "poses", "--direct", "--witness",
                     "poses/canonical_rest.json"),
                    ("arm", "cases", "--cases", 1, "-o", "to-come.jsonl")):
        assert "is an input" in project.refuses(*command)
    assert contents(project.folder) == before
