#include "lib/symbolize/demangle.h"

#include "base/memory.h"
#include "support/unit.h"

static void assert_demangled(const char *mangled, const char *expected)
{
	AUTO_FREE char *name = demangle(mangled, true);

	assert_non_null(name);
	assert_string_equal(name, expected);
}

static void rust_letters_beyond_ascii_are_letters(void **state)
{
	(void)state;
	assert_demangled("_ZN4size13gr$uf6$$udf$e17h0123456789abcdefE", "size::größe");
	assert_demangled("_ZN1a16_$u6f22$$u20000$17h0123456789abcdefE", "a::漢𠀀");
	assert_demangled("_ZN35_$LT$a..B$ue4$r$u20$as$u20$b..C$GT$17h0123456789abcdefE",
			 "<a::Bär as b::C>");
}

static void the_tiers_of_a_javascript_function_have_one_name(void **state)
{
	(void)state;
	assert_demangled("JS:*fib /app/x.js:1:13", "JS:fib /app/x.js:1:13");
	assert_demangled("LazyCompile:~fib /app/x.js:1", "LazyCompile:fib /app/x.js:1");
	assert_null(demangle("RegExp:^a*", true));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rust_letters_beyond_ascii_are_letters),
		cmocka_unit_test(the_tiers_of_a_javascript_function_have_one_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
