#!/bin/sh
# Bakes a winding road on a square crop of a real map, and has the judge check road and ground.
#
#     road.sh KNOLL DATA MAP CELL_SIZE HEIGHT_SCALE SAMPLES MAX_ERROR MEDIAN_GAP [FLAGS...]
#
# MEDIAN_GAP is the most that is allowed under the road, or `any`. The flags go to `knoll bake`.
# BOUND, if set, is what the judge allows in place of MAX_ERROR.
set -eu

knoll=$1 judge=$2/judge/judge map=$2/data/maps/$3.png
cell_size=$4 height_scale=$5 samples=$6 max_error=$7 gap=$8
shift 8

if [ ! -f "$judge" ] || [ ! -f "$map" ] || ! command -v node > /dev/null; then
    echo "skipped: it needs Node.js, and the judge and maps of KNOLL_TEST_DATA"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

LC_ALL=C awk -v cell="$cell_size" -v samples="$samples" 'BEGIN {
    side = cell * (samples - 1)
    for (i = 0; i < 8; i++)
        printf "%.2f,%.2f\n", side * (0.05 + 0.9 * i / 7), side * (0.5 + 0.15 * sin(1.7 * i))
}' > "$work/road.csv"
"$knoll" bake "$map" --cell-size "$cell_size" --height-scale "$height_scale" \
    --crop "0,0,$samples,$samples" --max-error "$max_error" --road "$work/road.csv" \
    --heights-out "$work/heights.r32" -o "$work/road.glb" "$@"

node "$judge" terrain "$work/road.glb" "$work/heights.r32" --cell-size "$cell_size" \
    --height-scale 1 --max-error "${BOUND:-$max_error}"
status=0
verdict=$(node "$judge" road "$work/road.glb" --step 0.25) || status=$?
echo "$verdict"
[ "$status" -eq 0 ] || exit 1
[ "$gap" = any ] || node -e '
    const [verdict, most] = process.argv.slice(1);
    process.exitCode = JSON.parse(verdict).median_gap <= Number(most) ? 0 : 1;' "$verdict" "$gap"
