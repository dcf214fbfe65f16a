/*
 * The functions of the running kernel's BPF programs. They come and go, and kallsyms gives neither
 * their ends nor the code between them, so the kernel is asked. That takes root and Linux 4.20.
 */
#pragma once

#include "base/array.h"
#include "base/hash.h"

struct bpf_function {
	uint64_t start, size;
	uint64_t loaded, last_seen; /* on CLOCK_MONOTONIC */
	uint32_t program;
	char *name;	      /* as kallsyms has it */
	bool name_may_be_cut; /* kallsyms may then have more after the tag */
};

/* Zeroed is unread. */
struct bpf_programs {
	ARRAY(struct bpf_function) functions;
	uint64_t read_time;
};

/* "bpf_prog_" and the tag, which is a hash of the instructions. */
#define BPF_NAME_PREFIX "bpf_prog_"
#define BPF_TAGGED_LENGTH (sizeof(BPF_NAME_PREFIX) - 1 + 16)

/* The function that was there at `time`, or with 0 lately. Valid until the next call. */
struct bpf_function *bpf_programs_find(struct bpf_programs *programs, uint64_t runtime_addr,
				       uint64_t time);

void bpf_programs_free(struct bpf_programs *programs);
