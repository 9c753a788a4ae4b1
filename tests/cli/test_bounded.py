"""scripts/bounded.py, which keeps a runaway test from taking the machine down."""
import subprocess
import sys

import psutil
import pytest
from conftest import ROOT

# It holds no pipe open, and leaves its session, as a daemon would.
SLEEPER = "setsid sleep 300 >/dev/null 2>&1 & echo $!; "


def bounded(script, *options):
    return subprocess.run([sys.executable, ROOT / "scripts/bounded.py", *options, "sh", "-c",
                           script], capture_output=True, text=True)


@pytest.mark.parametrize("ending, code", [("exit 0", 0), ("exit 7", 7), ("kill -9 $$", 137)])
def test_the_command_keeps_its_exit_code_and_gets_its_cores(ending, code):
    done = bounded(f"nproc; {ending}", "--cores", "1")
    assert (done.returncode, done.stdout, done.stderr) == (code, "1\n", "")


@pytest.mark.parametrize("script, options, message", [
    (SLEEPER * 6 + "wait", ["--processes", "5"], "over 5 processes"),
    (f"{SLEEPER} {sys.executable} -c 'import time; held = b\"x\" * 10**8; time.sleep(300)'",
     ["--mib", "50"], "over 50 MiB"),
    (SLEEPER, [], "left running: sleep 300, from "),
], ids=["processes", "memory", "leftover"])
def test_a_runaway_is_named_and_ended(script, options, message):
    done = bounded(script, *options)
    assert done.returncode == 1 and message in done.stderr
    pids = [int(pid) for pid in done.stdout.split()]
    assert pids and not any(map(psutil.pid_exists, pids))
