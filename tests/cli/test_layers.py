"""The build refuses an include that points down the layers, closes a circle or leaks a platform."""
import subprocess

import pytest
from conftest import ROOT

SOUND = {"src/base/a.h": "", "src/os/b.h": '#include "base/a.h"\n#include <stdio.h>\n',
         "src/os/c.h": '#include "os/b.h"\n', "suites/arm/d.h": '#include "os/c.h"\n',
         "tests/unit/e.h": "", "src/formats/model/m.h": "", "src/formats/gltf/g.h": "",
         "src/os/posix/g.h": "#include <unistd.h>\n", "src/os/windows/g.h": "#include <io.h>\n",
         "src/os/windows/g.c": '#include "os/windows/g.h"\n#include "os/b.h"\n',
         "src/formats/unlisted/u.h": '#include "formats/model/m.h"\n',
         "src/formats/unlisted/u.c": '#include "formats/unlisted/u.h"\n',
         "src/formats/t.h": '#include "formats/gltf/g.h"\n#include "formats/unlisted/u.h"\n',
         "src/sample/s.c": '#include "formats/model/m.h"\n'}


def check(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    done = subprocess.run(["cmake", f"-DROOT={folder}", "-P", ROOT / "cmake/CheckLayers.cmake"],
                          capture_output=True, encoding="utf-8")
    return done.returncode, " ".join(done.stderr.split())


def test_includes_that_point_up_pass(tmp_path):
    assert check(tmp_path, SOUND) == (0, "")


@pytest.mark.parametrize("name, text, cause", [
    ("src/os/f.c", '#include "suites/arm/d.h"', "in a later layer"),
    ("src/os/f.c", "#  include <suites/arm/d.h>", "in a later layer"),
    ("src/os/f.c", '#include "../../suites/arm/d.h"', "in no layer"),
    ("src/os/f.c", '#include "tests/unit/e.h"', "in no layer"),
    ("src/sample/f.c", '#include "formats/gltf/g.h"', "private to src/formats"),
    ("src/formats/unlisted/f.c", '#include "formats/gltf/g.h"', "private to src/formats"),
    ("src/formats/model/f.c", '#include "formats/unlisted/u.h"', "private to src/formats"),
    ("src/formats/unlisted/f.c", '#include "formats/t.h"', "in a later layer"),
    ("src/base/f.c", '#include "os/b.h"', "in a later layer"),
    ("suites/arm/f.c", "#include <unistd.h>", "a header of the platform"),
    ("src/base/f.c", "#include <sys/stat.h>", "a header of the platform"),
    ("src/os/f.h", "#include <sys/types.h>", "a header of the platform"),
    ("src/os/f.c", "#include <windows.h>", "a header of the platform"),
    ("src/arm/f.c", '#include "os/posix/g.h"', "private to its platform"),
    ("src/os/windows/f.c", '#include "os/posix/g.h"', "private to its platform"),
    ("src/new/f.c", "", "in no layer"),
    ("src/os/b.h", '#include "os/c.h"', "src/os/b.h -> src/os/c.h -> src/os/b.h"),
])
def test_any_other_fails(tmp_path, name, text, cause):
    code, message = check(tmp_path, {**SOUND, name: text + "\n"})
    assert code != 0 and name in message and cause in message
