# The host, built by clang without optimisation and with assertions.
set(CMAKE_C_COMPILER clang)
set(CMAKE_BUILD_TYPE Debug CACHE STRING "")
set(CMAKE_C_FLAGS_DEBUG -O0 CACHE STRING "")
set(KNOLL_EXPECTED_SIMD widest)
