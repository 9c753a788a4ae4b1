#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test.
#   --strict     warnings are errors
#   --sanitize   under AddressSanitizer and UBSan
#   --coverage   with the counters that scripts/coverage.sh reads
#   --engines    with the adapters for Godot and C# too; RIGPROOF_GODOT and RIGPROOF_DOTNET name
#                programs of your own, or else they are installed under build/engines
#   --blender    with the add-on for Blender too; RIGPROOF_BLENDER names a program of your own, or
#                else Debian's is installed
#   --windows    with rigproof.exe too, cross-built and run under Wine
# The adapters for ozz are tested if RIGPROOF_OZZ names a folder with its include/ and lib/.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
# shellcheck source=scripts/engines.sh
source scripts/engines.sh
# shellcheck source=scripts/windows.sh
source scripts/windows.sh

build=build/test
strict=OFF
sanitize=OFF
coverage=OFF
engines=OFF
blender=OFF
windows=OFF
for argument in "$@"; do
    case $argument in
    --strict) strict=ON ;;
    --sanitize) sanitize=ON build=build/sanitize ;;
    --coverage) coverage=ON build=build/coverage ;;
    --engines) engines=ON ;;
    --blender) blender=ON ;;
    --windows) windows=ON ;;
    *)
        echo "usage: scripts/test.sh [--strict] [--engines] [--blender] [--windows]" \
            "[--sanitize | --coverage]" >&2
        exit 2
        ;;
    esac
done

need_packages build test package
need_npm_packages
if [[ $engines == ON ]]; then
    need_engines build/engines
fi
if [[ $blender == ON ]]; then
    need_blender
fi
if [[ $windows == ON ]]; then
    need_packages wine
    build_windows_in build/windows -DRIGPROOF_WERROR=$strict
    export RIGPROOF_EXE=$PWD/build/windows/rigproof.exe
fi
build_in "$build" -DRIGPROOF_TESTS=ON -DRIGPROOF_WERROR=$strict -DRIGPROOF_SANITIZE=$sanitize \
    -DRIGPROOF_COVERAGE=$coverage
# Criterion does not fail a test for a leak, so the sanitiser's own words are looked for.
bounded "$build/unit_tests" --jobs "$test_cores" 2>&1 | tee "$build/unit_tests.log"
if grep -q 'Sanitizer' "$build/unit_tests.log"; then
    exit 1
fi
test_program_in "$build" tests/cli
