# The host, built by clang with the -O3 of a release.
set(CMAKE_C_COMPILER clang)
set(KNOLL_EXPECTED_SIMD widest)
