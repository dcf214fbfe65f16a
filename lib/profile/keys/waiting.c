/* The keys that say what a thread was doing, what it waited for, and who ended the wait. */
#include "profile/sort_key.h"

static struct value text_value(const char *text)
{
	return (struct value){text ? VALUE_TEXT : VALUE_UNKNOWN, .text = text};
}

static struct key_part state_of(const struct key_context *context, const struct tally *tally)
{
	(void)context;
	return (struct key_part){.major = tally->state};
}

static struct value state_name(const struct key_context *context, const struct tally *tally)
{
	(void)context;
	return text_value(thread_state_name(tally->state));
}

const struct sort_key sort_key_state = {"state", .of_tally = state_of, .member = "state",
					.title = "State", .value = state_name};

static const struct wait *wait_in(const struct key_context *context, const struct tally *tally)
{
	return recording_wait(context->profile->recording, tally->wait);
}

/* A thread that is not blocked has no wait, which is not the same as an unknown one. */
static struct value unless_blocked(const struct tally *tally)
{
	static const char *const labels[STATE_COUNT] = {
		[STATE_RUNNING] = "[running]", [STATE_RUNNABLE] = "[runnable]"};

	return text_value(labels[tally->state]);
}

static struct key_part wait_of(const struct key_context *context, const struct tally *tally)
{
	const struct wait *wait = wait_in(context, tally);

	return (struct key_part){(uintptr_t)wait->what, key_pair(tally->state, wait->holder)};
}

static struct value wait_text(const struct key_context *context, const struct tally *tally)
{
	if (tally->state != STATE_BLOCKED)
		return unless_blocked(tally);
	return text_value(recording_wait_label(context->profile->recording, tally->wait));
}

const struct sort_key sort_key_wait = {"wait", .of_tally = wait_of, .member = "wait",
				       .title = "Wait", .value = wait_text};

static struct key_part waker_of(const struct key_context *context, const struct tally *tally)
{
	return (struct key_part){wait_in(context, tally)->waker, tally->state};
}

static struct value waker_text(const struct key_context *context, const struct tally *tally)
{
	if (tally->state != STATE_BLOCKED)
		return unless_blocked(tally);
	return text_value(recording_thread_label(context->profile->recording,
						 wait_in(context, tally)->waker));
}

const struct sort_key sort_key_waker = {"waker", .of_tally = waker_of, .member = "waker",
					.title = "Waker", .value = waker_text};
