/*
 * What differs between architectures, as pure functions over registers and code bytes. Every build
 * holds every descriptor. Registers have their DWARF numbers, and code addresses are ELF virtual
 * addresses without the Thumb bit unless a comment says otherwise.
 */
#pragma once

#include "base/array.h"
#include "model/arch_id.h"
#include "model/code.h"
#include "model/record.h"

#define REGISTER_COUNT 32
#define NO_REGISTER 0xff
#define NEAR_INSTRUCTIONS 16 /* for `is_near_frame_change` */
#define A64_VG 46	     /* the number of `vector_granules`, in DWARF and for the kernel */

struct registers {
	uint64_t pc;		  /* at run time */
	uint32_t known;		  /* a bit for each of `value` */
	uint32_t vector_granules; /* SVE's vector length in units of 64 bits; 0 if unknown */
	uint64_t value[REGISTER_COUNT];
};

/* Where one of the caller's values is, in terms of this frame. */
struct saved_value {
	enum {
		SAVED_UNCHANGED, /* still in its own register */
		SAVED_UNKNOWN,
		SAVED_AT_CFA,	     /* in memory at cfa + offset */
		SAVED_AT_REGISTER,   /* in memory at register `base` + offset */
		SAVED_IN_REGISTER,   /* the value is register `base` + offset */
		SAVED_BY_EXPRESSION, /* only from CFI: `offset` says which expression */
	} kind : 8;
	uint8_t base;
	int32_t offset;
};

/* How to step from a frame at one pc to its caller. The cfa is the caller's sp. */
struct frame_rule {
	struct saved_value cfa; /* SAVED_IN_REGISTER or SAVED_AT_REGISTER */
	int32_t cfa_addend; /* for SAVED_AT_REGISTER: the word there is this far below the cfa */
	struct saved_value return_address;
	struct saved_value registers[REGISTER_COUNT];
	bool is_signal_frame;	/* the caller was interrupted: its pc is no return address */
	bool has_kernel_record; /* `fp` points to this frame's own record, as the kernel reads it */
	bool cfa_is_bound; /* the frame's size is unknown: the caller's sp is at or above the cfa */
	bool saves_result; /* from CFI: register 0 too, as only the code that delivers exceptions
			      does */
};

/* What is known about the code around a pc. */
struct code_site {
	struct code code; /* the executable segment */
	uint64_t pc;
	bool is_return;			       /* the frame is in a call that returns to `pc` */
	enum code_mode mode;		       /* from symbols, or from the return address */
	bool mode_is_guess;		       /* though the function is known */
	uint64_t function_start, function_end; /* equal if unknown */
	struct code exidx, extab; /* .ARM.exidx and its segment; empty if absent or not wanted */
};

/* A function's first instruction, found from the calls to it. */
struct call_target {
	uint64_t elf_vaddr;
	uint64_t size; /* as far as its instructions show */
	enum code_mode mode;
};

struct call_targets {
	struct call_target *items;
	size_t count, capacity;
};

enum call_kind {
	NO_CALL,
	DIRECT_CALL,
	INDIRECT_CALL, /* to a register or through memory */
};

/* What the code that delivers an exception is doing. */
enum delivery {
	DELIVERY_NONE,
	DELIVERY_HOLDS_CONTEXT,	 /* the frame has the registers that the exception works on */
	DELIVERY_ENDS_CLEANUP,	 /* and so has dropped its return address */
	DELIVERY_ENTERS_HANDLER, /* whose registers are being put in place of the thread's */
};

struct arch {
	enum arch_id id;
	unsigned word_size;
	unsigned sp;	    /* the stack pointer's number */
	unsigned lr;	    /* the link register's, or NO_REGISTER */
	uint32_t preserved; /* a bit for each register that a call preserves, sp and lr aside */

	/* The kernel's walker follows register `fp`, and reads at these offsets from it. */
	unsigned fp;
	struct {
		int caller_fp, return_address;
	} kernel_record;

	/* The registers that a kernel of this architecture is asked for. */
	uint64_t perf_register_mask;

	/* Converts the registers of a process of this architecture; false without pc or sp. */
	bool (*read_registers)(const struct sampled_registers *sampled, enum arch_id kernel,
			       struct registers *registers);

	/* A saved run-time return address without its Thumb bit or signature. */
	uint64_t (*strip_return_address)(uint64_t value, enum code_mode *mode);

	/* Whether the instruction before site->pc is a call, and of which kind. */
	enum call_kind (*follows_call)(const struct code_site *site);

	/* The target of the direct call that ends at site->pc, or 0. */
	uint64_t (*direct_callee)(const struct code_site *site);

	/*
	 * How many bytes before site->pc a thread that is in the kernel really is: at a system call
	 * that never returns, or at an instruction that trapped. `is_sure` unless 0 may be right
	 * too.
	 */
	unsigned (*distance_from_trap)(const struct code_site *site, bool *is_sure);

	/* Whether a thread that is in the kernel may have come by execve() or exit(). */
	bool (*may_leave_program)(const struct registers *registers);

	/* Whether a whole kernel chain can end in this function. NULL where they all are whole. */
	bool (*is_kernel_entry)(const char *function);

	/* Sets `rule` only for DELIVERY_ENDS_CLEANUP. NULL where exceptions are not ARM's kind. */
	enum delivery (*delivery_at)(const struct code_site *site, struct frame_rule *rule);

	/* The start of the code that .ARM.exidx gives one rule for, or 0. May be NULL. */
	uint64_t (*start_of_table_entry)(const struct code_site *site);

	/* The rule for a signal trampoline at site->pc, recognized by its instructions. */
	bool (*signal_rule)(const struct code_site *site, struct frame_rule *rule);

	/* Whether the instructions show a thread's or a coroutine's first frame. May be NULL. */
	bool (*is_first_frame)(const struct code_site *site);

	/* The rule without DWARF: from exidx or the instructions. False in doubt. */
	bool (*code_rule)(const struct code_site *site, struct frame_rule *rule);

	/* The same from the prologue and in terms of sp. False for a frame whose size can vary. */
	bool (*sp_rule)(const struct code_site *site, struct frame_rule *rule);

	/*
	 * The same where finding the function would mean reading much code: the site's bounds are
	 * only those of a stretch that holds it. Sets the mode. False where the function must be
	 * found after all. May be NULL.
	 */
	bool (*rule_without_function)(struct code_site *site, struct frame_rule *rule);

	/* Whether the next few instructions show a prologue, an epilogue or a leaf. May be NULL. */
	bool (*is_near_frame_change)(const struct code_site *site);

	/* The rule at such a place, whatever the function's bounds. NULL likewise. */
	bool (*rule_at_frame_change)(const struct code_site *site, struct frame_rule *rule);

	/* Whether the prologue has pointed `fp` at a record in the kernel's layout. May be NULL. */
	bool (*has_set_fp)(const struct code_site *site);

	/* Amends a rule from CFI that does not describe prologues and epilogues. May be NULL. */
	void (*correct_cfi)(const struct code_site *site, struct frame_rule *rule);

	/*
	 * Appends the functions that overlap the range from `start` to `end`, at a cost that goes
	 * with its size. `known` is sorted, with each address once. May be NULL.
	 */
	void (*find_functions)(const struct code *code, const struct call_targets *known,
			       uint64_t start, uint64_t end, struct call_targets *found);

	/*
	 * If a PLT stub starts at `elf_vaddr`: its size, and the GOT slot that it jumps through.
	 * In position-independent i386 code that is a 32-bit offset from DT_PLTGOT.
	 */
	bool (*read_plt_stub)(const struct code *code, uint64_t elf_vaddr, unsigned *size,
			      uint64_t *got_slot);
};

extern const struct arch arch_arm, arch_aarch64, arch_x86_64, arch_x86;

/* NULL for ARCH_UNKNOWN. */
const struct arch *arch_get(enum arch_id id);

/* The architecture of a process with words of `word_size` on this kernel, or NULL. */
const struct arch *arch_of_process(enum arch_id kernel, unsigned word_size);

/* One register by the kernel's number, cut to the process's word; false if it was not sampled. */
bool sampled_register(const struct sampled_registers *sampled, unsigned number, uint64_t *value);

/* Adds those of the first `count` that were sampled, under the kernel's numbers. */
void sampled_registers_copy(const struct sampled_registers *sampled, unsigned count,
			    struct registers *registers);
