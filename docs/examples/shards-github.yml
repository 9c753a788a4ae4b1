# Four shards in GitHub Actions, with rigproof installed on the runners.
# It passes actionlint, but has not been run on that service.
jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: {shard: [1, 2, 3, 4]}
    steps:
      - uses: actions/checkout@v4
      - run: rigproof run --shard ${{ matrix.shard }}/4 || test $? -ne 2
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: reports/rigproof.db
  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {pattern: shard-*, path: shards}
      - run: rigproof merge reports/rigproof.db shards/*/rigproof.db
