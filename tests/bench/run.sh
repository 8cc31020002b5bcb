#!/bin/sh
# Builds and runs the benchmark, whose flags `sh tests/bench/run.sh --help` lists. Only its Markdown
# goes to standard output. BUILD_DIR names the build folder.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
build=${BUILD_DIR:-$root/build-bench}
# shellcheck source=examples/packages.sh
. "$root/examples/packages.sh"

# conda-forge's meshoptimizer is years newer than Debian's, and so the fairer rival.
mkdir -p "$build"
peer=$(cd "$build" && pwd)/meshoptimizer
if [ ! -d "$peer/include" ] && command -v micromamba > /dev/null; then
    micromamba create --quiet --yes --prefix "$peer" --channel conda-forge meshoptimizer >&2 ||
        echo "micromamba failed, so the system's meshoptimizer is used" >&2
fi
if [ -d "$peer/include" ]; then
    need_packages libcmocka-dev
else
    need_packages libcmocka-dev libmeshoptimizer-dev
fi

installed=$root/tests/node_modules/.package-lock.json
if [ -z "$(find "$installed" -newer "$root/tests/package-lock.json" 2> /dev/null)" ] &&
    command -v npm > /dev/null; then
    npm ci --prefix "$root/tests" --no-audit --no-fund --ignore-scripts >&2 ||
        echo "npm failed, so delatin, martini and three.js are left out" >&2
fi

cmake -S "$root" -B "$build" -DCMAKE_BUILD_TYPE=Release -DKNOLL_BENCH=ON \
    -U 'KNOLL_MESHOPTIMIZER_*' -DKNOLL_MESHOPTIMIZER_ROOT="$peer" >&2
cmake --build "$build" --target knoll_bench --parallel "$(job_count)" >&2
exec "$build/bin/knoll_bench" "$@"
