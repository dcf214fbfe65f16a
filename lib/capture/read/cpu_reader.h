/* The thread that one CPU's samples wake, and the pace at which it reads. */
#pragma once

#include "lib/capture/private.h"
#include "proved_read.h"

struct reader_setting {
	struct capture *capture;
	struct subjects subjects;
	struct mailbox mailbox;
	struct reader_threads threads;
};

struct cpu_reader;

/* A reader that cannot run on its CPU reads nothing. */
struct cpu_reader *cpu_reader_start(struct reader_setting *setting, struct cpu_context *context);

void cpu_reader_keep_awake(struct cpu_reader *reader);

struct letters *cpu_reader_letters(struct cpu_reader *reader);

void cpu_reader_destroy(struct cpu_reader *reader);
