#!/usr/bin/env bash
# Builds the wheel for the other architecture, and runs it there under qemu.
set -euo pipefail
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if [ "$(uname -m)" = aarch64 ]; then
    arch=x86_64 platform=linux-64 kernels="max:avx2 Nehalem:portable"
    export NPY_DISABLE_CPU_FEATURES=X86_V3 # or NumPy's sort can crash under qemu
else
    arch=aarch64 platform=linux-aarch64 kernels="neoverse-n1:neon"
fi
prefix=$scratch/python
micromamba create --quiet --yes --prefix "$prefix" --platform "$platform" -c conda-forge python=3.11

# It gives its own name as sys.executable, so that its subprocesses are emulated too.
other=$prefix/bin/emulated
cat >"$other" <<END
#!/bin/sh
exec qemu-$arch -L /usr/$arch-linux-gnu -0 "\$0" $prefix/bin/python3.11 "\$@"
END
chmod +x "$other"

install() {
    python -m pip install --quiet --upgrade --target "$prefix/lib/python3.11/site-packages" \
        --python-version 3.11 --only-binary :all: --platform "linux_$arch" \
        --platform="manylinux"{2014,_2_17,_2_27,_2_28,_2_34}"_$arch" "$@"
}

install --group emulated
python -m build --quiet --sdist --outdir "$scratch"
cd "$scratch"
tar xf studeval-*.tar.gz
CC=$arch-linux-gnu-gcc LDSHARED="$arch-linux-gnu-gcc -shared" \
    "$other" -m build --quiet --wheel --no-isolation --outdir . studeval-*/
install studeval-*.whl

for pair in $kernels; do
    QEMU_CPU=${pair%:*} "$other" -I "$root/tests/smoke.py" | tee smoke.txt
    grep -q "the ${pair#*:} kernel" smoke.txt
done
# From the sdist, less its source, so that only the wheel can be imported. The tests left out
# spend their time in Python, or on a clock.
cd studeval-*/
rm -r studeval
QEMU_CPU=${kernels%%:*} "$other" -I -m pytest -q -n auto \
    -k "not (brute_force or under_random_rules or error_bars or ctrl_c)" \
    tests/test_{scoring,encoding}.py tests/vector/test_{hand_batch,from_view,settling,settle_scores}.py \
    tests/odds/test_{equity,many}.py
