# shellcheck shell=bash
# Cross-builds rigproof.exe and the libraries that it links. Sourced after packages.sh.

windows_toolchain=$PWD/cmake/windows/Toolchain.cmake

# Unpacks Debian's source packages as FOLDER/NAME. apt gets lists of its own for that, from the
# mirrors that the system uses, and the system's stay as they are.
fetch_sources() {
    local folder=$1 package
    shift
    mkdir -p "$folder"/apt/lists/partial
    # shellcheck disable=SC2016 # apt expands the format
    local mirrors=(apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian')
    [[ -n $("${mirrors[@]}") ]] || update_package_lists
    "${mirrors[@]}" | sort -u >"$folder/apt/sources.list"
    if [[ ! -s $folder/apt/sources.list ]]; then
        echo "apt lists no Debian mirror, and the libraries for Windows come from one." >&2
        return 2
    fi
    local apt=(apt-get -qq -o Dir::State::lists="$folder/apt/lists" -o Dir::Cache="$folder/apt"
        -o Dir::Etc::sourcelist="$folder/apt/sources.list" -o Dir::Etc::sourceparts=-)
    "${apt[@]}" update >&2
    (cd "$folder/apt" && "${apt[@]}" source --only-source --download-only "$@" >&2)
    for package in "$@"; do
        dpkg-source -q --no-check --no-copy -x "$folder/apt/$package"_*.dsc "$folder/$package"
    done
    rm -r "$folder/apt"
}

# Builds the libraries into FOLDER, unless it has them from this very recipe. The other arguments
# are the build type, and ON or OFF for Draco.
need_windows_libraries() {
    local folder=$1 recipe packages=(cjson sqlite3 xxhash libstb libdeflate meshoptimizer musl)
    [[ $3 == OFF ]] || packages+=(draco)
    recipe="$2 ${packages[*]} $(cat cmake/windows/* | cksum)"
    [[ ! -f $folder/recipe || $(<"$folder/recipe") != "$recipe" ]] || return 0
    rm -rf "$folder/work"
    fetch_sources "$folder/work" "${packages[@]}"
    make -s -C "$folder/work/sqlite3" -f Makefile.linux-gcc TOP=. sqlite3.c >/dev/null
    make -s -C "$folder/work/musl" ARCH=x32 obj/include/bits/alltypes.h
    build_in "$folder/work/build" -S cmake/windows --toolchain "$windows_toolchain" \
        -DCMAKE_BUILD_TYPE="$2" -DSOURCES="$folder/work" -DCMAKE_INSTALL_PREFIX="$folder"
    cmake --install "$folder/work/build" >/dev/null
    rm -r "$folder/work"
    echo "$recipe" >"$folder/recipe"
}

# Builds FOLDER/rigproof.exe; the rest goes to CMake. RIGPROOF_WINDOWS_LIBRARIES names a folder for
# the libraries, which several checkouts can share.
build_windows_in() {
    local libraries
    libraries=$(realpath -m "${RIGPROOF_WINDOWS_LIBRARIES:-build/windows-libraries}")
    need_packages windows
    need_windows_libraries "$libraries" Release ON
    build_in "$1" --toolchain "$windows_toolchain" -DCMAKE_PREFIX_PATH="$libraries" "${@:2}"
}

# Only shows that the program compiles cleanly and links, which needs no Draco and no fast libraries.
check_windows_build() {
    need_packages windows
    need_windows_libraries "$PWD/$1/libraries" None OFF
    build_in "$1" --toolchain "$windows_toolchain" -DCMAKE_PREFIX_PATH="$PWD/$1/libraries" \
        -DRIGPROOF_DRACO=OFF -DRIGPROOF_WERROR=ON
}
