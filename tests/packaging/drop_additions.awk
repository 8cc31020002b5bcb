# Reads two of abidw's files, and prints the second without the enum values and last fields that the
# first lacks. It fails if a struct that may not grow has done so, and appends checks of padding to
# the C file `assertions`. abidiff's own suppressions would not do: they know nothing of padding,
# and cover a whole type rather than one change to it.

function attribute(key) {
    if (!match($0, " " key "='[^']*'"))
        return ""
    return substr($0, RSTART + length(key) + 3, RLENGTH - length(key) - 4)
}

# An old program leaves the tail padding of its struct undefined, yet its struct_size covers it.
function assert_past_old_size(name) {
    print "struct old_" type " {" old_members[type] "};" >> assertions
    print "_Static_assert(offsetof(" type ", " name ") >= sizeof(struct old_" type "), \"" \
        type "." name " is in the old tail padding\");" >> assertions
}

function check_first_new_field(name) {
    if (type in is_sized) {
        assert_past_old_size(name)
    } else if (!(("grows_" type) in symbols)) {
        print type " never grows, but has the new field " name > "/dev/stderr"
        refused = 1
    }
}

function note_old_field(name) {
    old_fields[type] = field
    old_members[type] = old_members[type] " __typeof__(((" type " *)0)->" name ") " name ";"
    if (field == 1 && name == "struct_size")
        is_sized[type]
}

/<(class|enum)-decl / { type = attribute("name"); field = 0 }
/<data-member / { field++; in_field = 1 }
/<\/data-member>/ { in_field = 0 }

NR == FNR {
    if (/<elf-symbol /)
        symbols[attribute("name")]
    else if (/<enumerator /)
        old_values[type, attribute("name")]
    else if (/<class-decl / && attribute("size-in-bits") != "")
        old_size[type] = attribute("size-in-bits") + 0
    else if (/<var-decl / && in_field)
        note_old_field(attribute("name"))
    next
}

/<enumerator / && !((type, attribute("name")) in old_values) { next }

/<class-decl / && type in old_size && (type in is_sized || ("grows_" type) in symbols) {
    if (attribute("size-in-bits") + 0 > old_size[type])
        sub(/size-in-bits='[0-9]*'/, "size-in-bits='" old_size[type] "'")
}

(in_field || /<\/data-member>/) && type in old_fields && field > old_fields[type] {
    if (/<var-decl / && field == old_fields[type] + 1)
        check_first_new_field(attribute("name"))
    next
}

{ print }
END { exit refused }
