/*
 * Tells a signal that was sent to the whole process group from one sent to this process alone.
 * The kernel does not, so an idle member of the group collects them. It is another program, `cat`,
 * so that `killall armprof` and `pidof armprof` pass it by. Where there is none, this program
 * stands in under another name.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Zeroed, there is none, and it sees nothing. */
struct witness {
	pid_t pid;
	int lifeline;	  /* it ends when this is closed, so it cannot outlive armprof */
	uint64_t pending; /* bit N-1: signal N was seen, and has not been asked about */
};

/* For main(), with argv[0]. If this process is that stand-in, it does not return. */
void witness_serve_if_asked(const char *name);

/* It collects the signals that this thread blocks. A failure leaves none. */
void witness_start(struct witness *witness);

/* For a signal that has just been read. Takes a few milliseconds, in which repeats are dropped. */
bool witness_saw(struct witness *witness, int number);

void witness_stop(struct witness *witness);
