# The packages that churnlab needs, and how to install them. Sourced by ./run and .ci/run.

build_packages=(
  cmake g++ graphviz ninja-build pkgconf libcpp-httplib-dev
  libarchive-dev libboost-dev libcli11-dev libdnnl-dev libeigen3-dev libfmt-dev libhwy-dev
  libicu-dev libmagic-dev libpq-dev libpugixml-dev libreadstat-dev libsqlite3-dev libssl-dev
  libutf8proc-dev libxgboost-dev libzip-dev nlohmann-json3-dev zlib1g-dev
)
test_packages=(
  chromium curl dpkg-dev file fonts-dejavu-core libbenchmark-dev libgmock-dev libgtest-dev postgresql
)
bench_packages=(wrk)
# Clang builds with the sanitizers in about half the time that GCC takes.
sanitizer_packages=(clang libclang-rt-dev libomp-dev)
lint_packages=(clang clang-format clang-tidy git libomp-dev)
# The rest are from conda-forge.
web_lint_packages=(biome=2 typescript)
# bnlearn does not load beside MKL without libopenblas.
peer_packages=(
  python pandas 'xgboost=*=cpu*' pytorch-cpu r-bnlearn r-jsonlite libopenblas lifelines r-grf
  pyarrow python-duckdb fastapi uvicorn uvloop httptools
)
# Woodwork, which Featuretools uses, imports pkg_resources.
log_peer_packages=(python=3.12 python-duckdb featuretools 'pandas<3' 'setuptools<80')

find_conda() {
  command -v micromamba || command -v mamba || command -v conda ||
    { echo "For conda-forge's packages, put micromamba, mamba or conda on PATH." >&2; return 2; }
}

# install_conda FOLDER PACKAGE...
install_conda() {
  local conda
  [[ -e $1/.complete ]] && return
  conda=$(find_conda)
  echo "Installing ${*:2}"
  "$conda" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}"
  touch "$1/.complete"
} >&2 </dev/null

# use_environment FOLDER FILE makes the environment unless FILE is unchanged, and enters it.
use_environment() {
  local conda
  if ! cmp -s "$2" "$1/.made-from"; then
    conda=$(find_conda)
    echo "Installing the packages of $2"
    rm -rf "$1"
    "$conda" env create -y -q -p "$1" -f "$2"
    cp "$2" "$1/.made-from"
  fi
  export CONDA_PREFIX=$1 CMAKE_PREFIX_PATH=$1 PATH=$1/bin:$PATH JAVA_HOME=$1/lib/jvm
  export CC=$1/bin/cc CXX=$1/bin/c++
  # Another environment's flags would point at its libraries.
  unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS
} >&2 </dev/null

install_missing() {
  # Elsewhere the libraries are the user's to install, and CMake names any that are absent.
  command -v apt-get >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f='${db:Status-Abbrev}${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF -e "ii $package" -e "hi $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  if ((EUID == 0)) || { command -v sudo >/dev/null && sudo true; }; then
    # One unreachable source fails the update, and need not stop the install.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq -y --no-install-recommends "${missing[@]}" && return 0
  fi
  echo "Some packages are missing. Have an administrator run:"
  echo "  apt-get install --no-install-recommends ${missing[*]}"
  exit 2
} >&2 </dev/null
