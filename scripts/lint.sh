#!/usr/bin/env bash
# Formatting, lint and type checks of the given files, or of all. Needs the test build.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh
need_packages lint
need_npm_packages
build=${RIGPROOF_BUILD:-build/test}

if (($#)); then
    files=("$@")
else
    mapfile -t files < <(git ls-files --cached --others --exclude-standard)
fi

# Runs a command over the files whose paths match a pattern, if there are any.
check() {
    local pattern=$1
    shift
    printf '%s\n' "${files[@]}" | { grep -E "$pattern" || true; } | xargs -r -d '\n' "$@"
}

check '\.(c|h|cpp)$' clang-format --dry-run --Werror
check '\.(ba)?sh$|^\.ci/run$' shellcheck -x
check '\.py$' "$python" -m flake8
check '^(src|scripts|fixtures|tests/peers)/.*\.py$' -n 1 "$python" -m mypy --strict
# The add-on is checked whole. Debian has no stubs of Blender's modules, so their types are Any.
if grep -q '^adapters/blender/' < <(printf '%s\n' "${files[@]}"); then
    "$python" -m mypy --strict --python-version 3.10 --ignore-missing-imports \
        --allow-subclassing-any adapters/blender/rigproof
fi
check '\.mjs$' -n 1 node --check
check '^adapters/.*\.mjs$' node_modules/.bin/tsc --allowJs --checkJs --noEmit --strict --noUnusedLocals \
    --skipLibCheck --module nodenext --target es2022 --types node
# The report's script is checked whole, since its files share one scope.
if grep -q '^src/report/viewer/.*\.js$' < <(printf '%s\n' "${files[@]}"); then
    node_modules/.bin/tsc --project src/report/viewer/jsconfig.json
    node_modules/.bin/eslint --max-warnings 0 src/report/viewer
fi
# The adapters need their engines' headers, so their tests compile them, with warnings as errors.
mapfile -t files < <(printf '%s\n' "${files[@]}" | grep -v '^adapters/')
tidy() {
    check "$1" -P "$(nproc)" -n 4 clang-tidy --quiet -p "$build" "${@:2}" 2>&1 |
        { grep -v ' warnings\? generated\.$' || true; }
}
# The test build lacks these, so clang-tidy takes a neighbour's flags, and mingw-w64's headers first.
if grep -q '^src/os/windows/' < <(printf '%s\n' "${files[@]}"); then
    need_packages windows
    tidy '^src/os/windows/.*\.c$' --extra-arg={--target=x86_64-w64-mingw32,-idirafter/usr/include}
fi
mapfile -t files < <(printf '%s\n' "${files[@]}" | grep -v '^src/os/windows/')
tidy '\.(c|cpp)$'
echo "lint: clean"
