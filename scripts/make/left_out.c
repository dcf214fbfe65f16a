/*
 * Keeps 600 KB that armprof has no use for out of the static builds.
 *
 * libzstd and libdw refer to all their variants from tables, so the linker would take every one.
 * It takes an archive's member only for a symbol that is still undefined, and this file defines
 * those symbols first. The names are those of the Debian release that tests/vm/arm-vm fixes.
 */
#include <stdio.h>
#include <stdlib.h>

#define LEAVE_OUT(name, replacement)                                                               \
	__typeof__(replacement)(name) __attribute__((alias(#replacement)))

static void never_called(void)
{
	fputs("armprof: called a library function that the static build leaves out\n", stderr);
	abort();
}

static void *unavailable(void)
{
	return NULL;
}

static size_t nothing_to_free(void)
{
	return 0;
}

/* The match finders of zstd's levels above 3; armprof compresses at 3 or below. */
#define LEAVE_OUT_MATCHER(name)                                                                    \
	LEAVE_OUT(ZSTD_compressBlock_##name, never_called);                                        \
	LEAVE_OUT(ZSTD_compressBlock_##name##_dictMatchState, never_called);                       \
	LEAVE_OUT(ZSTD_compressBlock_##name##_extDict, never_called)
#define LEAVE_OUT_ROW_MATCHER(name)                                                                \
	LEAVE_OUT_MATCHER(name);                                                                   \
	LEAVE_OUT(ZSTD_compressBlock_##name##_row, never_called);                                  \
	LEAVE_OUT(ZSTD_compressBlock_##name##_dictMatchState_row, never_called);                   \
	LEAVE_OUT(ZSTD_compressBlock_##name##_extDict_row, never_called);                          \
	LEAVE_OUT(ZSTD_compressBlock_##name##_dedicatedDictSearch, never_called);                  \
	LEAVE_OUT(ZSTD_compressBlock_##name##_dedicatedDictSearch_row, never_called)

LEAVE_OUT_ROW_MATCHER(greedy);
LEAVE_OUT_ROW_MATCHER(lazy);
LEAVE_OUT_ROW_MATCHER(lazy2);
LEAVE_OUT_MATCHER(btlazy2);
LEAVE_OUT_MATCHER(btopt);
LEAVE_OUT_MATCHER(btultra);
LEAVE_OUT(ZSTD_compressBlock_btultra2, never_called);
LEAVE_OUT(ZSTD_dedicatedDictSearch_lazy_loadDictionary, never_called);
LEAVE_OUT(ZSTD_insertAndFindFirstIndex, never_called);
LEAVE_OUT(ZSTD_row_update, never_called);
LEAVE_OUT(ZSTD_updateTree, never_called);

/* zstd's formats from before 2016. Without a context, the stream decoder refuses such a frame. */
#define LEAVE_OUT_OLD_FORMAT(version)                                                              \
	LEAVE_OUT(ZBUFF##version##_createDCtx, unavailable);                                       \
	LEAVE_OUT(ZBUFF##version##_freeDCtx, nothing_to_free);                                     \
	LEAVE_OUT(ZBUFF##version##_decompressInitDictionary, never_called);                        \
	LEAVE_OUT(ZBUFF##version##_decompressContinue, never_called);                              \
	LEAVE_OUT(ZSTD##version##_createDCtx, unavailable);                                        \
	LEAVE_OUT(ZSTD##version##_freeDCtx, nothing_to_free);                                      \
	LEAVE_OUT(ZSTD##version##_decompress_usingDict, never_called);                             \
	LEAVE_OUT(ZSTD##version##_findFrameSizeInfoLegacy, never_called);                          \
	LEAVE_OUT(ZSTD##version##_getFrameParams, never_called)

LEAVE_OUT_OLD_FORMAT(v05);
LEAVE_OUT_OLD_FORMAT(v06);
LEAVE_OUT_OLD_FORMAT(v07);

/* libdw's disassemblers, which only libasm calls. */
LEAVE_OUT(i386_disasm, never_called);
LEAVE_OUT(x86_64_disasm, never_called);

/* libdw's back ends for machines that armprof does not unwind. It falls back to a generic one. */
LEAVE_OUT(alpha_init, unavailable);
LEAVE_OUT(bpf_init, unavailable);
LEAVE_OUT(csky_init, unavailable);
LEAVE_OUT(ia64_init, unavailable);
LEAVE_OUT(m68k_init, unavailable);
LEAVE_OUT(ppc_init, unavailable);
LEAVE_OUT(ppc64_init, unavailable);
LEAVE_OUT(riscv_init, unavailable);
LEAVE_OUT(s390_init, unavailable);
LEAVE_OUT(sh_init, unavailable);
LEAVE_OUT(sparc_init, unavailable);
