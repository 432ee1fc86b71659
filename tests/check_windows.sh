#!/usr/bin/env bash
# Builds the extensions for 64-bit Windows with mingw-w64, and tests them on Windows CPython under
# Wine. On Arm, Wine itself runs under qemu. That takes Debian, since Ubuntu's mirror for Arm has no
# x86-64 packages. It also needs micromamba.
set -euo pipefail
root=$PWD
scratch=${SCRATCH:-$(mktemp -d)} # name a folder to keep Wine and Python for the next run
trap '"$WINESERVER" -k || true; [ -n "${SCRATCH:-}" ] || rm -rf "$scratch"' EXIT
export WINEPREFIX=$scratch/prefix WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="

# Unpacks Debian's x86-64 Wine into a folder, and wraps its two programs in qemu.
emulate_wine() {
    local state=$scratch/apt tree=$scratch/amd64
    local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=/dev/null"
        -o "Dir::Cache=$state" -o APT::Architecture=amd64 -o APT::Architectures=amd64
        -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$state/lists/partial" "$tree"
    "${apt[@]}" update
    (cd "$state" && "${apt[@]}" download wine64 libwine libc6 libgcc-s1 libunwind8 liblzma5 zlib1g \
        libz-mingw-w64)
    for package in "$state"/*.deb; do dpkg -x "$package" "$tree"; done
    ln -sf ../lib/x86_64-linux-gnu/ld-linux-x86-64.so.2 "$tree/lib64/"
    cp "$tree/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$tree"/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/
    for program in "$tree"/usr/lib/wine/wine{64,server64}; do
        mv "$program" "$program.real"
        printf '#!/bin/sh\nexec qemu-x86_64 -L %s -cpu max -0 "$0" %s "$@"\n' \
            "$tree" "$program.real" >"$program"
        chmod +x "$program"
    done
    cp "$tree"/usr/lib/wine/wineserver{64,}
}

if [ "$(uname -m)" = aarch64 ]; then programs=$scratch/amd64/usr/lib/wine; else programs=/usr/lib/wine; fi
export WINELOADER=$programs/wine64 WINESERVER=$programs/wineserver64
[ -x "$WINELOADER" ] || emulate_wine

python=$scratch/work/python packages=$scratch/work/python/Lib/site-packages
if [ ! -d "$python" ]; then
    CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --prefix "$python" --platform win-64 \
        -c conda-forge python=3.11
    python -m pip install --quiet --upgrade --target "$packages" --python-version 3.11 \
        --only-binary :all: --platform win_amd64 --group windows
fi

# The package as a wheel would install it.
rm -rf "$packages/studeval" "$scratch/work/project"
mkdir -p "$scratch/work/project"
git ls-files studeval _studeval_numba.py | xargs cp --parents --target-directory "$packages"
git ls-files tests docs pyproject.toml | xargs cp --parents --target-directory "$scratch/work/project"
python -m csrc.generate.library "$packages/studeval/include"
python -m csrc.python.binding "$scratch/core.c"
compile() {
    x86_64-w64-mingw32-gcc -std=c11 -O3 -shared -static-libgcc -DMS_WIN64 \
        -DPy_LIMITED_API=0x030B0000 -Icsrc "-I$python/include" "${@:2}" "$python/libs/python3.lib" \
        -o "$packages/studeval/$1.pyd"
}
# shellcheck disable=SC2046
compile _core "$packages/studeval/include/studeval.c" "$scratch/core.c" \
    $(python -c "from csrc.generate.library import PRIVATE; print(*PRIVATE)")
compile _fast csrc/python/*.c
python -m compileall -q "$packages/studeval" "$packages"/{_pytest,numpy,rich} || true

# Wine's Z: drive does not work under qemu, so the folder gets a letter of its own.
mkdir -p "$WINEPREFIX/dosdevices" "$WINEPREFIX/drive_c"
ln -sfn ../drive_c "$WINEPREFIX/dosdevices/c:"
ln -sfn "$scratch/work" "$WINEPREFIX/dosdevices/w:"
cd "$scratch/work/project"
windows() { WINEPATH='w:\python;w:\python\Library\bin' "$WINELOADER" 'w:\python\python.exe' "$@" </dev/null 2>&1 | cat; }
windows -I tests/smoke.py
# Wine 8 hangs on any busy process pool, with or without studeval, so that one test is left out.
# So are the slowest, which spend their time in Python.
[ $# -gt 0 ] || set -- tests/cli tests/history/test_histories.py tests/test_threads.py
windows -I -m pytest -q -p no:cacheprovider \
    -k "not (takes_a_bot_from_the_working_folder or damaged_text or each_street_s_command)" "$@"
