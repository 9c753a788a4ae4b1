#!/usr/bin/env bash
# Runs the arm suite on seeds 1 to COUNT (default 100), and fails unless every run passes.
#   scripts/seeds.sh [COUNT [ARGUMENTS FOR rigproof run...]]
# RIGPROOF names the program (default build/test/rigproof). With no arguments, it first makes the
# test build, and checks that each faulty subject is caught on every seed and in every region.
set -euo pipefail
root=$(dirname "$0")/..
program=${RIGPROOF:-$root/build/test/rigproof}
count=${1:-100}
if [[ ! $count =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: scripts/seeds.sh [COUNT [ARGUMENTS FOR rigproof run...]]" >&2
    exit 2
fi

if (($# == 0)); then
    (
        cd "$root"
        # shellcheck source=scripts/packages.sh
        source scripts/packages.sh
        need_packages build test
        build_in build/test -DRIGPROOF_TESTS=ON -DRIGPROOF_SANITIZE=OFF
        RIGPROOF_ALL_SEEDS=1 test_program_in build/test tests/cli/test_faulty_subjects.py \
            tests/cli/test_game_solvers.py
    )
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

passed=0
for ((seed = 1; seed <= count; seed++)); do
    # A new database each time, so that no seed is helped by a remembered failure.
    mkdir "$scratch/run"
    if "$program" run --suite 'arm.*' --seed "$seed" --db "$scratch/run/rigproof.db" \
        --out "$scratch/run/report" "${@:2}" >"$scratch/log" 2>&1; then
        passed=$((passed + 1))
        echo "seed $seed: pass"
    else
        echo "seed $seed: exit $?"
        cat "$scratch/log"
    fi
    rm -rf "$scratch/run"
done
echo "$passed of $count seeds passed"
((passed == count))
