/*
 * The addresses of one process's generated code that samples have had, and what its log calls them.
 * Where the log cannot say which of several entries a sample met, the name is "old | new".
 */
#pragma once

#include "base/arena.h"
#include "base/hash.h"
#include "code_log.h"

#define SITE_BYTES 16

/* One address, for as long as the same code is there. */
struct jit_site {
	uint64_t address;	       /* inside the instruction */
	uint64_t first, last;	       /* what it was sampled between, as an entry's `when` */
	uint64_t floor;		       /* entries up to this are known to be of earlier code */
	uint64_t replaced_at;	       /* the first entry after `last`, or 0 */
	const struct code_entry *code; /* NULL while it has no name */
	bool is_ambiguous, has_news;

	/* The rest is for the user. */
	bool is_return, is_from_unwinder, is_closed, has_bytes;
	uint32_t module, generation, location;
	uint64_t serial, checked;
	uint8_t bytes[SITE_BYTES];
	struct jit_site *previous;
};

struct site_list {
	struct jit_site **items;
	size_t count, capacity;
};

/* Zeroed is empty. */
struct jit_sites {
	const struct code_log *log;
	bool log_has_times;
	struct site_list sorted; /* those that new entries can still concern */
	struct site_list news;	 /* those with `has_news` */
	struct map codes;
	struct arena arena;
};

/* Gives a site the name that the log has for it so far. */
void jit_sites_answer(struct jit_sites *sites, struct jit_site *site);

/* A copy of the site, which is answered now and as entries come. It never moves. */
struct jit_site *jit_sites_add(struct jit_sites *sites, const struct jit_site *site);

/* For code_log_read(). */
struct entry_visitor jit_sites_visitor(struct jit_sites *sites);

/* An entry that may be cut short names only a site that has no name. */
void jit_sites_offer(struct jit_sites *sites, struct jit_site *site,
		     const struct code_entry *entry);

void jit_sites_free(struct jit_sites *sites);
