# cmocka as a static library. Its own build probes for some fifty features, which is slow with a
# cross compiler, and runs a probe, which needs the target.
cmake_minimum_required(VERSION 3.16)
project(cmocka LANGUAGES C)

add_library(cmocka STATIC "${CMOCKA_SOURCE}/src/cmocka.c")
target_include_directories(cmocka PRIVATE "${CMOCKA_SOURCE}/include")
target_compile_definitions(cmocka PRIVATE HAVE_INTTYPES_H HAVE_MALLOC_H HAVE_SIGNAL_H HAVE_STRINGS_H
  HAVE_GCC_THREAD_LOCAL_STORAGE)
