#!/bin/sh
# Gets knoll into a program in each way that is promised, or runs the named checks.
#
#     sh tests/packaging/run.sh [CHECK...]
#     sh tests/packaging/run.sh renew     # takes today's ABI and examples as the baseline
#
# One failure does not stop the rest. BUILD_DIR names the folder for the library's builds, and JOBS
# says how many cores to use. The programs are built in a temporary folder.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
builds=$(realpath -m "${BUILD_DIR:-$root/build-packaging}")
# shellcheck source=examples/packages.sh
. "$root/examples/packages.sh"
# shellcheck source=tests/packaging/programs.sh
. "$here/programs.sh"
# shellcheck source=tests/packaging/installed.sh
. "$here/installed.sh"
# shellcheck source=tests/packaging/guest.sh
. "$here/guest.sh"
# shellcheck source=tests/packaging/archives.sh
. "$here/archives.sh"
# shellcheck source=tests/packaging/abi.sh
. "$here/abi.sh"

every_check='static shared subdirectory fetch tarball deb zip exports abi mutations examples'
checks=${*:-$every_check}
packages='g++ ninja-build pkgconf git dpkg-dev file abigail-tools'
for check in $checks; do
    case " $every_check renew " in
    *" $check "*) ;;
    *) echo "There is no check '$check'. Choose from: $every_check" >&2 && exit 2 ;;
    esac
    [ "$check" != zip ] || packages="$packages gcc-mingw-w64-x86-64-win32 wine wine64"
done
# shellcheck disable=SC2086 # The list is split on purpose.
need_packages $packages

version=$(sed -n 's/^#define KNOLL_VERSION_[A-Z]* //p' "$root/include/knoll/base.h" | paste -sd .)
CMAKE_BUILD_PARALLEL_LEVEL=$(job_count)
export CMAKE_BUILD_PARALLEL_LEVEL CMAKE_GENERATOR=Ninja LC_ALL=C
# So that a mistake in a check cannot make git reach the network.
export GIT_ALLOW_PROTOCOL=file
unset CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS LD_LIBRARY_PATH PKG_CONFIG_PATH

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$here/consumer" "$here/host" "$scratch"
write_roof > "$scratch/roof.asc"

failed=
for check in $checks; do
    mkdir -p "$scratch/$check"
    start=$(date +%s)
    # Not run as a condition, because that would switch off `set -e` inside.
    set +e
    (set -e; cd "$scratch/$check"; "check_$check") > "$scratch/log" 2>&1
    code=$?
    set -e
    result=passed
    [ "$code" -eq 0 ] || { cat "$scratch/log" && result=FAILED failed="$failed $check"; }
    printf '%-12s %s %3d s\n' "$check" "$result" $(($(date +%s) - start))
done
[ -z "$failed" ] || { echo "Failed:$failed" >&2 && exit 1; }
