name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.parts }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux program needs a glibc as new as the one that it was built with.
          - { os: ubuntu-22.04, parts: binaries wheel npm site }
          - { os: ubuntu-22.04-arm, parts: binaries wheel }
          - { os: macos-15, parts: binaries wheel }
          - { os: windows-2022, parts: binaries wheel gomocup }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        if: contains(matrix.parts, 'npm')
        with:
          node-version: 22
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: rustup default stable
      - run: rustup target add wasm32-unknown-unknown
        if: contains(matrix.parts, 'npm')
      - run: python -m pip install maturin pefile
      - run: python scripts/release.py ${{ matrix.parts }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/
          if-no-files-found: error

  draft:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Attach the files and their checksums
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- kifune* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Kifune $GITHUB_REF_NAME" \
            --notes "CHANGELOG.md says what is new." ./*
