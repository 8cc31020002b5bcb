#!/bin/sh
# The man page gives each verb exactly the flags that its --help does.
#
#     sh tests/cli/manual.sh COMMAND PAGE
set -eu
knoll=$1 page=$2

flags_in_help() {
    "$knoll" "$1" --help | sed -n 's/^  \(-[a-z], \)\{0,1\}\(--[a-z0-9-]*\).*/\1\2/p' | sort
}

# Those of the verb's own section, of any that starts by naming the verb, and --help.
flags_in_page() {
    sed 's/\\f[BIR]//g; s/\\-/-/g' "$page" | awk -v verb="$1" '
        $1 == ".SH" { applies = $2 == toupper(verb) }
        $0 == ".B " verb { applies = 1 }
        after_tag && (applies || /--help/) { print ($1 ~ /,$/ ? $1 " " $2 : $1) }
        { after_tag = $0 == ".TP" }' | sort
}

verbs=$("$knoll" --help | sed -n 's/^  \([a-z]*\)   .*/\1/p')
[ -n "$verbs" ] || { echo "--help names no verb" && exit 1; }
status=0
for verb in $verbs; do
    help=$(flags_in_help "$verb")
    manual=$(flags_in_page "$verb")
    [ -n "$help" ] && [ "$help" = "$manual" ] && continue
    echo "These flags of knoll $verb are not once each in both --help and $page:"
    printf '%s\n' "$help" "$manual" | sort | uniq -c | grep -v '^ *2 ' || true
    status=1
done
exit "$status"
