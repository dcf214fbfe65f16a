/* The BPF programs that a perf.data lists. Each is a module of its own, as in a live recording. */
#pragma once

#include "model/recording.h"

/* Zeroed, there are none. */
struct bpf_symbols {
	struct map function_by_module;
};

/* Gives a mapping, whose path is a function's name or empty, its module. */
void bpf_symbols_take(struct bpf_symbols *symbols, struct recording *recording, enum arch_id arch,
		      struct raw_mapping *mapping);

/* Names their locations, after the last sample. */
void bpf_symbols_apply(const struct bpf_symbols *symbols, struct recording *recording);

void bpf_symbols_free(struct bpf_symbols *symbols);
