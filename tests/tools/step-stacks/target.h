/* A single-threaded program under ptrace. Nothing here uses armprof's knowledge of instructions. */
#pragma once

#include <sys/types.h>

#include "base/array.h"
#include "model/arch_id.h"
#include "model/record.h"

#define MAX_RAW_REGISTERS 34

struct snapshot {
	uint64_t pc, sp, lr;
	bool is_thumb;
	uint64_t raw[MAX_RAW_REGISTERS]; /* in ptrace's order */
};

struct breakpoint {
	uint64_t address;
	bool is_thumb;
	uint8_t original[4];
};

struct target {
	pid_t pid;
	int memory;
	enum arch_id arch;
	unsigned word_size;
	struct snapshot now;
	uint64_t first_sp;
	bool has_ended;
	int exit_status;
	int signal; /* to be delivered when it next runs */
	ARRAY(struct breakpoint) breakpoints;
};

/* Stops at the first instruction. These functions end the tool if ptrace fails. */
void target_start(struct target *target, char **argv);
void target_step(struct target *target);

/* Runs until it ends or is at a breakpoint. The code is patched only meanwhile. */
void target_run(struct target *target);

void target_free(struct target *target);

/* How many bytes there were. */
size_t target_read(const struct target *target, uint64_t address, void *bytes, size_t size);

/* As a kernel samples them. `values` needs room for MAX_RAW_REGISTERS. */
struct sampled_registers target_registers(const struct target *target, uint64_t *values);

/* Where a function that has just been entered returns to, with the Thumb bit, and with what sp. */
uint64_t target_return_address(const struct target *target, uint64_t *sp);

/* Whether the step from `before` to now was a call. */
bool target_has_called(const struct target *target, const struct snapshot *before);

/* The address after the instruction at `at`, if that is a conditional branch; else 0. */
uint64_t target_after_branch(const struct target *target, const struct snapshot *at);
