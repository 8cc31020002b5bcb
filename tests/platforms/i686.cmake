# 32-bit x86 Linux, which a 64-bit kernel runs as it is. The compiler's own choice is x87
# arithmetic, and no flag here changes that: knoll's build must.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR i686)
set(CMAKE_C_COMPILER i686-linux-gnu-gcc)
# Or else the host's would be found.
set(CMAKE_CXX_COMPILER NOTFOUND)
# So that the host needs no 32-bit loader and libraries.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(KNOLL_EXPECTED_SIMD widest)
