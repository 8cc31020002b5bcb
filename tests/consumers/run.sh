#!/bin/sh
# Installs Blender, Assimp and Bullet, and tests knoll's output in them.
#
#     sh tests/consumers/run.sh [ARGUMENTS FOR CMAKE...]
#
# BUILD_DIR names the build folder, and JOBS says how many cores to use.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
build=${BUILD_DIR:-$root/build-consumers}
# shellcheck source=examples/packages.sh
. "$root/examples/packages.sh"

need_packages g++ libcmocka-dev blender python3-numpy libassimp-dev libbullet-dev
cmake -S "$root" -B "$build" -DKNOLL_CONSUMERS=ON "$@"
cmake --build "$build" --target knoll_consumers --parallel "$(job_count)"
cd "$build"
ctest -L consumer --parallel "$(job_count)" --output-on-failure --no-tests=error

# The tools were asked for, so a skip is a failure.
if grep '^skipped' Testing/Temporary/LastTest.log >&2; then
    exit 1
fi
