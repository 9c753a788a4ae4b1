# A GitHub Actions workflow that runs ci/gate.sh. It has not been run on that service.
name: rigproof
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0, submodules: true}
      - if: github.event_name != 'workflow_dispatch'
        uses: actions/cache/restore@v4
        with:
          path: baseline
          key: rigproof-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: rigproof-
      - run: |
          tools/rigproof/scripts/package.sh
          sudo apt-get install -y ./tools/rigproof/build/rigproof_*.deb
          sh ci/gate.sh
      - if: ${{ !cancelled() && hashFiles('reports/summary.md') }}
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() && github.event_name != 'pull_request' && hashFiles('baseline/commit') }}
        uses: actions/cache/save@v4
        with:
          path: baseline
          key: rigproof-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with: {name: rigproof, path: reports}
