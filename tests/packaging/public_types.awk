# Declares a variable for each struct and enum that the headers define. Its name tells the baseline
# whether the struct's comment lets it grow.

/^\/\*\*/ { comment = "" }
/^(\/\*\*| \*)/ { comment = comment " " $0 }
/^$/ { comment = "" }

/^typedef (struct|enum) knoll_[a-z0-9_]* \{/ {
    gsub(/[ *]+/, " ", comment)
    print $3 " *" (comment ~ /may add fields/ ? "grows_" : "type_") $3 ";"
}
