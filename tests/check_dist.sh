#!/usr/bin/env bash
# Builds the wheel from the sdist, audits it, and tries it and a git install outside the checkout.
# The wheel is tried on the newest CPython too, and the C archive with CMake.
set -euo pipefail
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rm -rf dist build/studeval-c-*
python -m build --quiet
abi3audit --strict dist/*.whl
[ "$(uname)" != Linux ] || auditwheel show dist/*.whl
for platform in linux macos windows; do
    cibuildwheel --platform "$platform" --archs all --print-build-identifiers | xargs
done

make c-archive
cd "$scratch"
try() {
    "$1" -m venv --clear env
    env/bin/python -m pip install --quiet "$2"
    env/bin/python -I "$root/tests/smoke.py"
    env/bin/studeval --version
}
try python "$root"/dist/*.whl

# The C archive is the wheel's folder, and CMake can use it.
tar xf "$root"/build/studeval-c-*.tar.gz
diff -r studeval-c-* "$(env/bin/python -c 'import studeval; print(studeval.get_include())')"
(cd "$root" && bash tests/check_cmake.sh build/studeval-c-*.tar.gz)

# The smoke test must notice a vector kernel whose lanes are reversed.
tar xf "$root"/dist/*.tar.gz --one-top-level=broken --strip-components=1
sed -i 's/table\[indexes\[row\]\]/table[indexes[STUDEVAL_LANES - 1 - row]]/' \
    broken/csrc/scoring/batch_vector.h
env/bin/python -m pip install --quiet --force-reinstall --no-deps ./broken
{ ! env/bin/python -I "$root/tests/smoke.py"; } 2>&1 | grep "kernel on 7 cards gave"

try python "git+file://$root"

micromamba create --quiet --yes --prefix ./newest -c conda-forge python-gil
newest/bin/python --version
try newest/bin/python "$root"/dist/*.whl
