#!/bin/sh
# Runs the guide's command line for GNU parallel, and compares the parts with one whole run.
#
#     sh parts.sh KNOLL GUIDE HEIGHTMAP
set -eu

if ! parallel --version 2> /dev/null | grep -q GNU; then
    echo "skipped: GNU parallel is not installed"
    exit 77
fi
PATH=$(dirname "$1"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PARALLEL_HOME="$work"
cp "$3" "$work/map.r32"
parts=$(grep '^seq .* | parallel knoll ' "$2")
last=$(grep -m 1 '^knoll bake map.r32 ' "$2")
cd "$work"

sh -c "$last"
mv world whole
sh -c "$parts"
test ! -e world/index.json
ls -i world/*.glb > before
sh -c "$last"
ls -i world/*.glb > after
cmp before after
diff -r whole world
