#include "lib/symbolize/jit/jit_map.h"

#include "base/limits.h"
#include "support/memory_file.h"
#include "support/unit.h"

static void append(struct jit_map *map, const char *text)
{
	int fd = memory_file(text, strlen(text));

	jit_map_read(map, fd);
	close(fd);
}

static const char *name_at(struct jit_map *map, uint64_t address, uint32_t since)
{
	struct jit_query query = {.address = address, .since = since};

	jit_map_answer(map, &(struct jit_queries){&query, 1, 1});
	return query.answer.name ? query.answer.name : "none";
}

static void every_spelling_gives_the_same_names(void **state)
{
	static const char *const spellings[] = {
		"a000 1f JS:*f a.js:1\nb000 10 g\n",
		"a000 1f JS:*f a.js:1\r\nb000 10 g\r\n",
		"\n\n  a000\t1f  JS:*f a.js:1 \n\nb000 10 g",
		"0x000000000000A000 0X1F JS:*f a.js:1\nB000 10 g\nc0",
		"\357\273\277a000 1f JS:*f a.js:1\nnoise\nb000 10 g\na000 1f JS:*",
		"1000000000000a000 1f overflow\na000 1f JS:*f a.js:1\na01f 0 empty\nb000 10 g\n",
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(spellings); i++) {
		struct jit_map map = {0};

		append(&map, spellings[i]);
		jit_map_finish(&map);
		assert_string_equal(name_at(&map, 0xa000, 0), "JS:*f a.js:1");
		assert_string_equal(name_at(&map, 0xa01e, 0), "JS:*f a.js:1");
		assert_string_equal(name_at(&map, 0xa01f, 0), "none");
		assert_string_equal(name_at(&map, 0xb00f, 0), "g");
		jit_map_free(&map);
	}
}

static void a_half_written_line_waits_for_its_end(void **state)
{
	struct jit_map map = {0};

	(void)state;
	append(&map, "a000 10 who");
	assert_string_equal(name_at(&map, 0xa000, 0), "none");
	append(&map, "le\n");
	assert_string_equal(name_at(&map, 0xa000, 0), "whole");
	jit_map_free(&map);
}

static void a_reused_address_has_the_names_that_it_had_since_it_was_sampled(void **state)
{
	struct jit_map map = {0};

	(void)state;
	append(&map, "a000 20 one\na000 10 two\na000 10 three\na000 10 two\n");
	assert_string_equal(name_at(&map, 0xa000, 0), "one | two | three");
	assert_string_equal(name_at(&map, 0xa000, 2), "two | three");
	assert_string_equal(name_at(&map, 0xa000, 4), "two");
	assert_string_equal(name_at(&map, 0xa010, 0), "one");
	jit_map_free(&map);
}

static void an_endless_line_is_skipped(void **state)
{
	AUTO_BUFFER struct buffer text = {0};
	struct jit_map map = {0};

	(void)state;
	buffer_printf(&text, "a000 10 %0*d\nb000 10 next\n", (int)(4 * LIMIT_STRING), 0);
	append(&map, buffer_text(&text));
	assert_string_equal(name_at(&map, 0xa000, 0), "none");
	assert_string_equal(name_at(&map, 0xb000, 0), "next");
	jit_map_free(&map);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_spelling_gives_the_same_names),
		cmocka_unit_test(a_half_written_line_waits_for_its_end),
		cmocka_unit_test(a_reused_address_has_the_names_that_it_had_since_it_was_sampled),
		cmocka_unit_test(an_endless_line_is_skipped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
