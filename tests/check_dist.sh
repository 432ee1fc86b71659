#!/usr/bin/env bash
# Builds the wheel from the sdist, audits it, and tries it and a git install outside the checkout.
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
for source in "$root"/dist/*.whl "git+file://$root"; do
    python -m venv --clear env
    env/bin/python -m pip install --quiet "$source"
    env/bin/python -I "$root/tests/smoke.py"
    env/bin/studeval --version
done
