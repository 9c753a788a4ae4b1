"""The installed program, its package, its man page and its completion."""
import re
import subprocess
import zipfile

import pytest

from conftest import PROGRAM, ROOT

BUILD = PROGRAM.parent


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output("cmake", "--install", BUILD, "--prefix", folder)
    return folder


def options_in_help(rigproof):
    names = re.findall(r"^  ([a-z][a-z -]*?)  +[A-Z]", rigproof("--help").stdout, re.M)
    assert len(names) > 30
    return {name: re.findall(r"^  (-[-a-z]+)", rigproof(*name.split(), "--help").stdout, re.M)
            for name in names}


def test_the_package_runs_the_main_job_in_an_empty_folder(tmp_path):
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    [package] = tmp_path.glob("rigproof_*.deb")
    assert "libsqlite3" in output("dpkg-deb", "--field", package, "Depends")
    assert "gnuplot" in output("dpkg-deb", "--field", package, "Recommends")
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    licence = tmp_path / "root/usr/share/doc/rigproof/licences/font.txt"
    assert "Bitstream" in licence.read_text()
    empty = tmp_path / "empty"
    empty.mkdir()
    output(tmp_path / "root/usr/bin/rigproof", "run", "--cases", "200", cwd=empty)
    assert "<img" in (empty / "reports/index.html").read_text()


def test_a_plugin_builds_from_the_installed_files_alone(prefix, tmp_path):
    examples = prefix / "share/doc/rigproof/fixtures/subjects"
    output("cc", "-shared", "-fPIC", "-I", prefix / "include", examples / "two_bone.c", "-o",
           tmp_path / "two_bone.so", "-lm")
    text = output(prefix / "bin/rigproof", "run", "--subject", "./two_bone.so", "--cases", "200",
                  "--config", examples / "two_bone.json", "--suite", "arm.reach.bone_lengths",
                  cwd=tmp_path)
    assert re.search(r"\b1 passed", text)


def test_the_blender_add_on_is_installed_whole(prefix):
    source = ROOT / "adapters/blender"
    with zipfile.ZipFile(prefix / "share/rigproof/rigproof-blender.zip") as add_on:
        assert {name: add_on.read(name) for name in add_on.namelist()} == {
            str(path.relative_to(source)): path.read_bytes() for path in source.rglob("*.py")}


def test_the_man_page_has_every_option_and_no_warning(prefix, rigproof):
    source = output("gzip", "-dc", prefix / "share/man/man1/rigproof.1.gz")
    shown = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n"],
                           input=source, capture_output=True, encoding="utf-8", check=True)
    assert shown.stderr == ""
    sections = re.split(r"^   rigproof ", shown.stdout, flags=re.M)[1:]
    wanted = options_in_help(rigproof)
    assert len(sections) == len(wanted)
    for section, (name, options) in zip(sections, wanted.items()):
        assert section.startswith(name)
        assert set(options) <= set(re.findall(r"^ {7}(-[-a-z]+)", section, re.M))


def complete(prefix, line):
    """What bash offers with the cursor at the end of the line."""
    script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _rigproof; '
              'echo "${COMPREPLY[@]}"')
    return output("bash", "-c", script, prefix / "share/bash-completion/completions/rigproof",
                  "rigproof", *line.split(" "), cwd=prefix).split()


def test_completion_offers_every_command_and_option(prefix, rigproof):
    wanted = options_in_help(rigproof)
    firsts = list(dict.fromkeys(name.split()[0] for name in wanted))
    assert complete(prefix, "") == firsts + ["--help", "--version"]
    for name, options in wanted.items():
        assert name.split()[-1] in complete(prefix, name)
        if name != "help":
            assert complete(prefix, f"{name} -") == options + ["--help"]


@pytest.mark.parametrize("line, offers", [
    ("skin re", ["rest-deviation", "repair", "render"]),
    ("help arm j", ["jack"]),
    ("run hero.glb --engine ", ["gltf", "godot"]),
    ("run --rig ", []),
    ("run her", []),
    ("run $(touch${IFS}ran) ", []),
])
def test_completion_follows_the_line(prefix, line, offers):
    assert complete(prefix, line) == offers
    assert not (prefix / "ran").exists()


def test_the_manual_has_todays_commands_and_properties(tmp_path):
    output(ROOT / "scripts/reference.py", PROGRAM, tmp_path)
    for name in ("commands.md", "properties.md", "config.md"):
        assert (tmp_path / name).read_text() == (ROOT / "docs" / name).read_text(), \
            "run scripts/reference.py"
