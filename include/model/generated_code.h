/* Code that a process made as it ran, and the runtimes that are known to make it. */
#pragma once

#include "model/code.h"
#include "model/module.h"

struct code_and_extent {
	struct code code;    /* at run-time addresses */
	uint64_t start, end; /* of the function; equal if unknown */
};

/* What a recorder can learn of it while the process lives. */
struct generated_code {
	/*
	 * The module for a frame at that address and time, on CLOCK_MONOTONIC. It is another one
	 * once other code is there, so that a location has one meaning.
	 */
	uint32_t (*locate)(struct generated_code *generated, uint64_t runtime_addr, bool is_return,
			   uint64_t time);

	/* The bytes around the frame that was last located there, until the next call. */
	bool (*read)(struct generated_code *generated, uint64_t runtime_addr, bool is_return,
		     struct code_and_extent *found);
};

enum jit_runtime {
	RUNTIME_OTHER,
	RUNTIME_V8,
	RUNTIME_HOTSPOT,
	RUNTIME_LUAJIT,
	RUNTIME_DOTNET,
	RUNTIME_COUNT
};

/* The runtime that a file is, by its name. */
enum jit_runtime jit_runtime_of(const struct module *module);
