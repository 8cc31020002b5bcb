#!/bin/sh
# Has the judge look for cracks, seams and folds in what the plain recipe makes of the island.
#
#     plain_recipe.sh EXAMPLE DATA ISLAND
set -eu

example=$1 judge=$2/judge/judge island=$3
if [ ! -f "$judge" ] || ! command -v node > /dev/null; then
    echo "skipped: this needs Node.js, and the judge in $2 (KNOLL_TEST_DATA)"
    exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$example" "$island" 16 1 "$scratch/plain.glb"
node "$judge" terrain "$scratch/plain.glb" "$island" --cell-size 16
