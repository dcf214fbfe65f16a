#include "jit_process.h"

#include "base/clock.h"

#define CHECKS_IN_ROUND 256

/* Samples of a process that has ended can still be on their way. */
#define ROUNDS_AFTER_END 12

/* Of many sites, each is looked at seldom. */
#define LONGEST_UNCHECKED NS_PER_S

#define MOST_CARRIED 16384
#define FORGOTTEN_LOCATION UINT32_MAX

static struct jit_process *new_process(struct recording *recording, uint32_t module)
{
	struct jit_process *process = NEW(struct jit_process);

	process->generated = (struct generated_code){jit_frames_locate, jit_frames_read};
	process->recording = recording;
	process->sites.log = &process->watch.log;
	process->module = module;
	array_push(&process->layers, module);
	return process;
}

struct jit_process *jit_process_create(struct recording *recording, uint32_t module,
				       int64_t started)
{
	struct jit_process *process = new_process(recording, module);
	struct jit_watch *watch = &process->watch;

	recording_module(recording, module)->generated = &process->generated;
	jit_watch_start(watch, recording_module(recording, module)->pid, started);
	jit_watch_poll(watch, false, jit_sites_visitor(&process->sites));
	process->round_times[0] = process->round_times[1] = clock_ns(CLOCK_MONOTONIC);
	/* What a process replaced before we attached to it is in none of our samples. */
	if (watch->born < started - 1)
		process->round_positions[0] = process->round_positions[1] =
			code_log_written(&watch->log);
	return process;
}

struct jit_process *jit_process_create_past(struct recording *recording, uint32_t module)
{
	struct jit_process *process = new_process(recording, module);

	jit_watch_start_past(&process->watch, recording_module(recording, module)->pid);
	jit_watch_poll(&process->watch, true, jit_sites_visitor(&process->sites));
	return process;
}

void jit_process_take_dump(struct jit_process *process, const struct raw_mapping *marker)
{
	if (!jit_watch_take_dump(&process->watch, marker))
		return;
	process->sites.log_has_times = true;
	process->read_time = 0;
	array_for_each(site, &process->sites.sorted) {
		(*site)->is_closed = true;
		(*site)->replaced_at = 1;
	}
}

static void count_site(struct jit_process *process, const struct jit_site *site)
{
	process->named += site->location && site->code;
	process->unnamed += site->location && !site->code;
	process->ambiguous += site->location && site->is_ambiguous;
}

static const struct code_entry *find_past(struct jit_process *process, uint64_t address,
					  uint32_t location)
{
	struct jit_site site = {.address = address, .last = UINT64_MAX};

	jit_sites_answer(&process->sites, &site);
	jit_sites_offer(&process->sites, &site, &process->watch.unfinished);
	site.location = location;
	count_site(process, &site);
	return site.code;
}

const struct code_entry *jit_process_find(struct jit_process *process, uint32_t location)
{
	const struct location *place = recording_location(process->recording, location);
	struct jit_site wanted = {.address = location_lookup_address(place),
				  .is_return = place->kind == LOCATION_RETURN,
				  .module = place->module};
	struct jit_site *site =
		map_get_pointer(&process->current, jit_site_key(wanted.address, wanted.is_return));

	if (!process->watch.is_live)
		return find_past(process, wanted.address, location);
	while (site && jit_frames_module(process, site) != wanted.module)
		site = site->previous;
	/* No unwinder has met it, so all that is known of its time is this round. */
	if (!site)
		site = jit_frames_add(process, wanted, process->round_times[1], UINT64_MAX);
	site->location = location;
	return site->code;
}

uint32_t jit_process_location(struct jit_process *process, struct jit_site *site)
{
	if (site->location == FORGOTTEN_LOCATION)
		site->location =
			recording_add_location(process->recording, jit_frames_module(process, site),
					       site->address + site->is_return,
					       site->is_return ? LOCATION_RETURN : LOCATION_PC);
	return site->location;
}

/* A map that is written at the end has only the code that is there then. */
static void check_unnamed(struct jit_process *process)
{
	const struct site_list *sorted = &process->sites.sorted;

	for (size_t i = 0; i < MIN(sorted->count, CHECKS_IN_ROUND); i++) {
		struct jit_site *site = sorted->items[process->next_to_check++ % sorted->count];

		if (site->location && !site->code && !site->is_closed)
			site->is_closed = jit_frames_has_changed(process, site);
	}
}

static void note_unchecked_names(struct jit_process *process)
{
	uint64_t now = clock_ns(CLOCK_MONOTONIC);

	array_for_each(site, &process->sites.news)
		process->has_unchecked_names |=
			!(*site)->is_ambiguous && now - (*site)->checked > LONGEST_UNCHECKED;
}

static bool is_settled(const struct jit_process *process, const struct jit_site *site)
{
	return process->sites.log_has_times
		       ? site->replaced_at || process->watch.log.latest > site->last
		       : site->is_closed;
}

void jit_process_catch_up(struct jit_process *process, bool last)
{
	struct jit_watch *watch = &process->watch;
	struct site_list *sorted = &process->sites.sorted;
	size_t kept = 0;

	jit_watch_poll(watch, last, jit_sites_visitor(&process->sites));
	if (!process->sites.log_has_times) {
		note_unchecked_names(process);
		check_unnamed(process);
	}
	array_for_each(site, sorted) {
		jit_sites_offer(&process->sites, *site, &watch->unfinished);
		if (last || ((*site)->is_closed && is_settled(process, *site)))
			count_site(process, *site);
		else
			sorted->items[kept++] = *site;
	}
	sorted->count = kept;
	process->round_times[1] = process->round_times[0];
	process->round_times[0] = clock_ns(CLOCK_MONOTONIC);
	process->round_positions[1] = process->round_positions[0];
	process->round_positions[0] = code_log_written(&watch->log);
	if (watch->is_over && ++process->quiet_rounds == ROUNDS_AFTER_END)
		jit_watch_close(watch);
}

static bool awaits_name(const struct jit_process *process, const struct jit_site *site)
{
	/* Without the unwinder, later samples come in the same module, and must not rename it. */
	if (!site->is_from_unwinder)
		return true;
	return site->location && !is_settled(process, site) &&
	       (process->sites.log_has_times || !site->code);
}

/* A site keeps the module that its samples had, so that a late name reaches them in any segment. */
static void carry_over(struct jit_process *process, struct jit_site site)
{
	site.code = NULL;
	site.previous = NULL;
	site.is_ambiguous = site.has_news = false;
	site.module = site.generation = site.location = 0;

	struct jit_site *carried = jit_sites_add(&process->sites, &site);

	carried->location = FORGOTTEN_LOCATION;
	if (!site.is_closed)
		map_set_pointer(&process->current, jit_site_key(site.address, site.is_return),
				carried);
}

void jit_process_forget(struct jit_process *process)
{
	struct jit_sites old = process->sites;

	process->sites = (struct jit_sites){.log = old.log, .log_has_times = old.log_has_times};
	map_free(&process->current, NULL);
	map_free(&process->compilations, NULL);
	array_for_each(site, &old.sorted) {
		bool awaits = awaits_name(process, *site),
		     has_room = process->sites.sorted.count < MOST_CARRIED;

		process->has_dropped_sites |= awaits && !has_room && !(*site)->code;
		if (awaits && has_room)
			carry_over(process, **site);
		else
			count_site(process, *site);
	}
	jit_sites_free(&old);
	/* Its addresses may have other code from here on, and must not meet the earlier ones. */
	process->layers.count = 0;
}

void jit_process_destroy(struct jit_process *process)
{
	jit_watch_free(&process->watch);
	jit_sites_free(&process->sites);
	map_free(&process->current, NULL);
	map_free(&process->compilations, NULL);
	array_free(&process->layers);
	buffer_free(&process->dumped);
	buffer_free(&process->window);
	free(process);
}
