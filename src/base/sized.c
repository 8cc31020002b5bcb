#include "base/sized.h"

#include "base/error.h"

#include <string.h>

static size_t size_of(const void *sized)
{
    size_t size;
    memcpy(&size, sized, sizeof size);
    return size;
}

static knoll_status check_size(size_t given, size_t own, const char *name, knoll_error *error)
{
    if (given < sizeof(size_t) || given > own || given % sizeof(uint32_t) != 0)
        return KN_FAIL(error, KNOLL_ERROR_ARGUMENT,
                       "%s.struct_size is %zu, but this library's is %zu: start from the _INIT "
                       "value, and link a library as new as the headers",
                       name, given, own);
    return KNOLL_OK;
}

static void copy_fields(void *to, const void *from, size_t size)
{
    memcpy((char *)to + sizeof(size_t), (const char *)from + sizeof(size_t), size - sizeof(size_t));
}

knoll_status kn_sized_read(void *own, const void *given, const char *name, knoll_error *error)
{
    if (!given)
        return KNOLL_OK;
    KN_TRY(check_size(size_of(given), size_of(own), name, error));
    copy_fields(own, given, size_of(given));
    return KNOLL_OK;
}

knoll_status kn_sized_write(void *given, const void *own, const char *name, knoll_error *error)
{
    KN_TRY(check_size(size_of(given), size_of(own), name, error));
    copy_fields(given, own, size_of(given));
    return KNOLL_OK;
}

void kn_sized_init(void *given, size_t struct_size, const void *defaults)
{
    if (!given || struct_size < sizeof(size_t))
        return;
    memset(given, 0, struct_size);
    memcpy(given, &struct_size, sizeof struct_size);
    copy_fields(given, defaults, struct_size < size_of(defaults) ? struct_size : size_of(defaults));
}
