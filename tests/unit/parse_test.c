#include "base/clock.h"
#include "base/parse.h"
#include "support/unit.h"

struct example {
	const char *text;
	uint64_t value;
};

static void counts_are_read_as_people_type_them(void **state)
{
	static const struct example examples[] = {
		{"31", 31},	   {"0x1F", 31}, {" 2k ", 2000},
		{"1.5M", 1500000}, {"010", 10},	 {"18446744073709551615", UINT64_MAX},
	};
	uint64_t value;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		assert_no_error(parse_count(examples[i].text, 0, UINT64_MAX, &value));
		assert_true(value == examples[i].value);
	}
	assert_error_says(parse_count("", 0, 9, &value), "not a whole number");
	assert_error_says(parse_count("-1", 0, 9, &value), "'-1' is not");
	assert_error_says(parse_count("1.5", 0, 9, &value), "not a whole number");
	assert_error_says(parse_count("1,000", 0, 9999, &value), "not a whole number");
	assert_error_says(parse_count("10", 0, 9, &value), "maximum of 9");
	assert_error_says(parse_count("0", 1, 9, &value), "minimum of 1");
	assert_error_says(parse_count("18446744073709551616", 0, UINT64_MAX, &value), "too large");
	assert_error_says(parse_count("18446744073709552k", 0, UINT64_MAX, &value), "too large");
}

static void sizes_count_in_powers_of_1024(void **state)
{
	static const struct example examples[] = {
		{"512", 512},	   {"32k", 32768},	{"8 KiB", 8192},
		{"1.5M", 1572864}, {"5GB", 5ULL << 30},
	};
	uint64_t value;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		assert_no_error(parse_size(examples[i].text, 0, UINT64_MAX, &value));
		assert_true(value == examples[i].value);
	}
	assert_error_says(parse_size("3 pages", 0, UINT64_MAX, &value), "not a size");
}

static void times_are_exact_to_the_nanosecond(void **state)
{
	static const struct example examples[] = {
		{"250ms", 250 * NS_PER_MS},
		{".5s", 500 * NS_PER_MS},
		{"2m", 120 * NS_PER_S},
		{"91234567.123456789", 91234567123456789ULL},
	};
	uint64_t value;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(examples); i++) {
		assert_no_error(parse_duration(examples[i].text, NS_PER_S, &value));
		assert_true(value == examples[i].value);
	}
	assert_no_error(parse_duration("20", NS_PER_MS, &value));
	assert_true(value == 20 * NS_PER_MS);
	assert_error_says(parse_duration("soon", NS_PER_S, &value), "not a time");
	assert_no_error(parse_duration("1h 1m30.5s", NS_PER_MS, &value));
	assert_true(value == 3690500 * NS_PER_MS);
	assert_error_says(parse_duration("1m30", NS_PER_S, &value), "'1m30' is not a time");
	assert_error_says(parse_duration("100000d100000d", NS_PER_S, &value), "too large");
}

static void a_small_m_is_minutes_and_a_capital_one_mebibytes(void **state)
{
	struct time_or_size amount;

	(void)state;
	assert_no_error(parse_time_or_size("5m", &amount));
	assert_true(amount.ns == 300 * NS_PER_S && !amount.bytes);
	assert_no_error(parse_time_or_size("5M", &amount));
	assert_true(amount.bytes == 5 << 20 && !amount.ns);
	assert_no_error(parse_time_or_size("5mb", &amount));
	assert_true(amount.bytes == 5 << 20);
	assert_no_error(parse_time_or_size("1M30S", &amount));
	assert_true(amount.ns == 90 * NS_PER_S);
	assert_error_says(parse_time_or_size("30", &amount), "neither");
}

static void percentages_may_have_their_sign(void **state)
{
	double percent;

	(void)state;
	assert_no_error(parse_percent("2.5%", 100, &percent));
	assert_true(percent == 2.5);
	assert_error_says(parse_percent("nan", 100, &percent), "not a percentage");
	assert_error_says(parse_percent("101", 100, &percent), "maximum");
}

static void lists_take_commas_spaces_and_ranges(void **state)
{
	static const uint32_t expected[] = {0, 1, 2, 3, 6, 12};
	AUTO_ARRAY struct id_list ids = {0};

	(void)state;
	assert_no_error(parse_id_list("12 6,0-3,\n2", 99, &ids));
	assert_int_equal(ids.count, COUNT_OF(expected));
	assert_memory_equal(ids.items, expected, sizeof(expected));
	assert_true(id_list_has(&ids, 6) && !id_list_has(&ids, 5));
	assert_error_says(parse_id_list(" ,", 99, &ids), "empty");
	assert_error_says(parse_id_list("3-1", 99, &ids), "backwards");
	assert_error_says(parse_id_list("0-4000000000", UINT32_MAX, &ids), "limit");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(counts_are_read_as_people_type_them),
		cmocka_unit_test(sizes_count_in_powers_of_1024),
		cmocka_unit_test(times_are_exact_to_the_nanosecond),
		cmocka_unit_test(a_small_m_is_minutes_and_a_capital_one_mebibytes),
		cmocka_unit_test(percentages_may_have_their_sign),
		cmocka_unit_test(lists_take_commas_spaces_and_ranges),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
