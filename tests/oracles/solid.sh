#!/bin/sh
# Sweeps a profile along one of the data's paths, and has the judge check that it makes a solid.
#
#     solid.sh KNOLL DATA PATH PROFILE
set -eu

knoll=$1 data=$2 path=$2/data/paths/$3 profile=$4
if [ ! -f "$data/judge/judge" ] || [ ! -f "$path" ] || ! command -v node > /dev/null; then
    echo "skipped: this needs Node.js, and the judge and the paths in $data (KNOLL_TEST_DATA)"
    exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$knoll" sweep "$path" --profile "$profile" -o "$scratch/sweep.glb"
node "$data/judge/judge" solid "$scratch/sweep.glb"
