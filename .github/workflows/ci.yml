name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # As root in Debian, so that .ci/run can install the servers and the browser that the tests use.
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  # The README's first commands, as a newcomer types them.
  demo:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: macos-latest, bin: .venv/bin}
          - {os: windows-latest, bin: .venv/Scripts}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m venv .venv
      - run: ${{ matrix.bin }}/pip install .
      - run: ${{ matrix.bin }}/reconciler demo
      - run: ${{ matrix.bin }}/reconciler compare examples/ours.csv examples/theirs.csv --out comparison
      - run: ${{ matrix.bin }}/reconciler run demo --full-refresh
      - run: ${{ matrix.bin }}/reconciler report demo --out report
