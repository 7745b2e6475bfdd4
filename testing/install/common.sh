# Shared by the checks in this folder. Each takes SOURCE_DIR and BUILD_DIR, and works in a scratch folder outside
# both. CC is the C compiler, and FC the Fortran compiler or empty.
# shellcheck shell=bash

source_dir=$(realpath "$1")
# shellcheck disable=SC2034
build_dir=$(realpath "$2")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit
cp -r "$source_dir/examples" "$source_dir"/testing/install/{consumer,parent} .
export SHOAL_BACKEND=host
unset LD_LIBRARY_PATH CFLAGS LDFLAGS CMAKE_BUILD_TYPE

fail() {
    echo "$*" >&2
    exit 1
}

need() {
    for program in "$@"; do
        command -v "$program" >/dev/null || {
            echo "Skipped: this check needs $program."
            exit 77
        }
    done
}

# Shows a command's output only if it fails.
quietly() {
    local log
    log=$("$@" 2>&1) || fail "$* failed:"$'\n'"$log"
}

# build_project SOURCE BUILD [CMAKE_OPTION]...
build_project() {
    quietly cmake -S "$1" -B "$2" "${@:3}"
    quietly cmake --build "$2" --parallel 2
}

# expect_solves FOLDER PLACE: the programs `shared` and `static` there give the answer of first_solve.c or
# fortran_solve.f90. The first loads its library from under PLACE, and the second loads none.
expect_solves() {
    local program output
    for program in "$1/shared" "$1/static"; do
        output=$("$program")
        [[ $output == $'x = (1, 2), info 0\nx = (3, 4), info 0' || $output == host*': ok'$'\n'queue*': ok' ]] ||
            fail "$program printed: $output"
    done
    [[ $(ldd "$1/shared") == *"libshoal.so."*" => $2/"* ]] || fail "$1/shared does not load Shoal from $2."
    [[ $(ldd "$1/static") != *libshoal* ]] || fail "$1/static loads Shoal."
}

# Installs the build, and moves it to $scratch/moved.
install_and_move() {
    quietly cmake --install "$build_dir" --prefix "$scratch/first"
    mv first moved
    if grep -rIP "(^|[ \"=;:]|-[IL])(\Q$scratch/first\E|\Q$source_dir/\E|\Q$build_dir/\E)" moved; then
        fail "Those installed files name the first prefix, the source or the build."
    fi
}

# use_find_package PREFIX LANGUAGE MAIN
use_find_package() {
    build_project consumer "by-cmake-$2" -DCMAKE_PREFIX_PATH="$1" -DLANGUAGE="$2" -DMAIN="$scratch/examples/$3"
    expect_solves "by-cmake-$2" "$1"
}

# use_pkg_config PREFIX PACKAGE COMPILER MAIN, with the commands of the manual.
use_pkg_config() {
    local libdir flags static_flags
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name "$2.pc")")
    export PKG_CONFIG_PATH
    libdir=$(pkg-config --variable=libdir "$2")
    read -ra flags < <(pkg-config --cflags --libs "$2")
    read -ra static_flags < <(pkg-config --cflags --libs --static "$2")
    mkdir "by-$2"
    "$3" "examples/$4" "${flags[@]}" -Wl,-rpath,"$libdir" -o "by-$2/shared"
    "$3" "examples/$4" -l:libshoal.a -Wl,--as-needed "${static_flags[@]}" -o "by-$2/static"
    expect_solves "by-$2" "$1"
}
