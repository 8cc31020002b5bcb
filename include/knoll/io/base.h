/** What all of knoll::io shares. Include <knoll/io.h>. */
#ifndef KNOLL_IO_BASE_H
#define KNOLL_IO_BASE_H

#include <knoll/base.h>

#if defined(KNOLL_IO_SHARED) && defined(__GNUC__)
#define KNOLL_IO_API __attribute__((visibility("default")))
#else
#define KNOLL_IO_API
#endif

/** What a note is about. Later versions may add kinds. */
typedef enum knoll_note_kind {
    /** The file is not in metres, and no height scale was given. */
    KNOLL_NOTE_HEIGHT_SCALE_GUESSED = 0,
    /** A model's file holds something that was not read, such as textures. */
    KNOLL_NOTE_NOT_CARRIED_OVER = 1,
    /** Only part of a model or a path has an attribute, and the rest was filled in. */
    KNOLL_NOTE_FILLED_IN = 2,
    /** A path's file has several lines, and none was asked for. */
    KNOLL_NOTE_LINE_CHOSEN = 3
} knoll_note_kind;

/** Something that a person should know about a reading. Later versions may add fields. */
typedef struct knoll_note {
    knoll_note_kind kind;
    /** One sentence. */
    const char *message;
} knoll_note;

#endif
