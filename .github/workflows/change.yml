name: Each change

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /tmp/ccache
          key: ccache-release-${{ github.sha }}
          restore-keys: ccache-release-
      - name: Properties
        run: scripts/properties.sh --gtest_output=xml:results/properties.xml
      # The seed is fixed, so that only the change can turn this red.
      - name: Short campaign
        if: ${{ !cancelled() }}
        run: scripts/fuzz.sh --seed=1 --runs=200000 --junit=results/campaign.xml --out=results/findings
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: results

  xla:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    env:
      CCACHE_DIR: /tmp/ccache
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with:
          path: /tmp/ccache
          key: ccache-release-${{ github.sha }}
          restore-keys: ccache-release-
      - uses: ./.github/actions/micromamba
      - name: The jaxlib of Debian's Python
        run: scripts/test.sh -m xla --junitxml=results/xla.xml
      - name: The newest jaxlib
        if: ${{ !cancelled() }}
        run: scripts/test-newest-xla.sh --junitxml=results/newest-xla.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-xla
          path: results
