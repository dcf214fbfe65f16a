/* What the unwinder asks of a live process's generated code: which code a frame is in, and its
 * bytes. */
#pragma once

#include "jit_sites.h"
#include "jit_watch.h"
#include "model/generated_code.h"
#include "model/recording.h"

struct jit_process {
	struct generated_code generated;
	struct recording *recording;
	uint32_t module; /* the one that its mappings have */
	struct jit_watch watch;
	struct jit_sites sites;
	struct map current;	 /* by address and `is_return`: the site of the code there now */
	ARRAY(uint32_t) layers;	 /* the module for each address's first code, its second, ... */
	struct map compilations; /* by the address of an entry: its module */
	struct buffer dumped;	 /* the code that was last read from the log */
	struct buffer window;	 /* and from the process */
	uint64_t window_start;

	uint64_t read_time;	     /* when the log was last read */
	uint64_t round_times[2];     /* the last round's, and the one before */
	uint64_t round_positions[2]; /* how much of a map had been written then */
	unsigned quiet_rounds;
	size_t next_to_check;
	uint64_t named, unnamed, ambiguous; /* of sites that have been let go */
	bool has_unchecked_names; /* from a map that came long after the last look at the code */
	bool has_large_function, has_dropped_sites; /* past their limits */
};

static inline uint64_t jit_site_key(uint64_t address, bool is_return)
{
	return address << 1 | is_return;
}

/* These two are its `generated`. */
uint32_t jit_frames_locate(struct generated_code *generated, uint64_t runtime_addr, bool is_return,
			   uint64_t time);
bool jit_frames_read(struct generated_code *generated, uint64_t runtime_addr, bool is_return,
		     struct code_and_extent *found);

/* Makes a copy of `site`, which was sampled between those times, the current one at its address. */
struct jit_site *jit_frames_add(struct jit_process *process, struct jit_site site, uint64_t first,
				uint64_t last);

/* The site's module, which is added again if it was forgotten. */
uint32_t jit_frames_module(struct jit_process *process, struct jit_site *site);

/* Looks whether the process now has other code there than when it last did. */
bool jit_frames_has_changed(const struct jit_process *process, struct jit_site *site);
