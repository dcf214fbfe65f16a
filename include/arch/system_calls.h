/* The system calls in which threads wait. */
#pragma once

#include "model/arch_id.h"

/* Which argument says what the call waits for. */
enum call_subject {
	SUBJECT_NONE,
	SUBJECT_FD,	 /* the first */
	SUBJECT_PATH,	 /* the first */
	SUBJECT_PATH_AT, /* the second */
	SUBJECT_POLLED,	 /* the first two: an array of struct pollfd, and its length */
	SUBJECT_FUTEX,
};

struct waiting_call {
	const char *name; /* one for all variants, as for those with 64-bit times */
	enum call_subject subject;
	short x86_64, x86, arm, aarch64; /* its numbers; -1 where there is none */
};

/* NULL for a call that is not listed. `arch` is the process's. */
const struct waiting_call *waiting_call_find(enum arch_id arch, long number);
