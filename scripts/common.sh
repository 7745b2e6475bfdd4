# Shared by the scripts in this folder and by .ci/run. Source it; it sets $root.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck disable=SC2034
tool_packages=(build-essential cmake ninja-build pkg-config libopenblas-dev liblapacke-dev zlib1g-dev)
# shellcheck disable=SC2034
test_packages=(libcmocka-dev libboost-context-dev libblas-test liblapack-test gfortran git file)
# shellcheck disable=SC2034
lint_packages=(clang-format clang-tidy libomp-dev shellcheck jq git python3-venv)
# shellcheck disable=SC2034
petsc_packages=(petsc-dev)
# shellcheck disable=SC2034
sundials_packages=(libsundials-dev)
# shellcheck disable=SC2034
python_packages=(python3-dev python3-venv)

# Installs those of the named Debian or Ubuntu packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. The build needs the like of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        # Provides counts: pkg-config, for one, may be pkgconf.
        dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | tr -d , |
            awk -v name="$package" '$1 == "installed" { for (i = 2; i <= NF; i++) found += $i == name } END { exit !found }' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Installs the named Python packages in build/python.
install_in_python() {
    [[ -x $root/build/python/bin/pip ]] || python3 -m venv "$root/build/python"
    "$root/build/python/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@" >&2
}

# Installs what builds and tests the Python package. PyTorch and CuPy are tested if they are added there.
prepare_python() {
    install_packages "${python_packages[@]}"
    install_in_python 'nanobind>=3.1,<4' numpy scipy jax pytest
}
# shellcheck disable=SC2034
python_options=(-DSHOAL_PYTHON=ON "-DPython_EXECUTABLE=$root/build/python/bin/python")

# Installs MFEM from its makers' Python package, which holds the C++ library and its headers.
prepare_mfem() {
    install_packages python3-venv
    [[ -d $root/build/mfem ]] || install_in_python --no-deps --target "$root/build/mfem" mfem==4.10.0.1
}
# shellcheck disable=SC2034
mfem_options=("-DMFEM_ROOT=$root/build/mfem/mfem/external/ser")

# configure PRESET [CMAKE_OPTION]...: shows CMake's output only if it fails, and otherwise what it found.
configure() {
    local log
    if ! log=$(cmake -S "$root" --preset "$@" 2>&1); then
        echo "$log" >&2
        return 1
    fi
    sed -n 's/^-- \(Shoal: \)/\1/p' <<<"$log" >&2
}

# build PRESET [BUILD_OPTION]...
build() {
    local preset=$1
    shift
    cmake --build "$root/build/$preset" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" >&2
}
