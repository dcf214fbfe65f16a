/* Short fixed sequences from the linker, the C library and the kernel. */
#pragma once

#include "frame_state.h"

enum {
	ARM_SYS_EXIT = 1,
	ARM_SYS_EXECVE = 11,
	ARM_SYS_SIGRETURN = 119,
	ARM_SYS_RT_SIGRETURN = 173,
	ARM_SYS_EXIT_GROUP = 248,
	ARM_SYS_EXECVEAT = 387,

	A64_SYS_EXIT = 93,
	A64_SYS_EXIT_GROUP = 94,
	A64_SYS_RT_SIGRETURN = 139,
	A64_SYS_EXECVE = 221,
	A64_SYS_EXECVEAT = 281,
};

/* Whether a call ends at `address`. */
enum call_kind call_ends_at(const struct code *code, enum isa isa, uint64_t address);

/* The target of the direct call that ends there, or 0. */
uint64_t direct_callee_before(const struct code *code, enum isa isa, uint64_t address);

/* The size of the svc that ends at the pc, if that is a stub's which never returns; else 0. */
unsigned final_svc_before(const struct code *code, enum isa isa, uint64_t pc);

/* The number of the system call that a two-instruction stub around the pc makes; else -1. */
int stub_system_call(const struct code *code, enum isa isa, uint64_t pc);

/* Whether the pc is in the code that starts a thread or a coroutine, and has no caller. */
bool is_start_stub(const struct code_site *site, enum isa isa);

/* The rule for a signal frame that holds the registers in order, at `offset` from sp. */
void rule_from_signal_context(struct frame_rule *rule, enum isa isa, int32_t offset);

/* As `read_plt_stub` of struct arch, for a stub that starts in A32 or A64. */
bool read_stub(const struct code *code, enum isa isa, uint64_t elf_vaddr, unsigned *size,
	       uint64_t *got_slot);
