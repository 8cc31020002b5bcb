target_sources(knoll_objects PRIVATE avx2.c choose.c neon.c scalar.c sse2.c strips.c wasm.c)

# On Windows gcc aligns the stack to 16 bytes only, yet may spill AVX registers with aligned moves.
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-Wa,-muse-unaligned-vector-move KNOLL_HAS_UNALIGNED_MOVES)
  if(KNOLL_HAS_UNALIGNED_MOVES)
    target_compile_options(knoll_objects PRIVATE -Wa,-muse-unaligned-vector-move)
  else()
    target_compile_definitions(knoll_objects PRIVATE KN_WITHOUT_AVX2)
  endif()
endif()
