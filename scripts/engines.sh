# shellcheck shell=bash
# Installs the programs that `scripts/test.sh --engines` and `--blender` run. Sourced by it.
# Each engine goes in a folder of its own, and the system's packages stay as they are.

# Godot 4 is only in Debian sid, and needs sid's C library. So its packages are unpacked into the
# folder given, from the system's own Debian mirror, and `godot` there starts it with that library.
need_godot() {
    local folder=$1 mirror package loader
    [[ ! -x $folder/godot ]] || return 0
    # shellcheck disable=SC2016 # apt expands the format
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    if [[ -z $mirror ]]; then
        echo "apt lists no Debian mirror. Run apt-get update, or set RIGPROOF_GODOT to Godot 4." >&2
        return 2
    fi
    echo "Unpacking Godot from Debian sid in $1" >&2
    mkdir -p "$folder"/apt/{lists,archives}/partial
    touch "$folder/apt/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" \
        >"$folder/apt/sources.list"
    local apt=(apt-get -qq -o Dir::State="$folder/apt" -o Dir::State::status="$folder/apt/status"
        -o Dir::Cache="$folder/apt" -o Dir::Etc::sourcelist="$folder/apt/sources.list"
        -o Dir::Etc::sourceparts=-)
    "${apt[@]}" update >&2
    "${apt[@]}" install --download-only --no-install-recommends -y godot >&2
    for package in "$folder"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$folder/root"
    done
    rm -r "$folder/apt"
    loader=$(compgen -G "$folder/root/usr/lib/*-linux-*/ld-linux*")
    printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' "$loader" \
        "${loader%/*}:${loader%/*}/pulseaudio" "$folder/root/usr/bin/godot" >"$folder/godot"
    chmod +x "$folder/godot"
}

# Debian has no .NET SDK, so it comes from conda-forge.
need_dotnet() {
    [[ ! -x $1/lib/dotnet/dotnet ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "micromamba is needed to install the .NET SDK. Install it, or set RIGPROOF_DOTNET" \
            "to the dotnet program of SDK 8 or later." >&2
        return 2
    fi
    echo "Installing the .NET SDK from conda-forge in $1" >&2
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
        dotnet-sdk=10 >&2
}

# Sets RIGPROOF_GODOT and RIGPROOF_DOTNET, which turn their tests on, unless they are set already.
need_engines() {
    local folder
    folder=$(realpath -m "$1")
    [[ -v RIGPROOF_GODOT ]] || need_godot "$folder/godot"
    [[ -v RIGPROOF_DOTNET ]] || need_dotnet "$folder/dotnet"
    export RIGPROOF_GODOT=${RIGPROOF_GODOT:-$folder/godot/godot}
    export RIGPROOF_DOTNET=${RIGPROOF_DOTNET:-$folder/dotnet/lib/dotnet/dotnet}
}

# Sets RIGPROOF_BLENDER, which turns its tests on, unless it is set already.
need_blender() {
    [[ -v RIGPROOF_BLENDER ]] || need_packages blender
    export RIGPROOF_BLENDER=${RIGPROOF_BLENDER:-blender}
}
