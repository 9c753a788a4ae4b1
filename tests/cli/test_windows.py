"""rigproof.exe under Wine, beside the Linux program in the same folder."""
import json
import os
import pty
import re
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing, contextmanager, suppress

import pytest
from conftest import ROOT
from fbx_edit import from_glb
from glb_edit import Glb
from packed_glb import pack_weights
from wine import EXE, cross_compile, windows_path

QUICK = ["--suite", "skin.lever"]
FAILING = ["run", "--suite", "selftest.expect", "--cases", 40]
NAME = "héros 手 🖐"
WAITING = "rigproof: held.db: is locked by another program; waiting up to 10 minutes\n"


@pytest.fixture(params=["from Linux", "from Windows"])
def pair(request, rigproof, windows):
    return (rigproof, windows) if request.param == "from Linux" else (windows, rigproof)


def outcome(run):
    """What must not depend on the platform. Maths libraries round differently, so a search that
    climbs from a tie may end on another case, with a slightly different measure."""
    properties = [(p["name"], p["body"], p["verdict"], p["cases"]) for p in run["properties"]]
    findings = [[finding[key] for key in ("body", "code", "severity", "where", "cause", "bones")]
                for finding in run["findings"]]
    return run["verdict"], run["inputs"], properties, findings


def run_on_both(rigproof, windows, *args, code):
    linux = rigproof.json("run", *args, "--db", "linux/runs.db", code=code)
    wine = windows.json("run", *args, code=code)
    assert "Windows" in wine["machine"]
    assert outcome(wine) == outcome(linux)
    harms_cm = [[finding["harm_cm"] or 0 for finding in run["findings"]] for run in (wine, linux)]
    assert harms_cm[0] == pytest.approx(harms_cm[1], rel=0.02)
    return wine


def sample(rigproof, path, variant="sound"):
    rigproof("skin", "sample", variant, "-o", path)


def bodies(run):
    return [entry["path"] for entry in run["inputs"] if entry["kind"] == "body"]


def start(program, *args, **options):
    return subprocess.Popen([*program.command, *map(str, args)], cwd=program.folder,
                            env=program.env, encoding="utf-8", **options)


def test_the_default_run_gives_the_same_verdicts(rigproof, windows, tmp_path):
    assert run_on_both(rigproof, windows, code=0)["cases"] > 500_000
    assert "gnuplot" in (tmp_path / "reports/index.html").read_text()


def test_faulty_bodies_get_the_same_findings(rigproof, windows):
    names = [f"sample:{name}" for name in ("wrong-finger", "open-seam", "orphaned-finger",
                                           "misbound-patch", "cross-hand")]
    run = run_on_both(rigproof, windows, *names, "--cases", 200, code=1)
    assert {finding["body"] for finding in run["findings"]} == set(names)


def test_fbx_and_meshopt_files_get_the_same_findings(rigproof, windows, tmp_path):
    sample(rigproof, "art/plain.glb", "wrong-finger")
    plain = tmp_path / "art/plain.glb"
    from_glb(plain).save(tmp_path / "art/binary.fbx")
    from_glb(plain).save(tmp_path / "art/text.fbx", as_text=True)
    pack_weights(Glb(plain), bits=8).save(tmp_path / "art/packed.glb")
    run = run_on_both(rigproof, windows, "art", "--cases", 200, code=1)
    assert {finding["body"] for finding in run["findings"] if finding["severity"] == "error"} == {
        "art/binary.fbx", "art/packed.glb", "art/plain.glb", "art/text.fbx"}


def test_each_sample_has_the_same_hash(rigproof, windows):
    """Or the gate would take it for a changed body."""
    names = [f"sample:{variant['name']}" for variant in rigproof.json("skin", "sample")["variants"]]
    assert bodies(run_on_both(rigproof, windows, *names, *QUICK, code=1)) == names


@pytest.mark.parametrize("kernel", ["portable", "avx2", "avx512"])
def test_each_vector_kernel_finds_what_it_does_on_linux(rigproof, windows, kernel):
    rigproof.env["RIGPROOF_KERNEL"] = windows.env["RIGPROOF_KERNEL"] = kernel
    args = "sample:wrong-finger", "--suite", "skin.random*", "--cases", 1000
    if "cannot run" in rigproof("run", *args, "--db", "probe/runs.db", code=None).stderr:
        pytest.skip(f"this processor lacks {kernel}")
    assert run_on_both(rigproof, windows, *args, code=1)["findings"]


def test_a_mended_body_passes_on_the_other_platform(pair):
    mender, judge = pair
    mender("skin", "repair", "sample:wrong-finger", "mended.glb")
    judge("run", "mended.glb", "--cases", 200)
    judge("skin", "repair", "sample:misbound-patch", "mended.glb")


def test_a_baseline_gates_the_other_platform(pair, tmp_path):
    first, second = pair
    sample(first, "art/hero.glb")
    (tmp_path / "rigproof.json").write_text(json.dumps(
        {"bodies": ["art", "sample"], "suites": ["arm", "skin"], "cases": 300}))
    first("run", "--label", "main")
    second("run")
    for program in pair:
        gate = program.json("gate", "--baseline", "main")
        assert [change for change in gate["changes"] if change["effect"] != "none"] == []
    sample(first, "art/hero.glb", "wrong-finger")
    assert "art/hero.glb has changed" in first("gate", "--baseline", "main", code=3).stdout
    second("run", code=1)
    reasons = [program.json("gate", "--baseline", "main", code=1)["reasons"] for program in pair]
    assert reasons[0] == reasons[1] and "art/hero.glb" in reasons[0][0]


def test_a_failure_replays_on_the_other_platform(pair):
    first, second = pair
    sample(first, f"art/{NAME}.glb", "wrong-finger")
    first("run", "art", "--suite", "skin.random*", "--cases", 200, code=1)
    second("replay", 1, code=1)
    first("replay", 1, "--export", "failures/tear.json")
    second("replay", "failures/tear.json", code=1)
    sample(first, f"art/{NAME}.glb")
    second("replay", "failures/tear.json")


def test_answers_are_judged_with_the_flags_in_their_hello(windows, tmp_path):
    flags = "--suite", "arm.reach.position*", "--cases", 20
    windows("arm", "cases", *flags, "-o", "cases.jsonl")
    answers = windows("arm", "serve", input=(tmp_path / "cases.jsonl").read_text()).stdout
    (tmp_path / "answers.jsonl").write_text(answers)
    windows("run", "--answers", "answers.jsonl", *flags)
    windows("run", "--answers", "answers.jsonl", "--suite", "arm.reach.position", "--cases", 20)


def test_names_may_be_unicode_and_paths_long(windows, tmp_path):
    folder = "/".join([NAME, *["a folder with a long name " + "x" * 70] * 4])
    body = f"{folder}/{NAME}.glb"
    sample(windows, body.replace("/", "\\"))
    windows.env["RIGPROOF_MACHINE"] = NAME
    run = windows.json("run", NAME, *QUICK, "--db", f"{folder}/{NAME}.db", "--label", NAME)
    assert (bodies(run), run["label"], run["machine"]) == ([body], NAME, NAME)
    assert {path.name for path in (tmp_path / folder).iterdir()} >= {
        f"{NAME}.glb", f"{NAME}.db", "index.html"}


def test_each_spelling_of_a_path_names_one_body(rigproof, windows, tmp_path):
    sample(rigproof, "Art/Héro.glb")
    for typed in r"Art\Héro.glb", r".\art\HÉRO.GLB", "art\\", "ART":
        assert bodies(windows.json("run", typed, *QUICK)) == ["Art/Héro.glb"]
    windows("run", windows_path(tmp_path / "art/héro.glb").lower(), *QUICK)
    assert windows.json("compare", 1, 5)["changes"] == []


def test_a_share_and_another_drive_serve_as_folders(rigproof, windows, tmp_path):
    devices = tmp_path / windows.env["WINEPREFIX"] / "dosdevices"
    (devices / "unc/studio").mkdir(parents=True)
    for place in "unc/studio/art", "p:":
        folder = tmp_path / place.replace(":", "")
        sample(rigproof, folder / "models/hero.glb")
        (folder / "rigproof.json").write_text(json.dumps({"bodies": ["models\\hero.glb"]}))
        (devices / place).symlink_to(folder)
    for root in r"\\studio\art", "p:":
        typed = root + r"\models\hero.glb"
        run = windows.json("run", typed, *QUICK, "--db", root + r"\new\runs.db")
        assert bodies(run) == [typed.replace("\\", "/").replace("p:", "P:")]
        windows("run", "--config", root + r"\rigproof.json", *QUICK)
    assert (tmp_path / "unc/studio/art/new/index.html").exists()


def test_wildcards_are_expanded_in_paths_alone(rigproof, windows):
    for path in "b/[1].glb", "a/z.GLB", "a/y.glb", "a/.hidden.glb":
        sample(rigproof, path)
    assert bodies(windows.json("run", r"?\*.glb", *QUICK)) == ["a/y.glb", "a/z.GLB", "b/[1].glb"]
    assert bodies(windows.json("run", r"b\[1]*", *QUICK)) == ["b/[1].glb"]
    assert "a/*.vrm: cannot open" in windows.refuses("run", r"a\*.vrm")
    assert len(windows.json("list", "*")["properties"]) > 50


def test_an_output_spares_an_input_in_another_case(rigproof, windows, tmp_path):
    sample(rigproof, "hero.glb")
    assert "is an input" in windows.refuses("skin", "bake", "hero.glb", "fist", "HERO.glb")
    assert "would be both" in windows.refuses("run", "hero.glb", *QUICK, "--junit", "out",
                                              "--markdown", "OUT")


def test_a_model_cannot_name_a_buffer_on_a_drive(windows, tmp_path):
    (tmp_path / "data.bin").write_bytes(bytes(4))
    uri = windows_path(tmp_path / "data.bin").replace(":", "%3A")
    (tmp_path / "a.gltf").write_text(json.dumps(
        {"asset": {"version": "2.0"}, "buffers": [{"uri": uri, "byteLength": 4}]}))
    assert "an absolute path" in windows.refuses("skin", "info", "a.gltf", "--allow-outside")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig"])
def test_a_config_may_be_saved_as_notepad_does(rigproof, windows, tmp_path, encoding):
    sample(rigproof, f"{NAME}.glb")
    text = json.dumps({"bodies": [f"{NAME}.glb"]}, ensure_ascii=False, indent=1)
    (tmp_path / "rigproof.json").write_text(text, encoding, newline="\r\n")
    assert bodies(windows.json("run", *QUICK)) == [f"{NAME}.glb"]


def test_broken_utf16_is_refused_at_the_same_byte(rigproof, windows, tmp_path):
    for text in '{"a\ud83d": 1}', '{"a\udd90": 1}', '{"a\ud83d':
        (tmp_path / "rigproof.json").write_bytes(text.encode("utf-16", "surrogatepass"))
        assert "byte 8" in windows.refuses("run") == rigproof.refuses("run")


def test_the_command_that_a_finding_gives_runs_in_cmd(rigproof, windows, tmp_path):
    sample(rigproof, "my art/a & b.glb", "wrong-finger")
    [finding] = windows.json("run", "my art", "--cases", 200, code=1)["findings"]
    (tmp_path / "paste.bat").write_text(finding["fix"].split("run: ")[1] + "\n", newline="\r\n")
    subprocess.run(["wine", "cmd", "/c", "paste.bat"], cwd=tmp_path, env=windows.env, check=True)
    rigproof("skin", "lint", "a & b-mended.glb")


def test_a_run_is_out_of_date_when_the_exe_that_its_command_names_changes(windows, tmp_path):
    (tmp_path / "bin").mkdir()
    shutil.copy(EXE, tmp_path / "bin/solver.exe")
    args = "--subject-cmd", r"bin\solver arm serve", "--suite", "arm.reach.position", "--cases", 20
    windows("run", *args, "--label", "main")
    windows("run", *args)
    windows("gate", "--baseline", "main")
    with open(tmp_path / "bin/solver.exe", "ab") as solver:
        solver.write(b"\0")
    assert "bin/solver.exe has changed" in windows("gate", "--baseline", "main", code=3).stdout


def test_output_is_the_same_bytes_and_streams_are_written_to(rigproof, windows, tmp_path):
    linux, wine = (subprocess.run([*program.command, "skin", "info", "sample"], env=program.env,
                                  capture_output=True, check=True).stdout
                   for program in (rigproof, windows))
    assert wine == linux and b"\n" in wine
    said = windows("run", "sample", *QUICK, "--junit", "NUL", "--markdown", "/dev/stdout").stdout
    assert "## rigproof run" in said and os.listdir(tmp_path) == ["reports"]


def test_a_file_that_is_open_is_kept_whole_or_replaced_whole(windows, tmp_path):
    holder = cross_compile(tmp_path / "holder.exe", ROOT / "tests/cli/windows_holder.c")
    sample(windows, "out/hero.glb")
    before = (tmp_path / "out/hero.glb").read_bytes()
    write = "skin", "sample", "fused", "-o", "out/hero.glb"
    with subprocess.Popen(["wine", holder, "out/hero.glb"], cwd=tmp_path, env=windows.env,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holding:
        assert holding.stdout.readline().strip() == b"open"
        assert "out/hero.glb: cannot write" in windows.refuses(*write)
    assert (tmp_path / "out/hero.glb").read_bytes() == before
    assert os.listdir(tmp_path / "out") == ["hero.glb"]
    windows(*write)
    assert (tmp_path / "out/hero.glb").read_bytes() != before
    assert os.listdir(tmp_path / "out") == ["hero.glb"]


def test_a_command_waits_for_a_locked_database(windows, tmp_path):
    windows(*FAILING, "--db", "held.db", code=1)
    with closing(sqlite3.connect(tmp_path / "held.db", isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")
        process = start(windows, *FAILING, "--db", "held.db", stdout=subprocess.DEVNULL,
                        stderr=subprocess.PIPE)
        first = process.stderr.readline()
    process.communicate()
    assert (first, process.returncode) == (WAITING, 1)
    assert len(windows.json("history", "--db", "held.db")["runs"]) == 2


@contextmanager
def endless_run(program):
    with start(program, "run", "--suite", "arm.reach.position", "--cases", 10**9, "--jobs", 1,
               stdout=subprocess.DEVNULL) as process:
        try:
            with closing(sqlite3.connect(program.folder / "reports/rigproof.db", 60)) as database:
                while database.execute("SELECT count(*) FROM runs").fetchone() == (1,):
                    assert process.poll() is None
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(0.1)
            yield
        finally:
            process.kill()


def test_prune_spares_a_run_only_while_it_is_being_written(windows):
    windows(*FAILING, code=1)
    with endless_run(windows):
        assert windows.json("prune", "--keep", 0)["removed"] == [1]
    assert windows.json("prune", "--keep", 0)["removed"] == [2]


def shown_on_a_console(windows, *args):
    """Wine's console draws on the terminal cell by cell, and passes our escapes on as text."""
    reader, terminal = pty.openpty()
    shown = b""
    with start(windows, *args, stdin=terminal, stdout=terminal, stderr=terminal,
               start_new_session=True):
        os.close(terminal)
        with suppress(OSError), open(reader, "rb", 0) as screen:
            while chunk := screen.read(4096):
                shown += chunk
    return re.sub(r"\x1b\[\?25[hl]", "", shown.decode())


def test_a_console_gets_unicode_colour_and_a_progress_bar(rigproof, windows):
    sample(rigproof, "héros.glb")
    windows.env.update(TERM="xterm", NO_COLOR="")
    shown = shown_on_a_console(windows, "run", "héros.glb", "--cases", 20000)
    assert "héros.glb" in shown and "\x1b[32mpass" in shown and re.search(r"\[[#-]{24}\]", shown)
    windows.env["NO_COLOR"] = "1"
    assert "[32m" not in shown_on_a_console(windows, "run", "héros.glb", *QUICK)


def test_the_zip_holds_all_that_a_user_needs(windows, tmp_path):
    subprocess.run(["cpack", "--config", EXE.with_name("CPackConfig.cmake"), "-B", tmp_path],
                   check=True)
    [package] = tmp_path.glob("rigproof-*-windows-x64.zip")
    with zipfile.ZipFile(package) as archive:
        archive.extractall(tmp_path)
    top = tmp_path / package.stem
    for name in ("README.md", "LICENSE.txt", "docs/install.md", "include/rigproof/subject.h",
                 "share/rigproof/rigproof-blender.zip"):
        assert (top / name).is_file()
    assert {path.stem for path in (top / "licences").iterdir()} >= {
        "cjson", "sqlite3", "xxhash", "libstb", "libdeflate", "meshoptimizer", "draco", "musl",
        "mingw-w64", "gcc", "font"}
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", top / "rigproof.exe"],
                                      text=True)
    assert set(re.findall(r"DLL Name: (.*)", headers)) == {"KERNEL32.dll", "msvcrt.dll"}
    examples = top / "fixtures/subjects"
    cross_compile(tmp_path / "two_bone.dll", examples / "two_bone.c")
    windows.command = ["wine", top / "rigproof.exe"]
    windows("run", "--subject", "two_bone.dll", "--cases", 200,
            "--config", windows_path(examples / "two_bone.json"))
