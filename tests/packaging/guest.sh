# shellcheck shell=sh disable=SC2154 # run.sh sets the folders and the version.
# knoll inside another project's build.

# Besides knoll's own, CMake adds these for enabling C, for finding threads and for fetching.
allowed_additions='KNOLL_|knoll_|CMAKE_C_|CMAKE_HAVE_(LIBC_PTHREAD|PTHREAD_H)=|'\
'FIND_PACKAGE_MESSAGE_DETAILS_Threads=|FETCHCONTENT_.*_KNOLL(_CGLM)?=|GIT_EXECUTABLE='

# configure_host FOLDER [ARGUMENTS FOR CMAKE...]
configure_host() {
    host=$1
    shift
    cmake -S "$scratch/host" -B "$host" "$@"
    sort -o "$host/before.txt" "$host/before.txt"
    sort -o "$host/after.txt" "$host/after.txt"
    ! comm -23 "$host/before.txt" "$host/after.txt" | grep . || fail "knoll changed these settings"
    ! comm -13 "$host/before.txt" "$host/after.txt" | grep -vE "^($allowed_additions)" ||
        fail "knoll added these settings"
    expect "The list of targets" 'knoll knoll_objects roof' "$(sort "$host/targets.txt" | xargs)"
    expect "What knoll left in the host's build" '' "$(find "$host" -maxdepth 1 \
        \( -name 'CPack*' -o -name 'CTest*' -o -name compile_commands.json -o -name bin \))"
}

# commit_folder FOLDER TAG
commit_folder() {
    git -C "$1" init -q
    git -C "$1" add .
    git -C "$1" -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false commit -qm "$2"
    git -C "$1" tag "$2"
}

check_subdirectory() {
    configure_host with_c -DGUEST_FOLDER="$root" -DMORE_LANGUAGES=C
    ! comm -13 with_c/before.txt with_c/after.txt | grep '^CMAKE_C_' ||
        fail "knoll added these settings to a host that has C"

    configure_host host -DGUEST_FOLDER="$root"
    cmake --build host
    expect_roof host/roof
    ! ninja -C host -t commands roof | grep -e '-c .*roof' | grep -E ' -(W|f|O|D|m|std|isystem)' ||
        fail "knoll's flags reach the host's code"
    cmake --install host --prefix "$PWD/prefix"
    [ ! -e prefix ] || fail "knoll installed files unasked: $(find prefix -type f)"

    cmake host -DKNOLL_INSTALL=ON
    cmake --build host
    cmake --install host --prefix "$PWD/prefix"
    expect "What a core-only install has of io" '' "$(find prefix -name 'io*' -o -name '*[-_]io*')"
    use_core_with_cmake "$PWD/prefix"
    expect_refusal 'built without io' configure_consumer "$PWD/prefix" -DCOMPONENTS=io
}

# As on a machine with no cglm: CMake looks for headers in an empty folder alone.
configure_fetching_host() {
    mkdir -p empty
    configure_host "$@" -DGUEST_URL="file://$PWD/knoll" -DBUILD_SHARED_LIBS=ON \
        -DCMAKE_FIND_ROOT_PATH="$PWD/empty" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY
}

check_fetch() {
    mkdir -p knoll cglm/include
    cp -R "$root/CMakeLists.txt" "$root/LICENSE" "$root/include" "$root/src" knoll
    commit_folder knoll release
    cp -R /usr/include/cglm cglm/include
    echo 'message(FATAL_ERROR "The project of cglm was added to the host")' > cglm/CMakeLists.txt

    configure_fetching_host host -DFETCHCONTENT_SOURCE_DIR_KNOLL_CGLM="$PWD/cglm"
    cmake --build host
    expect_roof host/roof
    expect "The cglm that was compiled" "$PWD/cglm/include/cglm/vec3.h" \
        "$(ninja -C host -t deps | grep cglm/vec3.h | sort -u | xargs)"

    # The clone itself, with git told to take cglm's address for the local folder.
    commit_folder cglm v0.8.8
    export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$PWD/cglm.insteadOf" \
        GIT_CONFIG_VALUE_0=https://github.com/recp/cglm.git
    configure_fetching_host cloning
    cmp cglm/include/cglm/vec3.h cloning/_deps/knoll_cglm-src/include/cglm/vec3.h
}
