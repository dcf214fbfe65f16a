#include "bpf_programs.h"

#include <linux/bpf.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"

#define MOST_FUNCTIONS 256 /* in one program: the kernel's limit */

/* Samples of a program still arrive after it has gone. */
#define REMEMBERED (10 * NS_PER_S)
#define LATELY (100 * NS_PER_MS)

static long call_bpf(enum bpf_cmd command, union bpf_attr *attr)
{
	return syscall(SYS_bpf, command, attr, sizeof(*attr));
}

/* The kernel refuses a request that has anything in the bytes that it does not use. */
static union bpf_attr *cleared(union bpf_attr *attr)
{
	return memset(attr, 0, sizeof(*attr));
}

static bool read_info(uint32_t id, struct bpf_prog_info *info)
{
	union bpf_attr attr;

	cleared(&attr)->prog_id = id;

	AUTO_CLOSE int fd = (int)call_bpf(BPF_PROG_GET_FD_BY_ID, &attr);

	cleared(&attr)->info.bpf_fd = fd;
	attr.info.info_len = sizeof(*info);
	attr.info.info = (uintptr_t)info;
	return fd >= 0 && !call_bpf(BPF_OBJ_GET_INFO_BY_FD, &attr) && info->jited_ksyms &&
	       info->jited_func_lens;
}

static void add_program(struct bpf_programs *programs, uint32_t id)
{
	uint64_t starts[MOST_FUNCTIONS] = {0};
	uint32_t sizes[MOST_FUNCTIONS] = {0};
	uint8_t tags[MOST_FUNCTIONS][BPF_TAG_SIZE] = {{0}};
	struct bpf_prog_info info = {.nr_jited_ksyms = MOST_FUNCTIONS,
				     .jited_ksyms = (uintptr_t)starts,
				     .nr_jited_func_lens = MOST_FUNCTIONS,
				     .jited_func_lens = (uintptr_t)sizes,
				     .nr_prog_tags = MOST_FUNCTIONS,
				     .prog_tags = (uintptr_t)tags};
	uint64_t now = clock_ns(CLOCK_MONOTONIC), slept = clock_ns(CLOCK_BOOTTIME) - now;

	if (!read_info(id, &info))
		return;
	for (uint32_t i = 0; i < MIN(info.nr_jited_ksyms, MOST_FUNCTIONS); i++) {
		const char *name = i ? "" : info.name;

		array_push(
			&programs->functions,
			(struct bpf_function){
				.start = starts[i],
				.size = sizes[i],
				.loaded = info.load_time - MIN(slept, info.load_time),
				.last_seen = programs->read_time,
				.program = id,
				.name = must_asprintf(BPF_NAME_PREFIX "%s%s%.*s",
						      format_hex(tags[i], BPF_TAG_SIZE).text,
						      *name ? "_" : "", BPF_OBJ_NAME_LEN, name),
				.name_may_be_cut = info.nr_func_info || info.nr_jited_ksyms > 1});
	}
}

static void read_programs(struct bpf_programs *programs)
{
	struct map known = {0}, present = {0};
	union bpf_attr attr;
	size_t kept = 0;

	programs->read_time = clock_ns(CLOCK_MONOTONIC);
	array_for_each(function, &programs->functions)
		map_set(&known, function->program, true);
	for (cleared(&attr); !call_bpf(BPF_PROG_GET_NEXT_ID, &attr); attr.start_id = attr.next_id) {
		map_set(&present, attr.next_id, true);
		if (!map_get(&known, attr.next_id))
			add_program(programs, attr.next_id);
	}
	array_for_each(function, &programs->functions) {
		if (map_get(&present, function->program))
			function->last_seen = programs->read_time;
		if (programs->read_time - function->last_seen < REMEMBERED)
			programs->functions.items[kept++] = *function;
		else
			free(function->name);
	}
	programs->functions.count = kept;
	map_free(&known, NULL);
	map_free(&present, NULL);
}

struct bpf_function *bpf_programs_find(struct bpf_programs *programs, uint64_t runtime_addr,
				       uint64_t time)
{
	struct bpf_function *found = NULL;

	if (programs->read_time < (time ?: clock_ns(CLOCK_MONOTONIC) - LATELY))
		read_programs(programs);
	array_for_each(function, &programs->functions)
		if (runtime_addr - function->start < function->size &&
		    (!time || function->loaded <= time) &&
		    (!found || function->loaded > found->loaded))
			found = function;
	return found;
}

void bpf_programs_free(struct bpf_programs *programs)
{
	array_for_each(function, &programs->functions)
		free(function->name);
	array_free(&programs->functions);
}
