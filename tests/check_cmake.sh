#!/usr/bin/env bash
# Uses the C archive that is named from CMake, in each way that the manual offers.
set -euo pipefail
root=$PWD archive=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
tar xf "$archive" --one-top-level=c --strip-components=1

configure() { cmake -S "$root/$1" -B "$2" -DCMAKE_PREFIX_PATH="$PWD/c;$PWD/installed" "${@:3}" >/dev/null; }
build() { configure "$@" && cmake --build "$2" >/dev/null; }

build examples examples
examples/rollouts
build tests/cmake/library found -DWANTED=0.2...99
found/score
cmake --install found --prefix installed
build tests/cmake/user user
user/score
build tests/cmake/library fetched -DARCHIVE="$archive"
fetched/score
for wanted in 0.2 0.1...0.3 '0.1...<0.4' 98...99; do
    { ! configure tests/cmake/library found -DWANTED="$wanted"; } 2>&1 | grep "considered but not accepted"
done
