#include "support/made_profile.h"

#include <string.h>

#include "base/clock.h"
#include "profile/quality.h"

static void must_succeed(const struct error *error)
{
	if (error)
		abort();
}

struct made_profile *made_profile_with(struct profile_options options)
{
	struct made_profile *made = NEW(struct made_profile);

	made->options = options;
	made->profile = profile_create(&made->options);
	made->next_address = 0x1000;
	made->sample = (struct sample){.period = MADE_PERIOD, .time = NS_PER_S};
	recording_add_run(made->profile->recording, &(struct run){.path = "made.data",
								  .command = "app",
								  .arch = ARCH_ARM,
								  .call_graph = CALL_GRAPH_AUTO,
								  .start_time = NS_PER_S,
								  .duration_ns = NS_PER_S});
	made_event(made, "cycles");
	made_thread(made, 100, 100, "app");
	made_module(made, "/none/app", 1);
	return made;
}

struct made_profile *made_profile_create(void)
{
	return made_profile_with((struct profile_options){.keep_samples = true});
}

void made_module(struct made_profile *made, const char *path, uint8_t build)
{
	struct module module = {.kind = MODULE_FILE,
				.arch = ARCH_ARM,
				.path = path,
				.identity.build_id = {20, {build}}};

	made->module = recording_add_module(made->profile->recording, &module);
}

void made_thread(struct made_profile *made, uint32_t pid, uint32_t tid, const char *comm)
{
	made->sample.thread = recording_add_thread(made->profile->recording, pid, tid, comm);
}

void made_event(struct made_profile *made, const char *name)
{
	recording_add_events(made->profile->recording,
			     &(struct event){.name = name, .period = MADE_PERIOD}, 1,
			     &made->sample.event);
}

uint32_t made_call(struct made_profile *made, uint32_t caller, const char *name,
		   enum location_kind kind)
{
	struct recording *recording = made->profile->recording;
	uint64_t key = hash_bytes(name, strlen(name), made->module);
	struct function function = {.module = made->module,
				    .address = map_get(&made->addresses, key),
				    .size = MADE_FUNCTION_SIZE,
				    .name = *name == '?' ? NULL : name};

	if (!function.address) {
		function.address = made->next_address;
		made->next_address += MADE_FUNCTION_SIZE;
		map_set(&made->addresses, key, function.address);
	}
	uint32_t id = recording_add_function(recording, &function);
	uint32_t location = recording_add_location(
		recording, made->module, function.address + (kind == LOCATION_PC ? 4 : 8), kind);

	recording_location(recording, location)->function = id;
	return recording_add_stack(recording, caller, location);
}

void made_samples_at(struct made_profile *made, uint32_t stack, unsigned count)
{
	struct sample_sink sink = profile_sink(made->profile);

	made->sample.stack = stack;
	for (; count; count--, made->sample.time += NS_PER_MS)
		must_succeed(sink.take(sink.context, &made->sample));
}

void made_samples(struct made_profile *made, const char *stack, unsigned count)
{
	uint32_t id = *stack == '>' ? STACK_NO_RULE : STACK_COMPLETE;

	while (*(stack += *stack == '>')) {
		size_t length = strcspn(stack, ">");
		AUTO_FREE char *name = must_strndup(stack, length);

		stack += length;
		id = made_call(made, id, name, *stack ? LOCATION_RETURN : LOCATION_PC);
	}
	made_samples_at(made, id, count);
}

struct profile *made_finish(struct made_profile *made)
{
	AUTO(profile) *whole = made->profile;

	must_succeed(
		profile_query(whole, &(struct query){.filter = &made->filter}, &made->profile));
	quality_add_warnings(made->profile);
	return made->profile;
}

void made_profile_destroy(struct made_profile *made)
{
	profile_destroy(made->profile);
	filter_free(&made->filter);
	map_free(&made->addresses, NULL);
	free(made);
}
