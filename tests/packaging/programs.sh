# shellcheck shell=sh disable=SC2154 # run.sh sets the folders and the version.
# Builds the library, and the small programs that use it.

fail() {
    echo "$*" >&2
    exit 1
}

# expect WHAT EXPECTED ACTUAL
expect() {
    [ "$2" = "$3" ] || fail "$1 is '$3', not '$2'"
}

# expect_refusal WORDS COMMAND... wants the command to fail, and to say these words.
expect_refusal() {
    words=$1
    shift
    ! "$@" > refusal.txt 2>&1 || fail "This should have failed: $*"
    tr -s ' \n' ' ' < refusal.txt | grep -qF -- "$words" || fail "No '$words' in: $(cat refusal.txt)"
}

# build_library NAME [ARGUMENTS FOR CMAKE...] is not optimised, as that takes several times as long.
build_library() {
    build=$builds/$1
    shift
    cmake -S "$root" -B "$build" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG= -DKNOLL_WERROR=ON \
        -DKNOLL_TESTS=OFF -DKNOLL_EXAMPLES=OFF "$@"
    cmake --build "$build"
}

build_shared() {
    build_library shared -DBUILD_SHARED_LIBS=ON -DKNOLL_IO=ON
}

# The heights of consumer/roof.c, as an ESRI ASCII grid.
write_roof() {
    printf '%s\n' 'ncols 33' 'nrows 33' 'xllcorner 0' 'yllcorner 0' 'cellsize 1'
    for _ in $(seq 33); do
        echo "$(seq -s ' ' 0 16) $(seq -s ' ' 15 -1 0)"
    done
}

expect_roof() {
    output=$("$@") || fail "$* failed: $output"
    expect "The output of $*" "knoll $version made the roof" "$(echo "$output" | tr -d '\r')"
}

# configure_consumer PREFIX [ARGUMENTS FOR CMAKE...] lets CMake find nothing outside the prefix,
# unless the arguments clear CMAKE_FIND_ROOT_PATH.
configure_consumer() {
    found_in=$1
    shift
    rm -rf consumer
    cmake -S "$scratch/consumer" -B consumer -DCMAKE_PREFIX_PATH="$found_in" \
        -DCMAKE_FIND_ROOT_PATH="$found_in" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY \
        -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY "$@"
}

use_core_with_cmake() {
    configure_consumer "$1" -DVERSION="$version"
    cmake --build consumer
    expect_roof consumer/roof
}

use_io_with_cmake() {
    configure_consumer "$1" -DCMAKE_FIND_ROOT_PATH= -DCOMPONENTS='core;io'
    cmake --build consumer
    expect_roof consumer/roof_file "$scratch/roof.asc"
}

# use_with_pkg_config PREFIX [--static] shows the core none of the system's packages.
use_with_pkg_config() {
    libraries=$(dirname "$(find "$1" -name pkgconfig)")
    shift
    core=$(PKG_CONFIG_LIBDIR=$libraries/pkgconfig pkg-config "$@" --cflags --libs "knoll = $version")
    io=$(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config "$@" --cflags --libs knoll-io)
    # shellcheck disable=SC2086 # The flags are split on purpose.
    cc -o roof "$scratch/consumer/roof.c" $core
    # shellcheck disable=SC2086
    cc -o roof_file "$scratch/consumer/roof_file.c" $io
    expect_roof env LD_LIBRARY_PATH="$libraries" ./roof
    expect_roof env LD_LIBRARY_PATH="$libraries" ./roof_file "$scratch/roof.asc"
}

use_command() {
    expect "The command's version" "knoll $version" "$("$1/bin/knoll" --version)"
    "$1/bin/knoll" bake "$scratch/roof.asc" --chunk 16 -o roof.obj
    expect "The roof's count of triangles" 8 "$(grep -c '^f ' roof.obj)"
}

use_prefix() {
    use_core_with_cmake "$1"
    use_io_with_cmake "$1"
    use_with_pkg_config "$1"
    use_with_pkg_config "$1" --static
    use_command "$1"
}
