#include "jit_frames.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/procfs.h"

/* Code can be replaced without a word in the log, or with one that comes late. */
#define CHECK_INTERVAL (250 * NS_PER_MS)

#define WINDOW_BEFORE (8U << 10)
#define WINDOW_AFTER (24U << 10)

static uint32_t add_module(struct jit_process *process, uint64_t serial)
{
	struct module module = *recording_module(process->recording, process->module);

	module.serial = serial;
	return recording_add_module(process->recording, &module);
}

uint32_t jit_frames_module(struct jit_process *process, struct jit_site *site)
{
	return site->module = site->module ?: add_module(process, site->serial);
}

/* A runtime patches a few bytes of its code, as the target of a call. */
bool jit_frames_has_changed(const struct jit_process *process, struct jit_site *site)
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
struct jit_site *jit_frames_add(struct jit_process *process, struct jit_site site, uint64_t first,
				uint64_t last)
{
	uint64_t key = jit_site_key(site.address, site.is_return);
	struct jit_site *previous = map_get_pointer(&process->current, key);

	read_up_to(process, last);
	site.first = process->sites.log_has_times ? first : process->round_positions[1];
	site.last = process->sites.log_has_times ? last : UINT64_MAX;
	site.serial = recording_module(process->recording, site.module)->serial;
	site.previous = previous;
	if (previous)
		previous->is_closed = true;
	jit_frames_has_changed(process, &site);

	struct jit_site *added = jit_sites_add(&process->sites, &site);

	jit_sites_offer(&process->sites, added, &process->watch.unfinished);
	map_set_pointer(&process->current, key, added);
	process->quiet_rounds = 0;
	return added;
}

static bool still_holds(const struct jit_process *process, struct jit_site *site, uint64_t time)
{
	return !site->is_closed && (!site->replaced_at || time < site->replaced_at) &&
	       (time < site->checked + CHECK_INTERVAL || !jit_frames_has_changed(process, site));
}

uint32_t jit_frames_locate(struct generated_code *generated, uint64_t runtime_addr, bool is_return,
			   uint64_t time)
{
	struct jit_process *process = (struct jit_process *)generated;
	struct jit_site next = {.address = runtime_addr - is_return,
				.is_return = is_return,
				.is_from_unwinder = true};
	struct jit_site *site =
		map_get_pointer(&process->current, jit_site_key(next.address, is_return));

	if (process->sites.log_has_times)
		read_up_to(process, time);
	if (site && still_holds(process, site, time)) {
		site->last = MAX(site->last, time);
		return jit_frames_module(process, site);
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
	return jit_frames_add(process, next, time, time)->module;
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

bool jit_frames_read(struct generated_code *generated, uint64_t runtime_addr, bool is_return,
		     struct code_and_extent *found)
{
	struct jit_process *process = (struct jit_process *)generated;
	uint64_t address = runtime_addr - is_return;
	const struct jit_site *site =
		map_get_pointer(&process->current, jit_site_key(address, is_return));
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
