# The usual x86-64 build, on an emulated processor that has nothing after SSE2.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-linux-gnu-gcc)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-x86_64 -cpu qemu64,-sse3)
set(KNOLL_EXPECTED_SIMD sse2)
