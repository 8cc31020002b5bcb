# The host, built by gcc without optimisation and with assertions.
set(CMAKE_C_COMPILER x86_64-linux-gnu-gcc)
set(CMAKE_BUILD_TYPE Debug CACHE STRING "")
set(CMAKE_C_FLAGS_DEBUG -O0 CACHE STRING "")
set(KNOLL_EXPECTED_SIMD widest)
