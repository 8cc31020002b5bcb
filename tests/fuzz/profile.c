/* A profile is refused with a cause, or is read and its caps are made. */
#include "scratch.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    knoll_error error = {0};
    knoll_profile *profile;
    if (succeeded(knoll_profile_read(store(FILE_NAME, data, size), NULL, &profile, &error), &error))
        knoll_profile_destroy(profile);
    return 0;
}
