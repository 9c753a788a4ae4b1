"""The Khronos glTF validator, from the npm package that scripts/test.sh installs."""
import functools
import json
import subprocess
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2] / "node_modules/gltf-validator"
# Answers each line, a model's URL, with a line of its report.
SCRIPT = """
const validator = require(process.argv[1]);
const read = async url => new Uint8Array(require('fs').readFileSync(url));
require('readline').createInterface({input: process.stdin}).on('line', model =>
  read(new URL(model))
    .then(bytes => validator.validateBytes(
      bytes, {maxIssues: 0, externalResourceFunction: uri => read(new URL(uri, model))}))
    .catch(error => ({refusal: String(error)}))
    .then(report => console.log(JSON.stringify(report))));
"""


@functools.cache
def node():
    """One for all tests, since loading the validator takes longer than running it."""
    assert PACKAGE.is_dir(), "the glTF validator is missing: run `npm ci`, or scripts/test.sh"
    return subprocess.Popen(["node", "-e", SCRIPT, PACKAGE], stdin=subprocess.PIPE,
                            stdout=subprocess.PIPE, encoding="utf-8")


def gltf_errors(path):
    """The codes of the errors in a .glb or .gltf file and in the files that it names."""
    print(Path(path).absolute().as_uri(), file=node().stdin, flush=True)
    report = json.loads(node().stdout.readline())
    assert "refusal" not in report, f"{path}: {report['refusal']}"
    return {issue["code"] for issue in report["issues"]["messages"] if issue["severity"] == 0}
