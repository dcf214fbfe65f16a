#include "jit_process.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/procfs.h"

/* Code can be replaced without a word in the log, or with one that comes late. */
#define CHECK_INTERVAL (250 * NS_PER_MS)
#define CHECKS_IN_ROUND 256

#define WINDOW_BEFORE (8U << 10)
#define WINDOW_AFTER (24U << 10)

/* Samples of a process that has ended can still be on their way. */
#define ROUNDS_AFTER_END 12

#define MOST_CARRIED 16384
#define FORGOTTEN_LOCATION UINT32_MAX

static uint64_t key_of(uint64_t address, bool is_return)
{
	return address << 1 | is_return;
}

static uint32_t add_module(struct jit_process *process, uint64_t serial)
{
	struct module module = *recording_module(process->recording, process->module);

	module.serial = serial;
	return recording_add_module(process->recording, &module);
}

static uint32_t module_of(struct jit_process *process, struct jit_site *site)
{
	return site->module = site->module ?: add_module(process, site->serial);
}

/* A runtime patches a few bytes of its code, as the target of a call. */
static bool has_other_bytes(const struct jit_process *process, struct jit_site *site)
{
	uint8_t bytes[SITE_BYTES];
	unsigned changed = 0;

	site->checked = clock_ns(CLOCK_MONOTONIC);
	if (process->watch.is_over ||
	    read_process_memory(process->watch.pid, site->address, bytes, SITE_BYTES) != SITE_BYTES)
		return false;
	for (size_t i = 0; i < SITE_BYTES; i++)
		changed += site->has_bytes && bytes[i] != site->bytes[i];
	memcpy(site->bytes, bytes, SITE_BYTES);
	site->has_bytes = true;
	return changed > SITE_BYTES / 2;
}

static void read_up_to(struct jit_process *process, uint64_t time)
{
	if (time <= process->read_time)
		return;
	process->read_time = clock_ns(CLOCK_MONOTONIC);
	jit_watch_read(&process->watch, jit_sites_visitor(&process->sites));
}

/* Without times in the log, all that came from a little before the sample on may be its code. */
static struct jit_site *add_site(struct jit_process *process, struct jit_site site, uint64_t first,
				 uint64_t last)
{
	uint64_t key = key_of(site.address, site.is_return);
	struct jit_site *previous = map_get_pointer(&process->current, key);

	read_up_to(process, last);
	site.first = process->sites.log_has_times ? first : process->round_positions[1];
	site.last = process->sites.log_has_times ? last : UINT64_MAX;
	site.serial = recording_module(process->recording, site.module)->serial;
	site.previous = previous;
	if (previous)
		previous->is_closed = true;
	has_other_bytes(process, &site);

	struct jit_site *added = jit_sites_add(&process->sites, &site);

	jit_sites_offer(&process->sites, added, &process->watch.unfinished);
	map_set_pointer(&process->current, key, added);
	process->quiet_rounds = 0;
	return added;
}

static bool still_holds(const struct jit_process *process, struct jit_site *site, uint64_t time)
{
	return !site->is_closed && (!site->replaced_at || time < site->replaced_at) &&
	       (time < site->checked + CHECK_INTERVAL || !has_other_bytes(process, site));
}

static uint32_t locate(struct generated_code *generated, uint64_t runtime_addr, bool is_return,
		       uint64_t time)
{
	struct jit_process *process = (struct jit_process *)generated;
	struct jit_site next = {.address = runtime_addr - is_return,
				.is_return = is_return,
				.is_from_unwinder = true};
	struct jit_site *site = map_get_pointer(&process->current, key_of(next.address, is_return));

	if (process->sites.log_has_times)
		read_up_to(process, time);
	if (site && still_holds(process, site, time)) {
		site->last = MAX(site->last, time);
		return module_of(process, site);
	}
	if (site) {
		next.generation = site->generation + 1;
		next.floor = process->sites.log_has_times ? 0
			     : site->code		  ? site->code->when
							  : site->floor;
	}
	while (process->layers.count <= next.generation)
		array_push(&process->layers, add_module(process, 0));
	next.module = process->layers.items[next.generation];
	return add_site(process, next, time, time)->module;
}

/* Takes as much around the address as is mapped. If the process is gone, the last window stays. */
static void move_window(struct jit_process *process, uint64_t address)
{
	uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE),
		 start = address - MIN(address, WINDOW_BEFORE);
	struct buffer *window = &process->window;

	if (!window->bytes) {
		buffer_grow(window, WINDOW_BEFORE + WINDOW_AFTER);
		window->size = 0;
	}
	for (; start <= address && !process->watch.is_over; start += page - start % page) {
		size_t size = read_process_memory(process->watch.pid, start, window->bytes,
						  WINDOW_BEFORE + WINDOW_AFTER);

		if (size) {
			window->size = size;
			process->window_start = start;
		}
		if (size > address - start)
			return;
	}
}

static bool read_code(struct generated_code *generated, uint64_t runtime_addr, bool is_return,
		      struct code_and_extent *found)
{
	struct jit_process *process = (struct jit_process *)generated;
	uint64_t address = runtime_addr - is_return;
	const struct jit_site *site =
		map_get_pointer(&process->current, key_of(address, is_return));
	const struct code_entry *entry = site && !site->is_ambiguous ? site->code : NULL;
	const struct buffer *bytes = &process->dumped;
	uint64_t start = entry ? entry->address : 0;

	*found = (struct code_and_extent){.start = start, .end = entry ? start + entry->size : 0};
	process->dumped.size = 0;
	if (!entry || !jit_dump_read_code(process->watch.log.fd, entry, &process->dumped)) {
		move_window(process, address);
		bytes = &process->window;
		start = process->window_start;
	}
	found->code = (struct code){.bytes = bytes->bytes,
				    .elf_vaddr = start,
				    .size = bytes->size,
				    .big_endian_data = HOST_IS_BIG_ENDIAN};
	return address - start < bytes->size;
}

static struct jit_process *new_process(struct recording *recording, uint32_t module)
{
	struct jit_process *process = NEW(struct jit_process);

	process->generated = (struct generated_code){locate, read_code};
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
		map_get_pointer(&process->current, key_of(wanted.address, wanted.is_return));

	if (!process->watch.is_live)
		return find_past(process, wanted.address, location);
	while (site && module_of(process, site) != wanted.module)
		site = site->previous;
	/* No unwinder has met it, so all that is known of its time is this round. */
	if (!site)
		site = add_site(process, wanted, process->round_times[1], UINT64_MAX);
	site->location = location;
	return site->code;
}

uint32_t jit_process_location(struct jit_process *process, struct jit_site *site)
{
	if (site->location == FORGOTTEN_LOCATION)
		site->location =
			recording_add_location(process->recording, module_of(process, site),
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
			site->is_closed = has_other_bytes(process, site);
	}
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
	if (!process->sites.log_has_times)
		check_unnamed(process);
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
		map_set_pointer(&process->current, key_of(site.address, site.is_return), carried);
}

void jit_process_forget(struct jit_process *process)
{
	struct jit_sites old = process->sites;

	process->sites = (struct jit_sites){.log = old.log, .log_has_times = old.log_has_times};
	map_free(&process->current, NULL);
	array_for_each(site, &old.sorted) {
		if (awaits_name(process, *site) && process->sites.sorted.count < MOST_CARRIED)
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
	array_free(&process->layers);
	buffer_free(&process->dumped);
	buffer_free(&process->window);
	free(process);
}
