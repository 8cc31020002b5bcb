# 64-bit Arm Linux, under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
# Or else the host's would be found.
set(CMAKE_CXX_COMPILER NOTFOUND)
# So that the emulator need not find the target's loader and libraries.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a53)
set(KNOLL_EXPECTED_SIMD neon)
