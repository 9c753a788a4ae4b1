#!/bin/sh
# Gates a commit against the last one that passed on the default branch. Save it as ci/gate.sh.
set -eu
base=$(mktemp -d)
trap 'git worktree remove --force "$base" || rm -rf "$base"' EXIT
trap 'exit 3' HUP INT TERM
git worktree add --detach "$base" "$(cat baseline/commit 2>/dev/null || echo HEAD)"
make
make -C "$base"
# A fault is left for the gate to tell, but bad input stops the job.
swept=0
rigproof run || swept=$?
test $swept != 2
rigproof bench --against "$base/build/libsolver.so" || test $? != 2
status=0
rigproof gate --baseline-db baseline/rigproof.db \
    --junit reports/junit.xml --markdown reports/summary.md || status=$?
if [ $status = 0 ] || { [ $status = 3 ] && [ $swept = 0 ] && [ ! -e baseline ]; }; then
    mkdir -p baseline
    cp reports/rigproof.db baseline/
    git rev-parse HEAD > baseline/commit
fi
exit $status
