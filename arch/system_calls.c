#include "arch/system_calls.h"

#include "base/memory.h"

static const struct waiting_call calls[] = {
	{"read", SUBJECT_FD, 0, 3, 3, 63},
	{"write", SUBJECT_FD, 1, 4, 4, 64},
	{"readv", SUBJECT_FD, 19, 145, 145, 65},
	{"writev", SUBJECT_FD, 20, 146, 146, 66},
	{"pread64", SUBJECT_FD, 17, 180, 180, 67},
	{"pwrite64", SUBJECT_FD, 18, 181, 181, 68},
	{"preadv", SUBJECT_FD, 295, 333, 361, 69},
	{"pwritev", SUBJECT_FD, 296, 334, 362, 70},
	{"preadv2", SUBJECT_FD, 327, 378, 392, 286},
	{"pwritev2", SUBJECT_FD, 328, 379, 393, 287},
	{"ioctl", SUBJECT_FD, 16, 54, 54, 29},
	{"fsync", SUBJECT_FD, 74, 118, 118, 82},
	{"fdatasync", SUBJECT_FD, 75, 148, 148, 83},
	{"syncfs", SUBJECT_FD, 306, 344, 373, 267},
	{"sync_file_range", SUBJECT_FD, 277, 314, 341, 84},
	{"fallocate", SUBJECT_FD, 285, 324, 352, 47},
	{"ftruncate", SUBJECT_FD, 77, 93, 93, 46},
	{"ftruncate", SUBJECT_FD, -1, 194, 194, -1},
	{"flock", SUBJECT_FD, 73, 143, 143, 32},
	{"fcntl", SUBJECT_FD, 72, 55, 55, 25},
	{"fcntl", SUBJECT_FD, -1, 221, 221, -1},
	{"getdents64", SUBJECT_FD, 217, 220, 217, 61},
	{"sendfile", SUBJECT_FD, 40, 187, 187, 71},
	{"sendfile", SUBJECT_FD, -1, 239, 239, -1},
	{"splice", SUBJECT_FD, 275, 313, 340, 76},
	{"copy_file_range", SUBJECT_FD, 326, 377, 391, 285},
	{"accept", SUBJECT_FD, 43, -1, 285, 202},
	{"accept4", SUBJECT_FD, 288, 364, 366, 242},
	{"connect", SUBJECT_FD, 42, 362, 283, 203},
	{"recv", SUBJECT_FD, -1, -1, 291, -1},
	{"recvfrom", SUBJECT_FD, 45, 371, 292, 207},
	{"recvmsg", SUBJECT_FD, 47, 372, 297, 212},
	{"recvmmsg", SUBJECT_FD, 299, 337, 365, 243},
	{"recvmmsg", SUBJECT_FD, -1, 417, 417, -1},
	{"send", SUBJECT_FD, -1, -1, 289, -1},
	{"sendto", SUBJECT_FD, 44, 369, 290, 206},
	{"sendmsg", SUBJECT_FD, 46, 370, 296, 211},
	{"sendmmsg", SUBJECT_FD, 307, 345, 374, 269},
	{"open", SUBJECT_PATH, 2, 5, 5, -1},
	{"stat", SUBJECT_PATH, 4, 106, 106, -1},
	{"stat", SUBJECT_PATH, -1, 195, 195, -1},
	{"execve", SUBJECT_PATH, 59, 11, 11, 221},
	{"unlink", SUBJECT_PATH, 87, 10, 10, -1},
	{"rename", SUBJECT_PATH, 82, 38, 38, -1},
	{"mkdir", SUBJECT_PATH, 83, 39, 39, -1},
	{"openat", SUBJECT_PATH_AT, 257, 295, 322, 56},
	{"statx", SUBJECT_PATH_AT, 332, 383, 397, 291},
	{"newfstatat", SUBJECT_PATH_AT, 262, 300, 327, 79},
	{"unlinkat", SUBJECT_PATH_AT, 263, 301, 328, 35},
	{"renameat", SUBJECT_PATH_AT, 264, 302, 329, 38},
	{"renameat2", SUBJECT_PATH_AT, 316, 353, 382, 276},
	{"mkdirat", SUBJECT_PATH_AT, 258, 296, 323, 34},
	{"poll", SUBJECT_POLLED, 7, 168, 168, -1},
	{"ppoll", SUBJECT_POLLED, 271, 309, 336, 73},
	{"ppoll", SUBJECT_POLLED, -1, 414, 414, -1},
	{"futex", SUBJECT_FUTEX, 202, 240, 240, 98},
	{"futex", SUBJECT_FUTEX, -1, 422, 422, -1},
	{"futex_waitv", SUBJECT_NONE, 449, 449, 449, 449},
	{"nanosleep", SUBJECT_NONE, 35, 162, 162, 101},
	{"clock_nanosleep", SUBJECT_NONE, 230, 267, 265, 115},
	{"clock_nanosleep", SUBJECT_NONE, -1, 407, 407, -1},
	{"select", SUBJECT_NONE, 23, 142, 142, -1},
	{"pselect6", SUBJECT_NONE, 270, 308, 335, 72},
	{"pselect6", SUBJECT_NONE, -1, 413, 413, -1},
	{"epoll_wait", SUBJECT_NONE, 232, 256, 252, -1},
	{"epoll_pwait", SUBJECT_NONE, 281, 319, 346, 22},
	{"epoll_pwait2", SUBJECT_NONE, 441, 441, 441, 441},
	{"io_getevents", SUBJECT_NONE, 208, 247, 245, 4},
	{"io_uring_enter", SUBJECT_NONE, 426, 426, 426, 426},
	{"wait4", SUBJECT_NONE, 61, 114, 114, 260},
	{"waitid", SUBJECT_NONE, 247, 284, 280, 95},
	{"vfork", SUBJECT_NONE, 58, 190, 190, -1},
	{"clone", SUBJECT_NONE, 56, 120, 120, 220},
	{"clone3", SUBJECT_NONE, 435, 435, 435, 435},
	{"pause", SUBJECT_NONE, 34, 29, 29, -1},
	{"rt_sigsuspend", SUBJECT_NONE, 130, 179, 179, 133},
	{"rt_sigtimedwait", SUBJECT_NONE, 128, 177, 177, 137},
	{"rt_sigtimedwait", SUBJECT_NONE, -1, 421, 421, -1},
	{"semop", SUBJECT_NONE, 65, -1, 298, 193},
	{"semtimedop", SUBJECT_NONE, 220, -1, 312, 192},
	{"semtimedop", SUBJECT_NONE, -1, 420, 420, -1},
	{"msgrcv", SUBJECT_NONE, 70, 401, 302, 188},
	{"msgsnd", SUBJECT_NONE, 69, 400, 301, 189},
	{"mq_timedreceive", SUBJECT_NONE, 243, 280, 277, 183},
	{"mq_timedreceive", SUBJECT_NONE, -1, 419, 419, -1},
	{"mq_timedsend", SUBJECT_NONE, 242, 279, 276, 182},
	{"mq_timedsend", SUBJECT_NONE, -1, 418, 418, -1},
	{"socketcall", SUBJECT_NONE, -1, 102, -1, -1},
	{"close", SUBJECT_NONE, 3, 6, 6, 57},
	{"sync", SUBJECT_NONE, 162, 36, 36, 81},
	{"msync", SUBJECT_NONE, 26, 144, 144, 227},
	{"mmap", SUBJECT_NONE, 9, 192, 192, 222},
	{"munmap", SUBJECT_NONE, 11, 91, 91, 215},
	{"mprotect", SUBJECT_NONE, 10, 125, 125, 226},
	{"madvise", SUBJECT_NONE, 28, 219, 220, 233},
	{"brk", SUBJECT_NONE, 12, 45, 45, 214},
	{"getrandom", SUBJECT_NONE, 318, 355, 384, 278},
	{"sched_setaffinity", SUBJECT_NONE, 203, 241, 241, 122},
	{"membarrier", SUBJECT_NONE, 324, 375, 389, 283},
	{"exit_group", SUBJECT_NONE, 231, 252, 248, 94},
	/* Before Linux 5.15, 32-bit ARM gives this number, 0, for any call that is not traced. */
	{"restart_syscall", SUBJECT_NONE, 219, 0, -1, 128},
};

static long number_on(enum arch_id arch, const struct waiting_call *call)
{
	switch (arch) {
	case ARCH_X86_64:
		return call->x86_64;
	case ARCH_X86:
		return call->x86;
	case ARCH_ARM:
		return call->arm;
	case ARCH_AARCH64:
		return call->aarch64;
	default:
		return -1;
	}
}

const struct waiting_call *waiting_call_find(enum arch_id arch, long number)
{
	for (size_t i = 0; i < COUNT_OF(calls) && number >= 0; i++)
		if (number_on(arch, &calls[i]) == number)
			return &calls[i];
	return NULL;
}
