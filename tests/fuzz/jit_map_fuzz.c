/* A JIT map, and the same bytes as the records of a jitdump, which arrive in two pieces. */
#include "lib/symbolize/jit/jit_map.h"

#include "lib/symbolize/jit/jit_dump.h"
#include "lib/symbolize/jit/jit_sites.h"
#include "support/memory_file.h"

#define MOST_SITES 64

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void ignore_line(void *context, uint64_t offset, uint32_t line, const char *file)
{
	(void)context;
	(void)offset;
	(void)line;
	(void)file;
}

static bool sample_entry(void *context, const struct code_entry *entry)
{
	struct jit_sites *sites = context;
	struct entry_visitor usual = jit_sites_visitor(sites);
	AUTO_BUFFER struct buffer code = {0};

	usual.visit(usual.context, entry);
	if (sites->sorted.count == MOST_SITES)
		return true;

	const struct code_entry *found =
		jit_sites_add(sites, &(struct jit_site){entry->address, entry->when / 2, UINT64_MAX,
							.location = 1})
			->code;

	if (found && jit_dump_read_code(sites->log->fd, found, &code))
		jit_dump_read_lines(sites->log->fd, &(struct jit_dump_header){0}, found,
				    (struct line_visitor){ignore_line, NULL});
	return true;
}

static void follow(code_syntax *syntax, int fd, size_t size)
{
	struct code_log log = {.syntax = syntax, .fd = fd};
	struct jit_sites sites = {.log = &log, .log_has_times = syntax == jit_dump_syntax};

	code_log_read(&log, size / 2, (struct entry_visitor){sample_entry, &sites});
	code_log_read(&log, size, (struct entry_visitor){sample_entry, &sites});
	array_for_each(site, &sites.sorted)
		if (!sites.log_has_times &&
		    !((*site)->code && code_entry_covers((*site)->code, (*site)->address)))
			abort();
	jit_sites_free(&sites);
	code_log_free(&log);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	int fd = memory_file(bytes, size);

	follow(jit_map_syntax, fd, size);
	follow(jit_dump_syntax, fd, size);
	close(fd);
	return 0;
}
