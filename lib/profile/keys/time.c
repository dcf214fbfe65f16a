/* The key that says when a sample was taken, to the profile's time quantum. */
#include "base/clock.h"
#include "profile/sort_key.h"

static struct key_part slice_of(const struct key_context *context, const struct tally *tally)
{
	(void)context;
	return (struct key_part){.major = tally->slice};
}

static struct value start_of(const struct key_context *context, const struct tally *tally)
{
	(void)context;
	return (struct value){VALUE_NUMBER, .number = tally->slice};
}

/* As --time takes it. */
static struct short_text format_start(uint64_t ns)
{
	struct short_text start;

	snprintf(start.text, sizeof(start.text), "+%.*fs", ns % NS_PER_MS ? 6 : 3,
		 (double)ns / NS_PER_S);
	return start;
}

const struct sort_key sort_key_time = {"time",
				       .of_tally = slice_of,
				       .member = "time_ns",
				       .title = "Time",
				       .value = start_of,
				       .format_number = format_start,
				       .leads_order = true};
