target_sources(knoll_objects PRIVATE avx2.c choose.c neon.c scalar.c sse2.c strips.c wasm.c)
