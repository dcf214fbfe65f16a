/*
 * Whether a sample's signal put the reader on the CPU before the sampled thread could go on.
 *
 * When a wake-up preempts, the scheduler does not read its clock again for the switch, so the woken
 * thread is charged no wait at all. Any later switch charges at least a nanosecond.
 */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* It does nothing by default, and goes to the reader alone. */
#define WAKE_SIGNAL SIGURG

enum evidence {
	EVIDENCE_NONE,
	EVIDENCE_TIMING, /* the switch came as soon as they do, on a kernel that tells no more */
	EVIDENCE_PROOF
};

/* One reading thread's, and of its last sleep. */
struct wake_up {
	int schedstat; /* -1 if the kernel has none, or too coarse a clock for it */
	bool is_real_time;
	bool may_await_tick; /* samples' signals have yet to be seen to come by themselves */
	uint64_t waited_ns;  /* in all */

	uint64_t slept_time, woken_time; /* the latter is 0 unless a sample woke it on its CPU */
	bool has_waited;

	uint64_t shortest_gap;
	unsigned gaps;
	unsigned prompt_lead; /* of prompt switches without proof over the others, of late */
};

/* On the reading thread, once its priority is set. */
void wake_up_start(struct wake_up *wake_up, bool is_only_cpu);

/* Until WAKE_SIGNAL, which must be blocked, or for that long. */
void sleep_until_signal(uint64_t timeout_ns);

/* The same, keeping the evidence. False if the thread is not on `cpu`. */
bool wake_up_await(struct wake_up *wake_up, uint32_t cpu, uint64_t timeout_ns);

/* For a sample whose thread was next switched out at `left_time`. */
enum evidence wake_up_judge(struct wake_up *wake_up, uint32_t tid, uint64_t sample_time,
			    uint64_t left_time);

void wake_up_end(struct wake_up *wake_up);
