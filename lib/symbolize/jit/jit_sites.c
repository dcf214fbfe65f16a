#include "jit_sites.h"

#include <string.h>

#include "base/clock.h"
#include "base/text.h"

#define SEPARATOR " | "
#define MORE SEPARATOR "..."

/* A name that joins several stops growing here. */
#define LONGEST_JOINED_NAME 200

/* A runtime may tell of code a moment after it has begun to run it. */
#define LATEST_ANNOUNCEMENT (100 * NS_PER_MS)

#define MOST_MOVES 64

/* Many sites share one. */
static const struct code_entry *keep(struct jit_sites *sites, const struct code_entry *entry)
{
	size_t length = strlen(entry->name);
	uint64_t key =
		hash_bytes(entry->name, length, hash_u64(entry->when ^ hash_u64(entry->address)));
	struct code_entry *kept = map_get_pointer(&sites->codes, key);

	if (!kept) {
		kept = arena_copy(&sites->arena, entry, sizeof(*entry));
		kept->name = arena_string(&sites->arena, entry->name, length);
		map_set_pointer(&sites->codes, key, kept);
	}
	return kept;
}

struct origin_search {
	struct jit_sites *sites;
	struct code_entry move, found;
};

static bool take_origin(void *context, const struct code_entry *entry)
{
	struct origin_search *search = context;

	if (entry->when >= search->move.when && (!entry->name || entry->when > search->move.when))
		return false;
	search->found = entry->name ? *keep(search->sites, entry) : *entry;
	return true;
}

/* Moved code has the name, bytes and lines that it was loaded with. False if it never was. */
static bool follow_moves(struct jit_sites *sites, struct code_entry *entry)
{
	struct origin_search search = {sites, .found = *entry};

	for (int moves = 0; !search.found.name && search.found.size && moves < MOST_MOVES;
	     moves++) {
		search.move = search.found;
		search.found = (struct code_entry){0};
		code_log_search(sites->log, search.move.first_address, search.move.when - 1,
				(struct entry_visitor){take_origin, &search});
	}
	search.found.address = entry->address;
	search.found.size = MIN(search.found.size, entry->size);
	search.found.when = entry->when;
	*entry = search.found;
	return entry->name;
}

static bool is_listed(const char *joined, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = joined; at; at = strstr(at, SEPARATOR)) {
		at += text_starts_with(at, SEPARATOR) ? strlen(SEPARATOR) : 0;
		if (!strncmp(at, name, length) &&
		    (!at[length] || text_starts_with(at + length, SEPARATOR)))
			return true;
	}
	return false;
}

static void set_code(struct jit_sites *sites, struct jit_site *site, const struct code_entry *entry)
{
	site->code = keep(sites, entry);
	if (site->location && !site->has_news)
		array_push(&sites->news, site);
	site->has_news = site->location;
}

static void join_name(struct jit_sites *sites, struct jit_site *site, struct code_entry entry)
{
	const char *names = site->code->name;

	if (is_listed(names, entry.name))
		return;

	AUTO_FREE char *joined = site->is_ambiguous && strlen(names) > LONGEST_JOINED_NAME
					 ? must_asprintf("%s" MORE, names)
					 : must_asprintf("%s" SEPARATOR "%s", names, entry.name);

	entry.name = joined;
	entry.code_offset = entry.lines_offset = 0;
	site->is_ambiguous = true;
	set_code(sites, site, &entry);
}

/* False once no later entry can matter. */
static bool take_entry(struct jit_sites *sites, struct jit_site *site, struct code_entry entry)
{
	uint64_t grace = site->code || !sites->log_has_times ? 0 : LATEST_ANNOUNCEMENT;

	if (site->replaced_at || (site->is_closed && !sites->log_has_times))
		return false;
	if (entry.when > site->last && entry.when - site->last > grace) {
		site->replaced_at = entry.when;
		return false;
	}
	if (site->code && text_ends_with(site->code->name, MORE))
		return sites->log_has_times;
	if (entry.when <= site->floor || !follow_moves(sites, &entry))
		return true;
	if (entry.when <= site->first || !site->code)
		set_code(sites, site, &entry);
	else
		join_name(sites, site, entry);
	return true;
}

struct site_search {
	struct jit_sites *sites;
	struct jit_site *site;
};

static bool take_for_one(void *context, const struct code_entry *entry)
{
	const struct site_search *search = context;

	return take_entry(search->sites, search->site, *entry);
}

void jit_sites_answer(struct jit_sites *sites, struct jit_site *site)
{
	code_log_search(sites->log, site->address, site->first,
			(struct entry_visitor){take_for_one, &(struct site_search){sites, site}});
}

static size_t first_from(const struct site_list *sorted, uint64_t address)
{
	return COUNT_BEFORE(i, sorted->count, sorted->items[i]->address < address);
}

struct jit_site *jit_sites_add(struct jit_sites *sites, const struct jit_site *site)
{
	struct jit_site *copy = arena_copy(&sites->arena, site, sizeof(*site));
	struct site_list *sorted = &sites->sorted;
	size_t index = first_from(sorted, site->address);

	array_push(sorted, copy);
	memmove((void *)(sorted->items + index + 1), (void *)(sorted->items + index),
		(sorted->count - 1 - index) * array_item_size(sorted));
	sorted->items[index] = copy;
	jit_sites_answer(sites, copy);
	return copy;
}

static bool take_for_all(void *context, const struct code_entry *entry)
{
	struct jit_sites *sites = context;
	const struct site_list *sorted = &sites->sorted;

	for (size_t i = first_from(sorted, entry->address);
	     i < sorted->count && code_entry_covers(entry, sorted->items[i]->address); i++)
		take_entry(sites, sorted->items[i], *entry);
	return true;
}

struct entry_visitor jit_sites_visitor(struct jit_sites *sites)
{
	return (struct entry_visitor){take_for_all, sites};
}

void jit_sites_offer(struct jit_sites *sites, struct jit_site *site, const struct code_entry *entry)
{
	if (!site->code && code_entry_covers(entry, site->address))
		take_entry(sites, site, *entry);
}

void jit_sites_free(struct jit_sites *sites)
{
	array_free(&sites->sorted);
	array_free(&sites->news);
	map_free(&sites->codes, NULL);
	arena_free(&sites->arena);
}
