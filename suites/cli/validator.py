"""The Khronos glTF validator, from the npm package that scripts/test.sh installs."""
import json
import subprocess
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2] / "node_modules/gltf-validator"
VALIDATOR = PACKAGE
SCRIPT = """
const [, validator, model] = process.argv;
const read = async file => new Uint8Array(require('fs').readFileSync(file));
const beside = uri => read(new URL(uri, require('url').pathToFileURL(model)));
read(model)
  .then(bytes => require(validator).validateBytes(
    bytes, {maxIssues: 0, externalResourceFunction: beside}))
  .then(report => console.log(JSON.stringify(report.issues.messages)));
"""


def gltf_errors(path):
    """The codes of the errors in a .glb or .gltf file and in the files that it names."""
    assert PACKAGE.is_dir(), "the glTF validator is missing: run `npm ci`, or scripts/test.sh"
    done = subprocess.run(["node", "-e", SCRIPT, PACKAGE, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {issue["code"] for issue in json.loads(done.stdout) if issue["severity"] == 0}
