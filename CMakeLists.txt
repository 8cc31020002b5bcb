cmake_minimum_required(VERSION 3.18)
project(knoll DESCRIPTION "Chunked terrain meshes" LANGUAGES C)

# Not given to project(), which would make it the version of a host that has none.
file(STRINGS include/knoll/base.h knoll_version_lines REGEX "^#define KNOLL_VERSION_")
string(REGEX MATCHALL "[0-9]+" knoll_version_parts "${knoll_version_lines}")
list(JOIN knoll_version_parts . PROJECT_VERSION)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/knoll/base.h)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" knoll_is_top)
option(KNOLL_IO "Build knoll::io and the knoll command" ${knoll_is_top})
option(KNOLL_TESTS "Build the tests" ${knoll_is_top})
option(KNOLL_EXAMPLES "Build the examples" ${knoll_is_top})
option(KNOLL_INSTALL "Add the rules that install knoll" ${knoll_is_top})
option(KNOLL_BENCH "Build the benchmark with the tests; it needs meshoptimizer" OFF)
option(KNOLL_FUZZ "Build the fuzz targets with the tests; they need clang" OFF)
option(KNOLL_CONSUMERS "Add the tests in Blender, Assimp and Bullet" OFF)
option(KNOLL_WASM_SIMD "Use SIMD when building for WebAssembly" ON)
option(KNOLL_WERROR "Treat warnings as errors" OFF)

if(knoll_is_top)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

# On 32-bit x86, gcc and clang would compute on the x87, whose extra precision changes the bytes.
include(CheckSymbolExists)
check_symbol_exists(__i386__ "" KNOLL_IS_I386)

# The language, warnings and arithmetic of every target of the project.
function(knoll_configure_target target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
    UNITY_BUILD OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise $<$<BOOL:${KNOLL_WERROR}>:/WX>)
  else()
    # The same bytes on every platform: no fused multiply-add, whatever flags the host has set.
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
      -Wall -Wextra -Wconversion -Wshadow -Wpedantic -Wvla $<$<BOOL:${KNOLL_WERROR}>:-Werror>)
    # MinGW's isnan() and isfinite() pass a double as a float in a branch that is never taken.
    if(MINGW)
      target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
    if(KNOLL_IS_I386)
      target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
    endif()
  endif()
endfunction()

add_subdirectory(src)
if(KNOLL_EXAMPLES)
  add_subdirectory(examples)
endif()
if(KNOLL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
