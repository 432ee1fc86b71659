#!/usr/bin/env bash
# Builds the wheel from the sdist, audits it, and tries it and a git install outside the checkout.
# The wheel is tried on the newest CPython too.
set -euo pipefail
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rm -rf dist
python -m build --quiet
abi3audit --strict dist/*.whl
[ "$(uname)" != Linux ] || auditwheel show dist/*.whl
for platform in linux macos windows; do
    cibuildwheel --platform "$platform" --archs all --print-build-identifiers | xargs
done

cd "$scratch"
try() {
    "$1" -m venv --clear env
    env/bin/python -m pip install --quiet "$2"
    env/bin/python -I "$root/tests/smoke.py"
    env/bin/studeval --version
}
try python "$root"/dist/*.whl
try python "git+file://$root"

micromamba create --quiet --yes --prefix ./newest -c conda-forge python-gil
newest/bin/python --version
try newest/bin/python "$root"/dist/*.whl
