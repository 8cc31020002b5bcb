#!/bin/sh
# Bakes a heightmap, and has a program that shares no code with knoll check the GLB.
#
#     check.sh judge|validator KNOLL DATA HEIGHTMAP CELL_SIZE HEIGHT_SCALE MAX_ERROR [FLAGS...]
#
# The flags go to `knoll bake`. BOUND, if set, is what the judge allows in place of MAX_ERROR.
# Exits with 77, ctest's skip, where a tool or the data is absent.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
oracle=$1 knoll=$2 data=$3 map=$4 cell_size=$5 height_scale=$6 max_error=$7
shift 7

skip() {
    echo "skipped: $1"
    exit 77
}

if [ "$oracle" = judge ]; then
    [ -f "$data/judge/judge" ] || skip "there is no judge in $data (KNOLL_TEST_DATA)"
else
    [ -d "$here/../node_modules/gltf-validator" ] ||
        skip "the glTF validator is not installed (npm ci --prefix tests)"
fi
command -v node > /dev/null || skip "the judge and the glTF validator need Node.js"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
glb=$scratch/terrain.glb

"$knoll" bake "$map" -o "$glb" --cell-size "$cell_size" --height-scale "$height_scale" \
    --max-error "$max_error" "$@"
if [ "$oracle" = judge ]; then
    node "$data/judge/judge" terrain "$glb" "$map" --cell-size "$cell_size" \
        --height-scale "$height_scale" --max-error "${BOUND:-$max_error}"
else
    node "$here/validate.js" "$glb"
fi
