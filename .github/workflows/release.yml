# Cross-compiles the release on Linux, then tries those very files on each system: the self-test, the tarball's
# `earshot install`, and the zip's library in the official Godot.
name: Release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: release-${{ github.ref }}
  cancel-in-progress: true

env:
  GODOT_RELEASE: 4.6.3-stable

jobs:
  package:
    runs-on: ubuntu-latest
    # The set-up takes Godot, the libraries and Wine from Debian, as root.
    container: node:20-bookworm
    timeout-minutes: 90
    env:
      EARSHOT_CACHE: /var/cache/earshot
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: out
          if-no-files-found: error

  verify:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: ubuntu-24.04
            download: linux.x86_64
            program: Godot_*_linux.x86_64
          - runner: windows-latest
            download: win64.exe
            program: Godot_*_win64_console.exe
          - runner: macos-latest
            download: macos.universal
            program: Godot.app/Contents/MacOS/Godot
          - runner: macos-15-intel
            download: macos.universal
            program: Godot.app/Contents/MacOS/Godot
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: out
      - name: Fetch Godot
        env:
          GH_TOKEN: ${{ github.token }}
          DOWNLOAD: ${{ matrix.download }}
          PROGRAM: ${{ matrix.program }}
        run: |
          cd "$RUNNER_TEMP"
          gh release download "$GODOT_RELEASE" --repo godotengine/godot --pattern "Godot_v${GODOT_RELEASE}_${DOWNLOAD}.zip" --output godot.zip
          unzip -q godot.zip
          echo "GODOT=$RUNNER_TEMP/$(compgen -G "$PROGRAM")" >> "$GITHUB_ENV"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends wine
      - if: runner.os == 'macOS'
        name: Check the signature with Apple's tool
        run: |
          unzip -q out/earshot-*.zip -d "$RUNNER_TEMP/zip"
          codesign --verify --strict --all-architectures --verbose "$RUNNER_TEMP"/zip/addons/earshot/bin/*.dylib
      - run: npm run verify-package
