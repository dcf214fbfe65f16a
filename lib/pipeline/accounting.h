/* Checks a finished measurement against what really happened, and warns of the difference. */
#pragma once

#include "capture/capture.h"
#include "stages.h"

struct account {
	struct recording *recording; /* with its final totals */
	const struct stages *stages;
	const struct capture_info *info;
	struct capture_outcome outcome;
	bool wants_data_addresses;
	bool was_cut_short; /* the counts cover more time than the samples */
};

void account_for_run(const struct account *account);

void account_for_gaps(const struct gaps *gaps, struct warnings *warnings);
