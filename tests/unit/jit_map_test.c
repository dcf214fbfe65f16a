#include "lib/symbolize/jit/jit_map.h"

#include "base/file.h"
#include "base/limits.h"
#include "lib/symbolize/jit/jit_dump.h"
#include "lib/symbolize/jit/jit_sites.h"
#include "support/memory_file.h"
#include "support/unit.h"

#define SECOND UINT64_C(1000000000)

struct followed {
	struct code_log log;
	struct jit_sites sites;
};

static void follow(struct followed *file, code_syntax *syntax)
{
	*file = (struct followed){
		.log = {.syntax = syntax, .fd = memory_file("", 0)},
		.sites = {.log = &file->log, .log_has_times = syntax == jit_dump_syntax}};
}

static void finish(struct followed *file)
{
	close(file->log.fd);
	code_log_free(&file->log);
	jit_sites_free(&file->sites);
}

static void append_bytes(struct followed *file, const void *bytes, size_t size)
{
	off_t end = lseek(file->log.fd, 0, SEEK_END);

	assert_no_error(file_write_all(file->log.fd, bytes, size));
	code_log_read(&file->log, (uint64_t)end + size, jit_sites_visitor(&file->sites));
}

static void append(struct followed *file, const char *text)
{
	append_bytes(file, text, strlen(text));
}

static struct jit_site *site_at(struct followed *file, uint64_t address, uint64_t first,
				uint64_t last)
{
	return jit_sites_add(&file->sites, &(struct jit_site){address, first, last, .location = 1});
}

static const char *name_of(const struct jit_site *site)
{
	return site->code ? site->code->name : "none";
}

static const char *name_at(struct followed *file, uint64_t address, uint64_t since)
{
	return name_of(site_at(file, address, since, UINT64_MAX));
}

static void every_spelling_gives_the_same_names(void **state)
{
	static const char *const spellings[] = {
		"a000 1f JS:*f a.js:1\nb000 10 g\n",
		"a000 1f JS:*f a.js:1\r\nb000 10 g\r\n",
		"\n\n  a000\t1f  JS:*f a.js:1 \n\nb000 10 g\n",
		"0x000000000000A000 0X1F JS:*f a.js:1\nB000 10 g\nc0",
		"\357\273\277a000 1f JS:*f a.js:1\nnoise\nb000 10 g\na000 1f JS:*",
		"1000000000000a000 1f overflow\na000 1f JS:*f a.js:1\na01f 0 empty\nb000 10 g\n",
	};
	struct followed map;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(spellings); i++) {
		follow(&map, jit_map_syntax);
		append(&map, spellings[i]);
		assert_string_equal(name_at(&map, 0xa000, 0), "JS:*f a.js:1");
		assert_string_equal(name_at(&map, 0xa01e, 0), "JS:*f a.js:1");
		assert_string_equal(name_at(&map, 0xa01f, 0), "none");
		assert_string_equal(name_at(&map, 0xb00f, 0), "g");
		finish(&map);
	}
}

static void a_half_written_line_waits_for_its_end(void **state)
{
	struct followed map;

	(void)state;
	follow(&map, jit_map_syntax);
	append(&map, "a000 10 who");

	const struct jit_site *site = site_at(&map, 0xa000, 0, UINT64_MAX);

	assert_string_equal(name_of(site), "none");
	append(&map, "le\n");
	assert_string_equal(name_of(site), "whole");
	assert_int_equal(map.sites.news.count, 1);
	finish(&map);
}

static void a_reused_address_has_the_names_that_it_had_since_it_was_sampled(void **state)
{
	struct followed map;

	(void)state;
	follow(&map, jit_map_syntax);
	append(&map, "a000 20 one\na000 10 two\n");

	uint64_t half = code_log_written(&map.log);

	append(&map, "a000 10 three\na000 10 two\n");
	assert_string_equal(name_at(&map, 0xa000, 0), "one | two | three");
	assert_string_equal(name_at(&map, 0xa000, half), "two | three");
	assert_string_equal(name_at(&map, 0xa000, code_log_written(&map.log)), "two");
	assert_string_equal(name_at(&map, 0xa010, 0), "one");
	finish(&map);
}

static void an_endless_line_is_skipped(void **state)
{
	AUTO_BUFFER struct buffer text = {0};
	struct followed map;

	(void)state;
	follow(&map, jit_map_syntax);
	buffer_printf(&text, "a000 10 %0*d\nb000 10 next\n", (int)(4 * LIMIT_STRING), 0);
	append(&map, buffer_text(&text));
	assert_string_equal(name_at(&map, 0xa000, 0), "none");
	assert_string_equal(name_at(&map, 0xb000, 0), "next");
	assert_true(map.log.skipped_name);
	finish(&map);
}

static void the_index_stops_growing_and_loses_nothing(void **state)
{
	AUTO_BUFFER struct buffer text = {0};
	const unsigned rounds = 1100, lines = 1000;
	struct followed map;

	(void)state;
	follow(&map, jit_map_syntax);
	for (unsigned i = 0; i < lines; i++)
		buffer_printf(&text, "1 1 x\n");
	for (unsigned round = 0; round < rounds; round++) {
		AUTO_FREE char *line = must_asprintf("%x000 10 f%u\n", round + 1, round);

		append(&map, line);
		append(&map, buffer_text(&text));
	}
	assert_in_range(map.log.blocks.count * sizeof(struct entry_block), 1, 512 << 10);
	assert_string_equal(name_at(&map, 0x1000, 0), "f0");
	assert_string_equal(name_at(&map, 0x20100f, 0), "f512");
	assert_string_equal(name_at(&map, (uint64_t)rounds << 12, 0), "f1099");
	finish(&map);
}

static void append_record(struct followed *dump, uint32_t kind, uint64_t time,
			  const uint64_t *fields, size_t count, const char *name)
{
	AUTO_BUFFER struct buffer record = {0};
	size_t name_size = name ? strlen(name) + 1 : 0;
	uint32_t head[] = {kind, (uint32_t)(16 + 8 * count + name_size)};

	buffer_put(&record, head, sizeof(head));
	buffer_put(&record, &time, sizeof(time));
	buffer_put(&record, fields, 8 * count);
	buffer_put(&record, name, name_size);
	/* In two halves, as a buffer that fills up writes it. */
	append_bytes(dump, record.bytes, 20);
	append_bytes(dump, record.bytes + 20, record.size - 20);
}

static void load(struct followed *dump, uint64_t time, uint64_t address, const char *name)
{
	append_record(dump, 0, time, (uint64_t[]){0, address, address, 0x10, 0}, 5, name);
}

static void move(struct followed *dump, uint64_t time, uint64_t from, uint64_t to)
{
	append_record(dump, 1, time, (uint64_t[]){0, to, from, to, 0x10, 0}, 6, NULL);
}

static void a_dump_gives_the_one_name_of_each_moment(void **state)
{
	struct followed dump;

	(void)state;
	follow(&dump, jit_dump_syntax);

	const struct jit_site *early = site_at(&dump, 0xa004, 2 * SECOND, 2 * SECOND);
	const struct jit_site *across = site_at(&dump, 0xa008, 2 * SECOND, 6 * SECOND);

	load(&dump, 1 * SECOND, 0xa000, "one");
	move(&dump, 3 * SECOND, 0xa000, 0xb000);
	load(&dump, 4 * SECOND, 0xa000, "two");
	move(&dump, 5 * SECOND, 0xb000, 0xc000);
	assert_string_equal(name_of(early), "one");
	assert_int_equal(early->replaced_at, 4 * SECOND);
	assert_string_equal(name_of(across), "one | two");
	assert_string_equal(name_of(site_at(&dump, 0xa000, 5 * SECOND, 6 * SECOND)), "two");
	assert_string_equal(name_of(site_at(&dump, 0xc00f, 6 * SECOND, 6 * SECOND)), "one");
	assert_string_equal(name_of(site_at(&dump, 0xc000, 1 * SECOND, 2 * SECOND)), "none");
	finish(&dump);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_spelling_gives_the_same_names),
		cmocka_unit_test(a_half_written_line_waits_for_its_end),
		cmocka_unit_test(a_reused_address_has_the_names_that_it_had_since_it_was_sampled),
		cmocka_unit_test(an_endless_line_is_skipped),
		cmocka_unit_test(the_index_stops_growing_and_loses_nothing),
		cmocka_unit_test(a_dump_gives_the_one_name_of_each_moment),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
