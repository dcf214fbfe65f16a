/* A sample's frames in the kernel, with an unknown one wherever its chain is in doubt. */
#pragma once

#include "arch/arch.h"
#include "base/parse.h"
#include "machine/host.h"

struct kernel_view {
	struct host *host;
	const struct address_space *mapped;
	const struct arch *arch; /* or NULL */
};

/*
 * Appends their locations, innermost first. An outermost one that is unknown means just that the
 * chain is cut.
 */
void kernel_frames_locate(const struct kernel_view *kernel, const struct raw_sample *sample,
			  struct id_list *frames);
