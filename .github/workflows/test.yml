# The tests, on a bare Debian, so that each run also proves that they set up all that they need.
name: Test

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        script: ["test:quick", "test"]
    name: npm run ${{ matrix.script }}
    runs-on: ubuntu-latest
    # The set-up takes Godot, CMake and the libraries from Debian, as root. `--init` reaps the processes that tests kill.
    container:
      image: node:20-bookworm
      options: --init
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      # The checkout belongs to the runner's user, and the tests of the npm package read it with git.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # With it the lint step fetches actionlint, and checks these workflows.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: npm run "$SCRIPT"
        env:
          SCRIPT: ${{ matrix.script }}
