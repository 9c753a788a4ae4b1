#!/usr/bin/env bash
# Installs what is missing, builds, and writes build/rigproof_VERSION_ARCHITECTURE.deb and
# build/rigproof-VERSION-windows-x64.zip. `deb` or `zip` makes only that one.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
# shellcheck source=scripts/windows.sh
source scripts/windows.sh

if [[ ! $* =~ ^(deb|zip|)$ ]]; then
    echo "usage: scripts/package.sh [deb | zip]" >&2
    exit 2
fi
need_packages build package
if [[ $* != zip ]]; then
    build_in build
    cpack --config build/CPackConfig.cmake -B build
fi
if [[ $* != deb ]]; then
    build_windows_in build/windows
    cpack --config build/windows/CPackConfig.cmake -B build
fi
