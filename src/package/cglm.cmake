# Sets knoll_cglm_headers to the folder that holds cglm/: the system's, or else a fetched one.

find_path(KNOLL_CGLM_INCLUDE_DIR cglm/vec3.h DOC "The folder that holds cglm/")
if(KNOLL_CGLM_INCLUDE_DIR)
  set(knoll_cglm_headers "${KNOLL_CGLM_INCLUDE_DIR}")
else()
  message(STATUS "knoll: cglm is not installed (Debian and Ubuntu: libcglm-dev), so it is fetched")
  include(FetchContent)
  # This is the release that the pinned hashes are tested with. The name leaves "cglm" free for the
  # host, and include/ has no CMakeLists.txt, so none of cglm's targets or options are added.
  FetchContent_Declare(knoll_cglm
    GIT_REPOSITORY https://github.com/recp/cglm.git
    GIT_TAG v0.8.8
    GIT_SHALLOW ON
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(knoll_cglm)
  set(knoll_cglm_headers "${knoll_cglm_SOURCE_DIR}/include")
endif()

if(NOT EXISTS "${knoll_cglm_headers}/cglm/vec3.h")
  message(FATAL_ERROR "knoll needs the headers of cglm, but '${knoll_cglm_headers}' has no "
    "cglm/vec3.h. Install cglm, or set KNOLL_CGLM_INCLUDE_DIR to the folder that holds cglm/")
endif()

# The folder may be this machine's /usr/include, which would hide the target's C library.
if(CMAKE_CROSSCOMPILING)
  get_filename_component(knoll_cglm_folder "${knoll_cglm_headers}/cglm" REALPATH)
  file(COPY "${knoll_cglm_folder}/" DESTINATION headers/cglm)
  set(knoll_cglm_headers "${CMAKE_CURRENT_BINARY_DIR}/headers")
endif()
