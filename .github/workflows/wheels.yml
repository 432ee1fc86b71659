name: wheels

# A tag such as v0.5.0 also makes a release.
on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [csrc/**, setup.py, pyproject.toml, MANIFEST.in, .github/workflows/wheels.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  sources:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pipx run build --sdist
      - run: make c-archive
      - name: The tag must be the version
        if: github.ref_type == 'tag'
        run: ls "dist/studeval-${GITHUB_REF_NAME#v}.tar.gz" "build/studeval-c-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v7
        with:
          name: python-sdist
          path: dist/*.tar.gz
      - uses: actions/upload-artifact@v7
        with:
          name: c-archive
          path: build/studeval-c-*.tar.gz

  # Built from the sdist, so that a file missing from it is noticed. pyproject.toml says which
  # wheels are built, and how each is tested.
  wheels:
    needs: sources
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2022, windows-11-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v8
        with:
          name: python-sdist
      - run: pipx run --spec "cibuildwheel~=4.4" cibuildwheel studeval-*.tar.gz
        shell: bash
      - uses: actions/upload-artifact@v7
        with:
          name: python-wheels-${{ matrix.os }}
          path: wheelhouse/*.whl

  wine:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v3
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64-win32 wine64
      - run: make check-windows

  publish:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [wheels, wine]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    environment: pypi
    permissions:
      id-token: write # for trusted publishing
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: python-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  release:
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
          path: files
      - run: gh release create "$GITHUB_REF_NAME" files/* --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
