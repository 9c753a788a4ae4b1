#!/usr/bin/env bash
# Installs what is missing, builds, and runs the main job. Arguments go to `rigproof run`.
# RIGPROOF_BUILD names the build folder (default build).
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

need_packages build
build=$(realpath -m "${RIGPROOF_BUILD:-$root/build}")
(cd "$root" && build_in "$build")
exec "$build/rigproof" run "$@"
