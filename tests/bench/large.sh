#!/bin/sh
# Bakes a small and a large generated map, and prints peak resident memory and time per sample.
#
#     sh tests/bench/large.sh KNOLL [raw] [png] [tif]
#
# KNOLL is the command, built for release. It takes a few gigabytes in TMPDIR.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
knoll=${1:?give the path of the knoll command}
shift
formats=${*:-raw png tif}
# shellcheck source=examples/packages.sh
. "$root/examples/packages.sh"
need_packages time
[ "$formats" = raw ] || need_packages gdal-bin

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
cc -O2 "$root/tests/bench/large_map.c" -o "$work/large_map" -lm

# GDAL reads the RAW file by the ENVI header beside it.
convert() {
    case $1 in
    raw) ;;
    png) gdal_translate -q -of PNG "$work/map.raw" "$work/map.png" ;;
    tif) gdal_translate -q -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=2 -a_srs EPSG:32633 \
        -a_ullr 0 "$side" "$side" 0 "$work/map.raw" "$work/map.tif" ;;
    *) echo "the format is $1, but must be raw, png or tif" >&2 && exit 2 ;;
    esac
}

# Every format is to give the same metres, and a TIFF's integers are not scaled to 1.
measure() {
    scale=65.535
    [ "$1" != tif ] || scale=0.001
    /usr/bin/time -f '%M %e %U %S' -o "$work/used" \
        "$knoll" bake "$work/map.$1" --cell-size 1 --height-scale $scale -o "$work/$2"
    rm -r "${work:?}/$2"
    awk -v side="$side" -v format="$1" -v output="$2" '{
        printf "| %d | %s | %s | %.0f | %.1f | %.1f |\n", side, format, output, $1 * 1024 / 1e6,
            $2 * 1e9 / side / side, ($3 + $4) * 1e9 / side / side }' "$work/used"
}

echo '| side | format | output | peak MB | wall ns a sample | CPU ns a sample |'
echo '|---|---|---|---|---|---|'
for side in 2049 16385; do
    "$work/large_map" $side > "$work/map.raw"
    printf 'ENVI\nsamples = %d\nlines = %d\nbands = 1\ndata type = 12\nbyte order = 0\n' \
        $side $side > "$work/map.hdr"
    for format in $formats; do
        convert "$format"
        measure "$format" world.glb
        measure "$format" world/
    done
done
