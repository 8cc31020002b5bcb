# WebAssembly without threads, under Node.
set(CMAKE_CROSSCOMPILING_EMULATOR node)
include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)

# Or else cmocka 1.1.5 declares a uintptr_t of its own.
set(CMAKE_C_FLAGS_INIT -D_UINTPTR_T_DEFINED)
# Loaded asynchronously, a module of Emscripten 3.1.6 hands a file's path to Node's fetch().
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sWASM_ASYNC_COMPILATION=0 -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH")
# The default stack of Emscripten 3.1.27 and later, with every frame checked against its end.
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -sTOTAL_STACK=65536 -sSTACK_OVERFLOW_CHECK=2")
# Binaryen's optimiser would take longer over each test program than the test does.
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -O1")
set(KNOLL_EXPECTED_SIMD simd128)
