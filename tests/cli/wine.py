"""Wine, for the rigproof.exe that RIGPROOF_EXE names. scripts/test.sh --windows sets it."""
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "src/include"
EXE = Path(os.environ["RIGPROOF_EXE"]).resolve() if "RIGPROOF_EXE" in os.environ else None


def windows_path(path):
    """A path of this machine, as a Windows user would type it."""
    return "Z:" + str(path).replace("/", "\\")


def cross_compile(output, *arguments):
    """Builds a program, or a plugin if `output` ends in .dll, from C sources and flags."""
    shared = ["-shared"] if str(output).endswith(".dll") else []
    subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-std=c11", "-O2", "-static", *shared,
                    "-I", INCLUDE, "-o", output, *arguments], check=True)
    return output


@contextmanager
def running(prefix):
    """The environment of a new Wine prefix. It is kept running, since each start takes seconds."""
    env = dict(os.environ, WINEPREFIX=str(prefix), WINEDEBUG="-all",
               WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=", LC_ALL="C.UTF-8",
               WINEPATH=windows_path(EXE.parent))
    env.pop("DISPLAY", None)
    # Wine's services would keep the pipes of whichever command started them open.
    quiet = dict(env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                 stderr=subprocess.DEVNULL)
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    try:
        subprocess.run(["wine", "wineboot", "--init"], check=True, **quiet)
        yield env
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)
        subprocess.run(["wineserver", "--wait"], **quiet)
