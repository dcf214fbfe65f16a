/* Requests to write out the recent past, from --control and SIGUSR2. */
#include "lib/capture/private.h"

void capture_accept_dumps(struct capture *capture)
{
	capture->supervision.dumps.are_accepted = true;
}

bool capture_begin_dump(struct capture *capture)
{
	struct dump_requests *dumps = &capture->supervision.dumps;

	if (!dumps->is_asked || dumps->is_served)
		return false;
	dumps->is_asked = false;
	dumps->is_served = true;
	dumps->answers_control = dumps->control_waits;
	return true;
}

void capture_end_dump(struct capture *capture, bool is_written)
{
	struct supervision *state = &capture->supervision;

	state->dumps.is_served = false;
	/* The last file holds what any dump would have. */
	if (!state->dumps.control_waits ||
	    !(state->dumps.answers_control || state->phase == PHASE_ENDED))
		return;
	state->dumps.control_waits = state->dumps.answers_control = false;
	if (is_written)
		control_acknowledge(&state->control, CONTROL_DUMP);
	else
		control_refuse(&state->control);
}
