#include "capture/live_thread.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/procfs.h"

#define CALL_WORDS 8 /* after the number: the arguments, sp and pc */

/* The size that was read, or a negated errno. The bytes end in a NUL. */
static ssize_t read_task_file(uint32_t pid, uint32_t tid, const char *name, char *text, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%" PRIu32 "/task/%" PRIu32 "/%s", pid, tid, name);

	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t got = fd < 0 ? -1 : read(fd, text, size - 1);

	text[MAX(got, 0)] = '\0';
	return got < 0 ? -errno : got;
}

/* A 64-bit program can have low addresses too, so its file decides. */
static unsigned word_size_of(const struct record *record, enum arch_id kernel)
{
	char header[EI_NIDENT] = "";

	if (kernel == ARCH_ARM || kernel == ARCH_X86)
		return 4;
	if ((record->look.sp | record->look.pc) <= UINT32_MAX)
		read_task_file(record->pid, record->tid, "exe", header, sizeof(header));
	return header[EI_CLASS] == ELFCLASS32 ? 4 : 8;
}

/* "NUMBER ARGUMENT... SP PC", or "-1 SP PC". */
static bool parse_call(char *text, struct raw_look *look, struct system_call *call)
{
	uint64_t words[CALL_WORDS];
	size_t count = 0;

	call->number = strtol(text, &text, 10);
	while (count < CALL_WORDS && *text == ' ')
		words[count++] = strtoull(text, &text, 16);
	if (count < 2)
		return false;
	memcpy(call->arguments, words, (count - 2) * sizeof(*words));
	look->sp = words[count - 2];
	look->pc = words[count - 1];
	return look->sp;
}

static enum sighting sight(struct record *record, struct system_call *call)
{
	char text[256];
	ssize_t got = read_task_file(record->pid, record->tid, "syscall", text, sizeof(text));

	/* Small kernels lack the file. */
	if (got == -ENOENT && read_task_file(record->pid, record->tid, "comm", text, 2) > 0)
		return SIGHTING_REFUSED;
	if (got < 0)
		return got == -ENOENT || got == -ESRCH ? SIGHTED_GONE : SIGHTING_REFUSED;
	if (strcmp(text, "running\n") == 0)
		return SIGHTED_AWAKE;
	/* One that has ended has no registers. */
	return parse_call(text, &record->look, call) ? SIGHTED_BLOCKED : SIGHTED_GONE;
}

void live_thread_look(struct record *record, enum arch_id kernel, size_t stack_size,
		      const struct stack_wish *wish, struct buffer *room, struct system_call *call)
{
	struct raw_look *look = &record->look;

	record->type = RECORD_LOOK;
	*look = (struct raw_look){.began = clock_ns(CLOCK_MONOTONIC)};
	*call = (struct system_call){.number = NO_SYSTEM_CALL};
	look->sighting = sight(record, call);
	if (look->sighting != SIGHTED_BLOCKED)
		return;
	look->word_size = word_size_of(record, kernel);

	const struct arch *arch = arch_of_process(kernel, look->word_size);

	call->arch = arch ? arch->id : ARCH_UNKNOWN;
	stack_size = stack_wish_size(wish, look->sp, stack_size);
	room->size = 0;

	uint8_t *bytes = buffer_grow(room, stack_size + 1);

	/* By the tid, since a process whose first thread has ended has no memory under its pid. */
	look->stack = (struct stack_copy){
		bytes, read_process_memory(record->tid, look->sp, bytes, stack_size), stack_size};
}

void live_thread_end_look(struct record *record)
{
	record->time = clock_ns(CLOCK_MONOTONIC);
}

struct raw_sample look_as_sample(const struct raw_look *look, enum arch_id kernel,
				 uint64_t registers[static 2])
{
	/* As asm/perf_regs.h numbers them. */
	bool is_x86 = kernel == ARCH_X86_64 || kernel == ARCH_X86;
	unsigned sp = is_x86 ? 7 : look->word_size == 4 ? 13 : 31;
	unsigned pc = is_x86 ? 8 : kernel == ARCH_ARM ? 15 : 32;

	registers[0] = look->sp;
	registers[1] = look->pc;
	return (struct raw_sample){
		.ip = look->pc,
		.registers = {look->word_size, UINT64_C(1) << sp | UINT64_C(1) << pc, registers},
		.stack = look->stack,
		.runtime_notes = look->runtime_notes};
}

char *live_thread_channel(uint32_t pid, uint32_t tid)
{
	char name[128];

	if (read_task_file(pid, tid, "wchan", name, sizeof(name)) <= 0 || strcmp(name, "0") == 0)
		return NULL;
	return must_strdup(name);
}
