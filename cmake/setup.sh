# shellcheck shell=bash
# Sourced with $root and $build set. Installs the dependencies by one of two routes, conda or system, puts their
# tools on PATH, and defines configure and build_targets.
: "${root:?}" "${build:?}"

# The system route takes GCC and CMake from PATH, since Debian's own are too old.
debian_packages=(ninja-build libboost1.81-dev libfmt-dev libgtest-dev libcli11-dev nlohmann-json3-dev
  libz3-dev graphviz libclang-22-dev llvm-22-dev libzstd-dev zlib1g-dev)
[[ ${PROVISO_CMAKE_ARGS:-} == *PROVISO_TORCH=OFF* ]] || debian_packages+=(libtorch-dev)

# One at a time, since apt fails where another is at work. A service that apt starts must not inherit the lock.
install_debian() {
  flock 9 && install_missing "$@" 9<&-
} 9<"$root/cmake/setup.sh"

install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "run: install micromamba, or use a system with apt-get (needed: ${missing[*]})" >&2
    return 2
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "run: installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      "${missing[@]}" >/dev/null
}

install_conda() {
  cmp -s "$root/environment.yml" "$root/.env/environment.yml" && return 0
  local tool
  tool=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  echo "run: making .env/ from environment.yml" >&2
  rm -rf "$root/.env"
  "$tool" env create --yes --quiet --prefix "$root/.env" --file "$root/environment.yml" >&2 &&
    cp "$root/environment.yml" "$root/.env/environment.yml"
}

# A build folder keeps its route until PROVISO_DEPS names the other.
route=${PROVISO_DEPS:-$(cat "$build/.route" 2>/dev/null || true)}
if [[ $route != system ]] && install_conda; then
  route=conda
  export PATH=$root/.env/bin:$PATH
  # Without both of these CMake quietly takes the system's compiler and libraries.
  toolchain=(-DCMAKE_CXX_COMPILER="$root/.env/bin/c++" -DCMAKE_PREFIX_PATH="$root/.env")
else
  route=system
  install_debian "${debian_packages[@]}" || exit 2
  toolchain=(-DCMAKE_CXX_COMPILER=g++)
fi

# Clang and its tools would take the standard library of Debian's older GCC.
gcc_for_clang() { echo "--gcc-install-dir=$(g++ -print-file-name=)"; }

# For the sanitizers and libFuzzer. Clang instruments code in half the time that GCC takes.
use_clang() {
  install_debian clang-22 libclang-rt-22-dev
  toolchain=(-DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS="$(gcc_for_clang)"
    -DCMAKE_BUILD_RPATH="$(dirname "$(realpath "$(g++ -print-file-name=libstdc++.so)")")")
}

# configure FOLDER [CMAKE OPTIONS...]
configure() {
  if [[ -e $1/.route && $(<"$1/.route") != "$route" ]]; then rm -rf "$1/CMakeCache.txt" "$1/CMakeFiles"; fi
  mkdir -p "$1"
  echo "$route" >"$1/.route"
  cmake -S "$root" -B "$1" -G Ninja "${toolchain[@]}" "${@:2}" >"$1/configure.log" 2>&1 ||
    { cat "$1/configure.log" >&2 && exit 2; }
}

build_targets() {
  local options
  read -ra options <<<"${PROVISO_CMAKE_ARGS:-}"
  # Unity builds parse the standard library once a folder, which makes a first build several times faster.
  [[ -e $build/CMakeCache.txt ]] || options=(-DCMAKE_UNITY_BUILD=ON "${options[@]}")
  configure "$build" "${options[@]}"
  touch "$build/.building"
  cmake --build "$build" --parallel "$(nproc)" --target "$@" || exit 2
  mv "$build/.building" "$build/.built"
}
