#include <knoll/base.h>

#define QUOTE(number) #number
#define VERSION(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *knoll_version(void)
{
    return VERSION(KNOLL_VERSION_MAJOR, KNOLL_VERSION_MINOR, KNOLL_VERSION_PATCH);
}
