"""rigproof.exe's workers, plugins and commands under Wine, held against the Linux build's."""
import json
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from glb_edit import Glb
from packed_glb import draco_sample
from test_trouble import wait_for
from wine import EXE, cross_compile, windows_path

from conftest import PROGRAM, ROOT

TWO_BONE = ROOT / "fixtures/subjects/two_bone.c"
REACH = ("--suite", "arm.reach.position", "--cases", 20)

PLUGIN = """
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>
#include <rigproof/subject.h>
static int deeper(volatile char *above)
{
    volatile char room[4096];
    room[0] = *above;
    return deeper(room) + room[1];
}
static RigproofStatus reach(const RigproofRig *rig, const RigproofReach *ask, RigproofAnswer *say)
{
    IN_REACH;
    return 0;
}
const RigproofSubject *rigproof_subject(const RigproofRig *rig)
{
    static const RigproofSubject subject = {RIGPROOF_SUBJECT_HEAD, .reach = reach,
        .flags = RIGPROOF_REACHES_PIVOT | RIGPROOF_GIVES_POINTS};
    AT_START;
    return &subject;
}
"""

# In text mode, so its lines end in CR LF. "linger" is a child that it leaves running.
SOLVER = r"""
#include <process.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>
int main(int argc, char **argv)
{
    static char line[1 << 20];
    if (!strcmp(argv[1], "linger")) {
        fclose(fopen("lingers", "w"));
        Sleep(INFINITE);
    }
    for (int i = 2; i < argc; i++)
        fprintf(stderr, "[%s]%s", argv[i], i + 1 < argc ? "" : "\n");
    fgets(line, sizeof line, stdin);
    puts("{\"name\":\"made-up\",\"ops\":[\"reach\"],\"effectors\":[\"pivot\"],"
         "\"orientation\":false,\"reports\":[\"elbow_cm\",\"hand_cm\"]}");
    fflush(stdout);
    if (!fgets(line, sizeof line, stdin))
        return 0;
    _spawnl(_P_NOWAIT, _pgmptr, "solver.exe", "linger", NULL);
    while (GetFileAttributesA("lingers") == INVALID_FILE_ATTRIBUTES)
        Sleep(10);
    if (!strcmp(argv[1], "hang"))
        Sleep(INFINITE);
    fputs("Error: no luck\n", stderr);
    return 7;
}
"""

# Stands for gnuplot and git: it notes its arguments, and draws a plot for each on its stdin.
TOOL = r"""
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv)
{
    char line[4096];
    FILE *notes = fopen("asked", "ab");
    for (int i = 1; i < argc; i++)
        fprintf(notes, "[%s]", argv[i]);
    while (fgets(line, sizeof line, stdin))
        if (!strcmp(line, "unset output\n"))
            puts("<svg></svg>");
    return argc > 2;
}
"""


def build(windows, name, source, *flags):
    (windows.folder / "source.c").write_text(source)
    (windows.folder / name).parent.mkdir(exist_ok=True)
    return cross_compile(windows.folder / name, windows.folder / "source.c", *flags)


def plugin(windows, in_reach="", at_start=""):
    build(windows, "lib.dll", PLUGIN, "-O0", f"-DIN_REACH={in_reach}", f"-DAT_START={at_start}")
    return "--subject", "lib.dll"


def verdicts(run):
    return [(p["name"], p.get("body"), p["verdict"], p["cases"]) for p in run["properties"]]


def failure(windows, *args, **options):
    """The message of the first property that fails."""
    run = windows.json("run", *args, code=1, **options)
    return next(p for p in run["properties"] if p["verdict"] == "fail")["worst_case"]["message"]


def running_in(folder):
    """The command lines of the Windows programs whose current folder that is."""
    lines = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == folder:
                lines.append((process / "cmdline").read_text(errors="replace"))
    return [line for line in lines if ".exe" in line]


@contextmanager
def started(windows, *args):
    with subprocess.Popen([*windows.command, *map(str, args)], cwd=windows.folder, env=windows.env,
                          stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_parallel_workers_give_linuxs_verdicts(windows, rigproof):
    rigproof("skin", "sample", "cross-hand", "-o", "torn.glb")
    args = ("run", "sample", "torn.glb", "--suite", "skin.*", "--suite", "arm.reach.*", "--suite",
            "selftest.*", "--cases", 600)
    expected = verdicts(rigproof.json(*args, "--db", "linux.db", code=1))
    assert verdicts(windows.json(*args, "--jobs", 3, code=1)) == expected


def test_a_plugin_in_any_folder_moves_a_body_as_on_linux(windows, rigproof):
    (windows.folder / "손 lösung").mkdir()
    cross_compile(windows.folder / "손 lösung/ik.dll", TWO_BONE)
    args = ("run", "sample", "--suite", "arm.*", "--suite", "skin.reach_*", "--cases", 100)
    expected = rigproof.json(*args, "--subject", PROGRAM.parent / "subjects/two_bone.so", "--db",
                             "linux.db")
    assert verdicts(windows.json(*args, "--subject", "손 lösung\\ik.dll")) == verdicts(expected)


def test_a_plugins_own_dlls_are_found_beside_it(windows):
    helper = build(windows, "ik/helper.dll", "__declspec(dllexport) int help(void) { return 1; }")
    build(windows, "ik/ik.dll", "int help(void); int f(void) { return help(); }", TWO_BONE, helper)
    windows("run", "--subject", "ik/ik.dll", *REACH)
    helper.unlink()
    assert "a DLL that it needs is missing" in windows.refuses("run", "--subject", "ik/ik.dll")


def test_what_is_no_plugin_is_refused(windows):
    shutil.copy(PROGRAM.parent / "subjects/two_bone.so", windows.folder / "linux.dll")
    assert "no DLL for 64-bit Windows" in windows.refuses("run", "--subject", "linux.dll")
    build(windows, "other.dll", "int other(void) { return 1; }")
    assert "exports no rigproof_subject" in windows.refuses("run", "--subject", "other.dll")


@pytest.mark.parametrize("act, words", [
    ("*(volatile int *)0 = 1", "crashed: the process was killed by exception 0xC0000005 (access"),
    ('deeper("")', "0xC00000FD (stack overflow)"),
    ("abort()", "crashed: the process exited with status 3"),
    ("exit(0)", "crashed: the process exited with status 0"),
    ("Sleep(INFINITE)", "hung: no answer within 1 s"),
    ("for (;;)", "hung: no answer within 1 s"),
])
def test_a_plugin_that_breaks_down_fails(windows, act, words):
    assert words in failure(windows, *plugin(windows, act), *REACH, "--timeout", 1)
    wait_for(lambda: not running_in(windows.folder))


@pytest.mark.parametrize("act, words", [("*(volatile int *)0 = 1", "crashed while starting"),
                                        ("Sleep(INFINITE)", "hung while starting")])
def test_a_plugin_that_does_not_start_fails(windows, act, words):
    assert words in failure(windows, *plugin(windows, at_start=act), *REACH, "--timeout", 1)


def test_a_plugin_may_print_and_read(windows):
    noisy = plugin(windows, at_start='puts("chatter"); getchar()')
    done = windows("run", *noisy, *REACH, "--json", code=1)
    assert "chatter" in done.stderr and json.loads(done.stdout)["properties"][0]["cases"] == 20


def test_a_command_answers_as_on_linux_from_the_configs_folder(windows, rigproof):
    project = windows.folder / "ü 100%PATH% & co"
    (project / "my bin").mkdir(parents=True)
    shutil.copy(EXE, project / "my bin/core.exe")
    (project / "rigproof.json").write_text(
        json.dumps({"subject_cmd": '"my bin\\core.exe" arm serve'}))
    args = ("run", "--suite", "arm.reach.*", "--cases", 30, "--jobs", 2)
    expected = rigproof.json(*args, "--subject-cmd", "rigproof arm serve", "--db", "linux.db")
    run = windows.json(*args, "--config", project.name + "/rigproof.json")
    assert verdicts(run) == verdicts(expected)


def test_a_command_that_quits_fails_though_its_child_holds_the_pipes(windows):
    build(windows, "solver.exe", SOLVER)
    done = windows("run", "--subject-cmd", r'solver.exe quit "a b" "c&d" e\f', *REACH, code=1)
    assert "exited with status 7 without answering, saying 'Error: no luck'" in done.stdout
    assert r"[a b][c&d][e\f]" in done.stderr
    wait_for(lambda: not running_in(windows.folder))


def test_a_command_that_hangs_fails_and_leaves_nothing(windows):
    build(windows, "solver.exe", SOLVER)
    assert "hung" in failure(windows, "--subject-cmd", "solver.exe hang", *REACH, "--timeout", 3)
    wait_for(lambda: not running_in(windows.folder))


def test_a_command_that_is_not_there_fails_the_start(windows):
    assert "without answering" in failure(windows, "--subject-cmd", "no-such-solver", *REACH)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_all_that_was_started_ends_with_rigproof(windows, how):
    build(windows, "solver.exe", SOLVER)
    with started(windows, "run", "--subject-cmd", "solver.exe hang", *REACH, "--timeout",
                 600) as process:
        wait_for((windows.folder / "lingers").exists)
        for part in ("--worker", "cmd.exe", "hang", "linger"):
            assert any(part in line for line in running_in(windows.folder))
        process.send_signal(how)
        process.wait(300)
        wait_for(lambda: not running_in(windows.folder))


def test_draco_is_read_and_its_damage_refused(windows, rigproof):
    shutil.copy(draco_sample(rigproof, "wrong-finger"), windows.folder / "packed.glb")
    args = ("run", "packed.glb", "--cases", 20)
    expected = verdicts(rigproof.json(*args, "--db", "linux.db", code=1))
    assert verdicts(windows.json(*args, code=1)) == expected
    glb = Glb(windows.folder / "packed.glb")
    packing = glb.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"]
    glb.json["bufferViews"][packing["bufferView"]]["byteLength"] //= 2
    glb.save(windows.folder / "cut.glb")
    assert "damaged" in windows.refuses("skin", "lint", "cut.glb")


def test_gnuplot_and_git_are_run_from_the_path_and_never_from_the_current_folder(windows):
    for name in ("gnuplot.exe", "git.exe"):
        build(windows, name, TOOL)
    args = ("run", "--suite", "arm.reach.workspace", "--cases", 200)
    assert "gnuplot is not installed" in windows(*args).stderr
    assert not (windows.folder / "asked").exists()
    tools = windows.folder / "my tools"
    tools.mkdir()
    for name in ("gnuplot.exe", "git.exe"):
        (windows.folder / name).rename(tools / name)
    windows.env["WINEPATH"] = windows_path(tools)
    assert "gnuplot" not in windows(*args).stderr
    assert "image/svg+xml" in (windows.folder / "reports/index.html").read_text()
    assert "[rev-parse]" in (windows.folder / "asked").read_text()


def test_a_plugin_is_timed_against_another(windows):
    for name in ("one.dll", "other.dll"):
        cross_compile(windows.folder / name, TWO_BONE)
    told = windows.json("bench", "reach.position", "--subject", "one.dll", "--against", "other.dll",
                        code=None)
    assert told["benchmarks"][0]["other_ns_per_op"] > 0
