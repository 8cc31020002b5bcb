# shellcheck shell=sh disable=SC2154 # run.sh sets the folders and the version.
# Programs that were written or built for an earlier release keep working.

list_exports() {
    build_shared
    exported_by "$builds/shared/src/libknoll.so" | sed 's/^/core /' > exports.txt
    exported_by "$builds/shared/src/io/libknoll_io.so" | sed 's/^/io /' >> exports.txt
}

# describe_abi HEADERS EXPORTS prints abidw's account of a probe, which has a variable for each
# export and each public type. The libraries' own debug data would bring in their private types, and
# leave out the enums that no function names.
describe_abi() {
    {
        printf '#include <knoll/%s.h>\n' knoll io
        awk '{ print "__typeof__(" $2 ") *" $1 "_" $2 ";" }' "$2"
        find "$1" -name '*.h' | sort | xargs -d '\n' awk -f "$here/public_types.awk"
    } > probe.c
    gcc -g -shared -fPIC -nostdlib -I "$1" -o probe.so probe.c
    abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-architecture --no-elf-needed \
        --type-id-style hash probe.so |
        sed "s/^ *//; s/ \(access='public'\|visibility='default'\|mangled-name='[^']*'\)//g"
}

# compare_abi BASELINE CURRENT HEADERS takes out the additions that are allowed, and then lets
# nothing differ. Padding is also checked as on 32-bit Linux, and as on WebAssembly and Win32.
compare_abi() {
    printf '#include <knoll/%s.h>\n' knoll io > padding.c
    awk -v assertions=padding.c -f "$here/drop_additions.awk" "$1" "$2" > trimmed.abi &&
        abidiff --no-default-suppression --no-added-syms --harmless "$1" trimmed.abi || return
    for layout in -m64 -m32 '-m32 -malign-double'; do
        # shellcheck disable=SC2086 # The flags are split on purpose.
        gcc $layout -ffreestanding -fsyntax-only -I "$3" padding.c ||
            { echo "That is the layout of gcc $layout" && return 1; }
    done
}

check_abi() {
    list_exports
    describe_abi "$root/include" exports.txt > current.abi
    compare_abi "$here/knoll.abi" current.abi "$root/include"
}

# mutate FILE SCRIPT describes the ABI after an edit to a header, or to the list of exports.
mutate() {
    rm -rf mutant
    mkdir mutant
    cp -R "$root/include/knoll" exports.txt mutant
    cp "mutant/$1" unchanged
    sed -i "$2" "mutant/$1"
    ! cmp -s unchanged "mutant/$1" || fail "'$2' changes nothing in $1"
    describe_abi mutant mutant/exports.txt > mutant.abi
}

allows() {
    mutate "$@"
    compare_abi current.abi mutant.abi mutant || fail "The check refuses '$2'"
}

# refuses WORDS FILE SCRIPT
refuses() {
    mutate "$2" "$3"
    expect_refusal "$1" compare_abi current.abi mutant.abi mutant
}

check_mutations() {
    list_exports
    describe_abi "$root/include" exports.txt > current.abi
    base=knoll/base.h terrain=knoll/terrain.h

    allows $base 's/KNOLL_CANCELLED = 6/&, KNOLL_NEW = 99/'
    allows $base 's/^} knoll_mesh;/float added; &/'
    allows $terrain 's/^} knoll_edit_options;/int added; &/'
    allows $terrain 's/^} knoll_terrain_stats;/double added; int more; &/'

    refuses knoll_version exports.txt '/ knoll_version$/d'
    # Seen the other way round, that function is new.
    compare_abi mutant.abi current.abi mutant || fail "The check refuses a new function"

    refuses knoll_processor_count $base 's/knoll_processor_count(void)/knoll_processor_count(int)/'
    refuses knoll_processor_count $base 's/uint32_t knoll_processor_count/float knoll_processor_count/'
    refuses knoll_terrain_chunk_at $terrain '/knoll_terrain_chunk_at(/s/int64_t x/int32_t x/'
    refuses 'parameter 2' $base '/knoll_progress_fn)/s/double done/float done/'
    refuses KNOLL_MATERIAL_KERB $base 's/KNOLL_MATERIAL_KERB = 3/KNOLL_MATERIAL_KERB = 9/'
    refuses KNOLL_MATERIAL_KERB $base '/KNOLL_MATERIAL_KERB = 3/d'
    refuses 'offset changed' $terrain 's/^    int64_t x, z;/int64_t z, x;/'
    refuses uv_repeat $terrain 's/double uv_repeat;/int64_t uv_repeat;/'
    refuses uv_repeat $terrain 's/double uv_repeat;/double renamed;/'
    refuses uv_repeat $terrain '/double uv_repeat;/d'
    refuses knoll_terrain_options $terrain 's/^    bool tangents;/& bool squeezed;/'
    refuses 'never grows' $base 's/^} knoll_submesh;/int added; &/'
    refuses 'tail padding' $terrain 's/^} knoll_terrain_stats;/int added; &/'
    refuses 'tail padding' $terrain 's/^} knoll_terrain_stats;/int added; double more; &/'

    # A baseline whose struct has tail padding only where pointers are narrower than doubles.
    allows $terrain 's/^} knoll_edit_options;/double wide; void *last; &/'
    cp mutant.abi current.abi
    refuses -malign-double $terrain 's/^} knoll_edit_options;/double wide; void *last; int added; &/'
}

# expect_file FILE MAGIC
expect_file() {
    head -c 4 "$1" | grep -qa "$2" || fail "$1 is no $2 file"
}

# run_examples RELEASE [FLAGS FOR CC...]
run_examples() {
    release=$1
    shift
    for name in endless plain_recipe road tunnel; do
        cc -std=c11 -Wall -Werror -o $name "$release/$name.c" "$release/mountains.c" "$@" -lm
    done
    rm -f ./*.png ./*.glb
    ./endless > chunks.txt
    grep -q ' [1-9][0-9]* triangles' chunks.txt || fail "endless made no chunk"
    ./plain_recipe "$scratch/roof.asc" 1 1 roof.glb
    expect_file roof.glb glTF
    ./road
    ./tunnel
    for picture in road-cutting road-bridge road-portal tunnel-outside tunnel-inside; do
        expect_file $picture.png PNG
    done
}

# Each release's examples, built today, and built with the headers of their own day.
check_examples() {
    build_shared
    cmake --install "$builds/shared" --prefix "$PWD/prefix"
    flags=$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs knoll-io)
    export LD_LIBRARY_PATH="$PWD/prefix/lib"
    # shellcheck disable=SC2086 # The flags are split on purpose.
    for folder in "$here"/frozen/*/; do
        run_examples "$folder" $flags
        run_examples "$folder" -I "$folder" $flags
        cc -std=c11 -Wall -Werror -o lent "$here/consumer/lent.c" -I "$folder" $flags
        ./lent "$scratch/roof.asc" || fail "A lent struct is larger than in $folder"
    done
}

check_renew() {
    list_exports
    describe_abi "$root/include" exports.txt > current.abi
    cp current.abi "$here/knoll.abi"
    mkdir -p "$here/frozen/$version"
    for file in endless.c plain_recipe.c road.c tunnel.c mountains.c mountains.h; do
        cp "$root/examples/$file" "$here/frozen/$version"
    done
    mkdir -p "$here/frozen/$version/knoll/io"
    for header in "$root"/include/knoll/*.h "$root"/include/knoll/io/*.h; do
        # Without their comments, and with each macro on one line.
        sed -e ':more' -e '/\\$/{N; s/\\\n *//; bmore' -e '}' "$header" |
            gcc -w -fpreprocessed -dD -E -P -x c - | sed 's/ *$//' \
            > "$here/frozen/$version/${header#"$root"/include/}"
    done
}
