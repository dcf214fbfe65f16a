/* The keys that say by whom, on which CPU and at what data a sample was taken. */
#include "profile/sort_key.h"

static const struct thread *thread_of(const struct key_context *context, const struct tally *tally)
{
	return recording_thread(context->profile->recording, tally->thread);
}

static struct key_part comm_of(const struct key_context *context, const struct tally *tally)
{
	return (struct key_part){.major = (uintptr_t)thread_of(context, tally)->comm};
}

const struct sort_key sort_key_comm = {"comm", .fields = BIT(FIELD_COMM), .of_tally = comm_of};

static struct key_part pid_of(const struct key_context *context, const struct tally *tally)
{
	return (struct key_part){.major = thread_of(context, tally)->pid};
}

const struct sort_key sort_key_pid = {"pid", .fields = BIT(FIELD_PID) | BIT(FIELD_COMM),
				      .of_tally = pid_of};

static struct key_part tid_of(const struct key_context *context, const struct tally *tally)
{
	return (struct key_part){thread_of(context, tally)->pid, thread_of(context, tally)->tid};
}

const struct sort_key sort_key_tid = {
	"tid", .fields = BIT(FIELD_TID) | BIT(FIELD_PID) | BIT(FIELD_COMM), .of_tally = tid_of};

static struct key_part cpu_of(const struct key_context *context, const struct tally *tally)
{
	return (struct key_part){tally->cpu, (uintptr_t)tally_core_type(context->profile, tally)};
}

const struct sort_key sort_key_cpu = {"cpu", .fields = BIT(FIELD_CPU), .of_tally = cpu_of};

static struct key_part core_type_of(const struct key_context *context, const struct tally *tally)
{
	return (struct key_part){.major = (uintptr_t)tally_core_type(context->profile, tally)};
}

const struct sort_key sort_key_core_type = {"core-type", .fields = BIT(FIELD_CORE_TYPE),
					    .of_tally = core_type_of};

static struct key_part data_card_of(const struct key_context *context, const struct tally *tally)
{
	const struct location *data = recording_location(context->profile->recording, tally->data);

	return (struct key_part){tally->data ? data->module : UINT32_MAX,
				 key_card(context, tally->data)};
}

const struct sort_key sort_key_data_card = {
	"data-card",
	.fields = BIT(FIELD_DATA_CARD) | BIT(FIELD_DATA_SYMBOLS) | BIT(FIELD_DATA_MODULE),
	.of_tally = data_card_of};
