#include "target.h"

#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cursor.h"

#define NONE 0xff
#define CPSR_THUMB 0x20

/* NT_PRSTATUS, which is told apart by its size. */
static const struct layout {
	unsigned word_size, count, pc, sp, lr;
} layouts[ARCH_COUNT] = {
	[ARCH_ARM] = {4, 18, 15, 13, 14},
	[ARCH_AARCH64] = {8, 34, 32, 31, 30},
	[ARCH_X86_64] = {8, 27, 16, 19, NONE},
	[ARCH_X86] = {4, 17, 12, 15, NONE},
};

static bool is_x86(const struct target *target)
{
	return layouts[target->arch].lr == NONE;
}

static void must_ptrace(int request, const struct target *target, uintptr_t address, uintptr_t data)
{
	if (ptrace(request, target->pid, (void *)address, (void *)data))
		err(2, "ptrace request %d", request);
}

static void take_snapshot(struct target *target)
{
	uint64_t bytes[MAX_RAW_REGISTERS];
	struct iovec vector = {bytes, sizeof(bytes)};
	struct snapshot *now = &target->now;

	must_ptrace(PTRACE_GETREGSET, target, NT_PRSTATUS, (uintptr_t)&vector);
	target->arch = ARCH_COUNT - 1;
	while (target->arch &&
	       layouts[target->arch].word_size * layouts[target->arch].count != vector.iov_len)
		target->arch--;
	if (!target->arch)
		errx(2, "unknown register set of %zu bytes", vector.iov_len);

	const struct layout *layout = &layouts[target->arch];
	struct cursor cursor = cursor_over(bytes, vector.iov_len, HOST_IS_BIG_ENDIAN);

	target->word_size = layout->word_size;
	for (unsigned i = 0; i < layout->count; i++)
		now->raw[i] = cursor_word(&cursor, layout->word_size);
	if (target->arch == ARCH_ARM) /* just after exec it has the entry point's Thumb bit */
		now->raw[layout->pc] &= ~UINT64_C(1);
	now->pc = now->raw[layout->pc];
	now->sp = now->raw[layout->sp];
	now->lr = is_x86(target) ? 0 : now->raw[layout->lr];
	now->is_thumb = target->arch == ARCH_ARM && (now->raw[16] & CPSR_THUMB);
}

static void wait_for_stop(struct target *target)
{
	int status;

	if (waitpid(target->pid, &status, 0) < 0)
		err(2, "waitpid");
	target->has_ended = !WIFSTOPPED(status);
	if (target->has_ended) {
		target->exit_status =
			WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
		return;
	}
	target->signal = WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status);
	take_snapshot(target);
}

void target_start(struct target *target, char **argv)
{
	*target = (struct target){.pid = fork()};
	if (target->pid < 0)
		err(2, "fork");
	if (!target->pid) {
		dup2(STDERR_FILENO, STDOUT_FILENO);
		if (!ptrace(PTRACE_TRACEME, 0, NULL, NULL))
			execvp(argv[0], argv);
		warn("%s", argv[0]);
		_exit(127);
	}
	wait_for_stop(target);
	if (target->has_ended)
		errx(2, "%s did not start", argv[0]);
	target->first_sp = target->now.sp;
	must_ptrace(PTRACE_SETOPTIONS, target, 0, PTRACE_O_EXITKILL);

	AUTO_FREE char *path = must_asprintf("/proc/%d/mem", target->pid);

	target->memory = open(path, O_RDWR | O_CLOEXEC);
	if (target->memory < 0)
		err(2, "%s", path);
}

void target_step(struct target *target)
{
	must_ptrace(PTRACE_SINGLESTEP, target, 0, target->signal);
	wait_for_stop(target);
}

static void patch(const struct target *target, const struct breakpoint *breakpoint, bool plant)
{
	const char *trap = is_x86(target)		  ? "\xcc"
			   : target->arch == ARCH_AARCH64 ? "\x00\x00\x20\xd4"
			   : breakpoint->is_thumb	  ? "\x01\xde"
							  : "\xf0\x01\xf0\xe7";
	size_t size = is_x86(target) ? 1 : breakpoint->is_thumb ? 2 : 4;
	const void *bytes = plant ? (const void *)trap : breakpoint->original;

	if (pwrite(target->memory, bytes, size, breakpoint->address) != (ssize_t)size)
		err(2, "cannot patch the code");
}

/* INT3 stops after itself. */
static void step_back(struct target *target)
{
	uint8_t bytes[sizeof(target->now.raw)];
	struct iovec vector = {bytes, sizeof(bytes)};

	target->now.pc--;
	must_ptrace(PTRACE_GETREGSET, target, NT_PRSTATUS, (uintptr_t)&vector);
	memcpy(bytes + layouts[target->arch].pc * target->word_size, &target->now.pc,
	       target->word_size);
	must_ptrace(PTRACE_SETREGSET, target, NT_PRSTATUS, (uintptr_t)&vector);
	take_snapshot(target);
}

void target_run(struct target *target)
{
	array_for_each(breakpoint, &target->breakpoints)
		target_read(target, breakpoint->address, breakpoint->original, 4);
	array_for_each(breakpoint, &target->breakpoints)
		patch(target, breakpoint, true);
	do {
		must_ptrace(PTRACE_CONT, target, 0, target->signal);
		wait_for_stop(target);
	} while (!target->has_ended && target->signal);
	if (target->has_ended)
		return;
	array_for_each(breakpoint, &target->breakpoints)
		patch(target, breakpoint, false);
	if (is_x86(target))
		step_back(target);
}

void target_free(struct target *target)
{
	if (!target->has_ended) {
		kill(target->pid, SIGKILL);
		waitpid(target->pid, NULL, 0);
	}
	close(target->memory);
	array_free(&target->breakpoints);
}

size_t target_read(const struct target *target, uint64_t address, void *bytes, size_t size)
{
	struct iovec to = {bytes, size}, from = {(void *)(uintptr_t)address, size};
	ssize_t got = process_vm_readv(target->pid, &to, 1, &from, 1, 0);

	return got < 0 ? 0 : got;
}

struct sampled_registers target_registers(const struct target *target, uint64_t *values)
{
	/* ax, bx, cx, dx, si, di, bp, sp, ip, then r8 to r15. On ARM the two orders are one. */
	static const uint8_t from_64[] = {10, 5, 11, 12, 13, 14, 4, 19, 16, 9, 8, 7, 6, 3, 2, 1, 0};
	static const uint8_t from_32[] = {6, 0, 1, 2, 3, 4, 5, 15, 12};
	static const uint64_t masks[ARCH_COUNT] = {[ARCH_ARM] = 0xffff,
						   [ARCH_AARCH64] = 0x1ffffffff,
						   [ARCH_X86_64] = 0xff01ff,
						   [ARCH_X86] = 0x1ff};
	const uint8_t *order = target->word_size == 8 ? from_64 : from_32;
	uint64_t mask = masks[target->arch];

	for (int i = 0; i < __builtin_popcountll(mask); i++)
		values[i] = target->now.raw[is_x86(target) ? order[i] : i];
	return (struct sampled_registers){target->word_size, mask, values};
}

/* Little-endian, as instructions are on every machine that can step. */
static uint64_t read_number(const struct target *target, uint64_t address, unsigned size)
{
	uint64_t value = 0;

	target_read(target, address, &value, size);
	return le64toh(value);
}

uint64_t target_return_address(const struct target *target, uint64_t *sp)
{
	*sp = target->now.sp + (is_x86(target) ? target->word_size : 0);
	return is_x86(target) ? read_number(target, target->now.sp, target->word_size)
			      : target->now.lr;
}

static unsigned arm_length(const struct target *target, const struct snapshot *at)
{
	return at->is_thumb && read_number(target, at->pc, 2) < 0xe800 ? 2 : 4;
}

/* A call leaves the next instruction's address on the stack or in lr, and goes elsewhere. */
bool target_has_called(const struct target *target, const struct snapshot *before)
{
	const struct snapshot *now = &target->now;
	uint64_t sp, next;

	if (is_x86(target)) {
		if (now->sp != before->sp - target->word_size)
			return false;
		next = target_return_address(target, &sp);
		return next - before->pc - 2 <= 6 && now->pc - before->pc > next - before->pc;
	}
	next = now->lr - before->is_thumb;
	return next - before->pc <= 4 && now->pc != next &&
	       next == before->pc + arm_length(target, before);
}

uint64_t target_after_branch(const struct target *target, const struct snapshot *at)
{
	uint32_t word = read_number(target, at->pc, 4);
	bool is_branch;

	if (is_x86(target))
		return (word & 0xf0) == 0x70	   ? at->pc + 2
		       : (word & 0xf0ff) == 0x800f ? at->pc + 6
						   : 0;
	if (target->arch == ARCH_AARCH64) /* B.cond; CBZ, CBNZ, TBZ and TBNZ */
		is_branch = word >> 24 == 0x54 || (word & 0x7c000000) == 0x34000000;
	else if (at->is_thumb)
		is_branch = (word & 0xf000) == 0xd000 || (word & 0xd000f800) == 0x8000f000;
	else
		is_branch = (word & 0x0f000000) == 0x0a000000 && word >> 28 < 0xe;
	return is_branch ? at->pc + arm_length(target, at) : 0;
}
