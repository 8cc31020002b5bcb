# The host, built by gcc with the -O3 of a release.
set(CMAKE_C_COMPILER x86_64-linux-gnu-gcc)
set(KNOLL_EXPECTED_SIMD widest)
