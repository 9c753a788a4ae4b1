#!/usr/bin/env bash
# Installs what is missing, builds with Clang, and runs libFuzzer on each reader in turn.
#   scripts/fuzz.sh [SECONDS [TARGET...]]   processor time for each; default 600, and all of them
# Inputs are kept in build/fuzz/corpus/TARGET, where you may add files of your own.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(gltf fbx pose rig config protocol)
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: scripts/fuzz.sh [SECONDS [gltf|fbx|pose|rig|config|protocol ...]]" >&2
    exit 2
fi

need_packages build fuzz
build=build/fuzz
CC=clang CXX=clang++ build_in $build -DRIGPROOF_FUZZ=ON

status=0
for target in "${targets[@]}"; do
    corpus=$build/corpus/$target log=$build/$target.log
    TIMEFORMAT="$target: %0U s user, %0S s system"
    if time (
        ulimit -St "$seconds"
        RIGPROOF_FUZZ_TARGET=$target RIGPROOF_FUZZ_SEEDS=$corpus $build/fuzz "$corpus" \
            -max_len=16384 -timeout=60 -print_final_stats=1 -artifact_prefix="$build/$target-" \
            >"$log" 2>&1
    ); then
        echo "$target: $(awk '/number_of_executed_units/ { print $2 }' "$log") inputs, no find"
    else
        tail -n 60 "$log"
        echo "$target: failed; to repeat a find: RIGPROOF_FUZZ_TARGET=$target $build/fuzz FILE"
        status=1
    fi
done
exit $status
