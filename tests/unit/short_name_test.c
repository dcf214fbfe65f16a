/* Short names of C++ and Rust functions. */
#include "lib/symbolize/source/short_name.h"
#include "support/made_profile.h"
#include "support/unit.h"

static void arguments_go_and_operators_stay(void **state)
{
	static const char *const cases[][2] = {
		{"std::vector<int, std::allocator<int> >::push_back(int const&)",
		 "std::vector::push_back"},
		{"std::operator<< <std::char_traits<char> >(std::ostream&, char const*)",
		 "std::operator<<"},
		{"A::operator<(A const&) const", "A::operator<"},
		{"A<B>::operator->() const &", "A::operator->"},
		{"A::operator()(int)", "A::operator()"},
		{"A::operator==<int>(int)", "A::operator=="},
		{"(anonymous namespace)::name[abi:cxx11](void (*)(int))", "name"},
		{"f(int)::{lambda(A<B>&)#2}::operator()(A<B>&) const", "f::lambda#2::operator()"},
		{"<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop", "<Vec as Drop>::drop"},
		{"core::ptr::drop_in_place::<fn() -> u8>", "core::ptr::drop_in_place"},
		{"core::str::<impl str>::chars", "core::str::chars"},
		{"<app::Table<u8>>::fill::{closure#0}", "app::Table::fill::closure#0"},
		{"app::main::{{closure}}", "app::main::closure"},
		{"never<closed(", "never<closed("},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO_BUFFER struct buffer name = {0};

		short_name_write(&name, cases[i][0], &(struct reveals){0});
		assert_string_equal(buffer_text(&name), cases[i][1]);
	}
}

static void namesakes_show_what_tells_them_apart(void **state)
{
	static const char *const cases[][2] = {
		{"_ZN1AIicE3runEv", "A<.., char>::run"},
		{"_ZN1AIilE3runEv", "A<.., long>::run"},
		{"_ZN1B3getEv", "B::get()"},
		{"_ZNK1B3getEv", "B::get() const"},
		{"_Z1fii", "f(int, ..)"},
		{"_Z1fi", "f(int)"},
		{"_ZZ4mainENKUlvE_clEv", "main::lambda#1"},
		{"_ZZ4mainENKUlvE0_clEv", "main::lambda#2"},
		{"plain.constprop.0", "plain"},
		{"main.coldStart", "main.coldStart"},
		{"JS:f (a<b>.js:1)", "JS:f (a<b>.js:1)"},
	};
	AUTO(made_profile) *made = made_profile_create();
	uint32_t stacks[COUNT_OF(cases)];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		stacks[i] = made_call(made, STACK_COMPLETE, cases[i][0], LOCATION_PC);
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		uint32_t location = recording_stack(made->profile->recording, stacks[i])->location;

		assert_string_equal(profile_function(made->profile, location, 0)->label,
				    cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(arguments_go_and_operators_stay),
		cmocka_unit_test(namesakes_show_what_tells_them_apart),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
