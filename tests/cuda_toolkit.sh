#!/usr/bin/env bash
# cuda_toolkit.sh CMAKE GENERATOR configures the CUDA engine against a mock nvcc, which lies outside
# its toolkit as a wrapper script does.
set -euo pipefail
cmake=$1 generator=$2
engine=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../src/math/diffusion/cuda
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir -p "$scratch"/{bin,toolkit,"spaced toolkit",bare}
touch "$scratch"/{toolkit,"spaced toolkit"}/libcudart_static.a
cat >"$scratch/bin/nvcc" <<'MOCK'
#!/bin/sh
case "$*" in
  *--dryrun*) printf '#$ _HERE_=/bin\n#$ LIBRARIES=  %s\n#$ PTXAS_FLAGS=\n' "$LINK_FLAGS" >&2 ;;
  *) exit "${PROBE_STATUS:-0}" ;;
esac
MOCK
chmod +x "$scratch/bin/nvcc"

# expect TEXT configures afresh, and fails unless that succeeds and CMake's output or cache has TEXT.
expect() {
  "$cmake" --fresh -G "$generator" -S "$engine" -B "$scratch/build" -L \
    "-DCHURNLAB_NVCC=$scratch/bin/nvcc" 2>&1 | tee "$scratch/log"
  grep -qF "$1" "$scratch/log" || { echo "Expected: $1"; exit 1; }
}

LINK_FLAGS="-L$scratch/toolkit/stubs -L$scratch/toolkit" \
  expect "=$scratch/toolkit/libcudart_static.a"
LINK_FLAGS="\"-L$scratch/spaced toolkit/stubs\" \"-L$scratch/spaced toolkit\"" \
  expect "=$scratch/spaced toolkit/libcudart_static.a"
LINK_FLAGS="-L$scratch/bare" expect "CUDA engine: not built"
LINK_FLAGS="" expect "CUDA engine: not built"
LINK_FLAGS="-L$scratch/toolkit" PROBE_STATUS=1 expect "CUDA engine: not built"
