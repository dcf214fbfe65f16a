/* What the kernel reports, decoded: the same from a ring, a perf.data and a stored stack copy. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_CPU UINT32_MAX

struct build_id {
	uint8_t size; /* 0 if there is none */
	uint8_t bytes[32];
};

/* User registers as the kernel numbers them for its own architecture (asm/perf_regs.h). */
struct sampled_registers {
	unsigned word_size;	/* the process's: 4 or 8; 0 if there is no user state */
	uint64_t mask;		/* which registers are here */
	const uint64_t *values; /* one for each bit of `mask`, lowest first */
};

/* The target's stack from its stack pointer up, in the target's byte order. */
struct stack_copy {
	const uint8_t *bytes;
	size_t size;
	size_t requested; /* above `size` where the copy stopped at an absent page */
};

/* A part of the thread's own stack, for a sample on another. */
struct far_stack {
	uint64_t start;
	const uint8_t *bytes;
	size_t size;
};

/* Run-time addresses, innermost first, without the kernel's context markers. */
struct chain {
	const uint64_t *addresses;
	size_t count;
};

/* Who made a sample's user chain, and what its entries after the first are. */
enum chain_source {
	CHAIN_OF_KERNEL,  /* a blind walk of frame pointers */
	CHAIN_OF_RETURNS, /* an unwinder: return addresses */
	CHAIN_OF_CALLS,	  /* an unwinder: addresses inside the calls */
};

/* A tracepoint's fields, in the kernel's byte order. */
struct payload {
	const uint8_t *bytes;
	size_t size;
};

struct raw_sample {
	uint64_t ip, period;
	uint64_t time;	       /* on CLOCK_MONOTONIC, and only while recording */
	uint64_t data_address; /* 0 if there is none */
	bool in_kernel;
	bool stack_dropped;	   /* the recorder was behind, and gave up the copy */
	uint8_t chain_source;	   /* enum chain_source */
	bool has_chain_end;	   /* that unwinder said why it stopped */
	uint8_t chain_end;	   /* enum stack_end */
	struct chain kernel_chain; /* starts at ip */
	struct chain user_chain;   /* starts at the user pc, which is past a precise ip */
	struct sampled_registers registers;
	struct stack_copy stack;
	struct payload payload;

	/* From a later read that was proved, and only while the sample is unwound. */
	struct far_stack far_stack;
	struct payload runtime_notes; /* see runtime_reader.h */
};

/* What the kernel puts after the path of a file that is gone. */
#define DELETED_SUFFIX " (deleted)"

struct raw_mapping {
	uint64_t start, size, file_offset; /* run-time address; bytes */
	const char *path;		   /* as the kernel gives it: "//anon", "[vdso]" */
	bool executable, in_kernel;
	uint32_t device_major, device_minor; /* these four are 0 where the kernel did not say */
	uint64_t inode, inode_generation;
	struct build_id build_id;
	uint32_t module; /* 0 until its file has been opened */
};

enum sighting {
	SIGHTED_BLOCKED,
	SIGHTED_AWAKE,
	SIGHTED_GONE,
	SIGHTING_REFUSED
};

/* What /proc showed of a thread between `began` and the record's time; see live_thread.h. */
struct raw_look {
	uint64_t began;
	enum sighting sighting;
	const char *what; /* it waits for; NULL if unknown */

	/* The rest is for a blocked thread. */
	unsigned word_size;
	uint64_t sp, pc;
	struct stack_copy stack;
	struct payload runtime_notes;
	uint32_t holder_tid; /* 0 if unknown */
};

enum watch_mark {
	MARK_BEGUN, /* the events are on */
	MARK_THREAD_IS_THERE,
	MARK_LOSS_BEGUN, /* of switch records */
	MARK_LOSS_ENDED,
	MARK_ENDED,
};

enum record_type {
	RECORD_SAMPLE,
	RECORD_MAPPING,
	RECORD_COMM,
	RECORD_FORK,
	RECORD_EXIT,
	RECORD_SWITCH,
	RECORD_LOST,
	RECORD_THROTTLE,
	RECORD_GAP, /* live only: reports of mappings and tasks may be missing here */

	/* Live only, for `wall-clock`. */
	RECORD_DEPARTURE, /* a `sample` of a thread that is about to leave its CPU */
	RECORD_WAKING,
	RECORD_LOOK,
	RECORD_WATCH,
};

/* One allocation, together with all that it points to: free() ends it. */
struct record {
	enum record_type type;
	uint64_t time; /* 0 for what existed before the recording began */
	uint32_t pid, tid, cpu;
	uint32_t event;	  /* index into the recording's events */
	size_t footprint; /* bytes allocated, for bounded queues */
	union {
		struct raw_sample sample;
		struct raw_mapping mapping;
		struct {
			const char *name;
			bool is_exec;
		} comm;
		struct {
			uint32_t parent_pid, parent_tid;
		} fork;
		struct {
			bool is_out, is_runnable;
		} switched;
		struct {
			uint32_t woken_tid;
			bool is_by_thread; /* the record's; else by an interrupt */
		} waking;
		struct raw_look look;
		enum watch_mark mark;
		struct {
			uint64_t lost;		/* records */
			bool is_lost_in_kernel; /* and not for a full ring */
		};
		struct {
			bool gap_is_certain;
			bool gap_is_new_cpu; /* and so no ring overflowed */
		};
	};
};

/* Copies a record whose pointers are borrowed into one allocation. */
struct record *record_clone(const struct record *record);
