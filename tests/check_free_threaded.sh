#!/usr/bin/env bash
# Installs studeval on free-threaded CPython, and runs the tests that use threads there.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python -m build --quiet --sdist --outdir "$scratch"
cd "$scratch"
tar xf studeval-*.tar.gz
micromamba create --quiet --yes --prefix ./python -c conda-forge python-freethreading=3.14 pip
python=$scratch/python/bin/python
cd studeval-*/
"$python" -m pip install --quiet . --group portable
rm -r studeval # so that only the installed package can be imported
"$python" -I tests/smoke.py
"$python" -I -m pytest -q tests/test_threads.py tests/test_concurrency.py
