# shellcheck shell=bash
# What each job needs, and installing it. Sourced by the other scripts.
# An entry is DEBIAN_PACKAGE:KIND:NAME; the last two tell how to look for it on other systems.

build_packages=(
    gcc:command:cc
    g++:command:c++
    libc6-dev:header:stdio.h
    make:command:make
    cmake:command:cmake
    pkg-config:command:pkg-config
    libcjson-dev:module:libcjson
    libsqlite3-dev:module:sqlite3
    libxxhash-dev:module:libxxhash
    libdeflate-dev:module:libdeflate
    libstb-dev:module:stb
    fonts-dejavu-core:font:DejaVuSans.ttf
    libmeshoptimizer-dev:header:meshoptimizer.h
    libdraco-dev:header:draco/draco_features.h
    gnuplot-nox:command:gnuplot
)

test_packages=(
    cmark-gfm:command:cmark-gfm
    git:command:git
    locales:file:/usr/share/i18n/locales/tr_TR
    parallel:command:parallel
    chromium-driver:command:chromedriver
    python3-selenium:python:selenium
    groff-base:command:groff
    libcriterion-dev:module:criterion
    liborocos-kdl-dev:module:orocos-kdl
    python3-pytest:python:pytest
    python3-pytest-xdist:python:xdist
    python3-numpy:python:numpy
    python3-pil:python:PIL
    python3-psutil:python:psutil
    nodejs:command:node
    npm:command:npm
)

# CPack works out the package's dependencies with these.
package_packages=(
    dpkg-dev:command:dpkg-shlibdeps
    file:command:file
)

# The last two unpack Debian's sources, and join SQLite's into one file.
windows_packages=(
    gcc-mingw-w64-x86-64-posix:command:x86_64-w64-mingw32-gcc-posix
    g++-mingw-w64-x86-64-posix:command:x86_64-w64-mingw32-g++-posix
    dpkg-dev:command:dpkg-source
    tcl:command:tclsh
)

wine_packages=(
    wine:command:wine
    wine64:file:/usr/lib/wine/wine64
)

# Without a tuned BLAS, numpy would be timed unfairly.
peers_packages=(
    libopenblas0-pthread:module:openblas
)

# Debian's Blender does not bring the numpy that its glTF exporter needs.
blender_packages=(
    blender:command:blender
    python3-numpy:python:numpy
)

fuzz_packages=(
    clang:command:clang
    libclang-rt-dev:runtime:fuzzer
)

coverage_packages=(
    gcovr:command:gcovr
)

lint_packages=(
    clang-format:command:clang-format
    clang-tidy:command:clang-tidy
    shellcheck:command:shellcheck
    python3-flake8:python:flake8
    python3-mypy:python:mypy
    python3-typeshed:file:/usr/lib/python3/dist-packages/psutil-stubs
)

is_debian() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# Debian's Python packages are for its own interpreter, which need not be the first on PATH.
python=python3
if is_debian; then
    python=/usr/bin/python3
fi

is_present() {
    local package kind name
    IFS=: read -r package kind name <<<"$1"
    case $kind in
    command) command -v "$name" ;;
    file) test -e "$name" ;;
    font) find /usr/share/fonts -name "$name" | grep . ;;
    module) pkg-config --exists "$name" ;;
    header) cc -E -x c -include "$name" /dev/null ;;
    runtime) compgen -G "$(clang -print-runtime-dir)/libclang_rt.$name*" ;;
    python) "$python" -c "import $name" ;;
    esac >/dev/null 2>&1 || [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>&1) == installed ]]
}

as_root=()
if ((EUID != 0)); then
    as_root=(sudo)
fi

update_package_lists() {
    "${as_root[@]}" apt-get update -qq >&2
}

# Installs what is missing of the groups named, each of which is a GROUP_packages above.
need_packages() {
    local entries=() missing=() group entry
    for group in "$@"; do
        case $group in
        build) entries+=("${build_packages[@]}") ;;
        test) entries+=("${test_packages[@]}") ;;
        package) entries+=("${package_packages[@]}") ;;
        windows) entries+=("${windows_packages[@]}") ;;
        wine) entries+=("${wine_packages[@]}") ;;
        peers) entries+=("${peers_packages[@]}") ;;
        blender) entries+=("${blender_packages[@]}") ;;
        fuzz) entries+=("${fuzz_packages[@]}") ;;
        coverage) entries+=("${coverage_packages[@]}") ;;
        lint) entries+=("${lint_packages[@]}") ;;
        esac
    done
    for entry in "${entries[@]}"; do
        is_present "$entry" || missing+=("${entry%%:*}")
    done
    ((${#missing[@]})) || return 0
    if ! is_debian; then
        echo "Install your system's equivalents of these Debian packages: ${missing[*]}" >&2
        return 2
    fi
    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "Run as root: apt-get install ${missing[*]}" >&2
        return 2
    fi
    echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}" >&2
    update_package_lists
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
        -o DPkg::Lock::Timeout=300 --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs what package-lock.json pins, unless it is there already.
need_npm_packages() {
    npm ls >/dev/null 2>&1 || npm ci --ignore-scripts --no-audit --no-fund >&2
}

# Configures and builds in the folder given; the rest goes to CMake. Quiet unless it fails.
build_in() {
    local folder=$1
    shift
    mkdir -p "$folder"
    echo "Building in $folder" >&2
    if ! { cmake -B "$folder" "$@" &&
        cmake --build "$folder" --parallel "$(nproc)"; } \
        >"$folder/build.log" 2>&1; then
        cat "$folder/build.log" >&2
        return 2
    fi
}

# The tests' memory and process count grow with the cores that they use.
test_cores=$(($(nproc) < 4 ? $(nproc) : 4))

bounded() {
    "$python" scripts/bounded.py --cores "$test_cores" --mib $((2048 + 1024 * test_cores)) "$@"
}

# Runs pytest on the program in the build folder given; the rest goes to pytest.
test_program_in() {
    RIGPROOF=$1/rigproof bounded "$python" -m pytest -q -n "$test_cores" -p no:cacheprovider "${@:2}"
}
