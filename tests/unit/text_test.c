#include "base/memory.h"
#include "base/text.h"
#include "output/csv.h"
#include "output/json.h"
#include "support/unit.h"

static void terminal_text_has_no_controls_or_invalid_bytes(void **state)
{
	static const char odd[] = "é\033[1m\n\xff\xc2\x9b\xed\xa0\x80\xc0\xaf\xe2\x82";
	AUTO_FREE char *escaped = text_escape(odd);

	(void)state;
	assert_string_equal(escaped,
			    "é\\x1b[1m\\x0a\\xff\\xc2\\x9b\\xed\\xa0\\x80\\xc0\\xaf\\xe2\\x82");
	assert_int_equal(text_width(odd), strlen(escaped) - 1);
	assert_int_equal(text_width("函数"), 4);
}

static void commands_are_quoted_for_the_shell(void **state)
{
	AUTO_FREE char *line = text_join_command((char *[]){"sh", "-c", "echo 'a' $b", "", NULL});

	(void)state;
	assert_string_equal(line, "sh -c 'echo '\\''a'\\'' $b' ''");
}

static void numbers_are_readable(void **state)
{
	(void)state;
	assert_string_equal(format_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
	assert_string_equal(format_count(999).text, "999");
	assert_string_equal(format_size(32768).text, "32 KiB");
	assert_string_equal(format_size(1300000).text, "1.2 MiB");
	assert_string_equal(format_duration(1210000000).text, "1.21 s");
}

static void json_keeps_text_as_text(void **state)
{
	AUTO_FREE char *text = NULL;
	size_t size;
	struct json json = {.out = open_memstream(&text, &size), .is_dense = true};

	(void)state;
	json_begin_array(&json, NULL);
	json_string(&json, NULL, "\"\\\n</é\xff");
	json_string(&json, NULL, NULL);
	json_number(&json, NULL, 50, 4);
	json_number(&json, NULL, __builtin_inf(), 4);
	json_end_array(&json);
	fclose(json.out);
	assert_string_equal(text, "[\"\\\"\\\\\\u000a</é\\\\xff\",null,50.0,null]\n");
}

static void csv_quotes_and_defuses_formulas(void **state)
{
	AUTO_FREE char *text = NULL;
	size_t size;
	struct csv csv = {.out = open_memstream(&text, &size)};

	(void)state;
	csv_text(&csv, "f(a, \"b\")");
	csv_text(&csv, "=1+1");
	csv_text(&csv, NULL);
	csv_number(&csv, "%d", -3);
	csv_end_row(&csv);
	fclose(csv.out);
	assert_string_equal(text, "\"f(a, \"\"b\"\")\",'=1+1,,-3\r\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(terminal_text_has_no_controls_or_invalid_bytes),
		cmocka_unit_test(commands_are_quoted_for_the_shell),
		cmocka_unit_test(numbers_are_readable),
		cmocka_unit_test(json_keeps_text_as_text),
		cmocka_unit_test(csv_quotes_and_defuses_formulas),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
