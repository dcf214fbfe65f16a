#include "base/memory.h"
#include "model/redaction.h"
#include "support/unit.h"

/* A case without a result stays as it is. */
static void check(char *(*redact)(const char *), const char *const cases[][2], size_t count)
{
	for (size_t i = 0; i < count; i++) {
		AUTO_FREE char *once = redact(cases[i][0]), *twice = redact(once);

		assert_string_equal(once, cases[i][1] ?: cases[i][0]);
		assert_string_equal(twice, once);
	}
}

static void what_is_called_a_secret_is_masked(void **state)
{
	static const char *const cases[][2] = {
		{"db --password=hunter2 -v", "db --password=*** -v"},
		{"db --db-password hunter2 -v", "db --db-password *** -v"},
		{"db --token 'a b'\\''c' -v", "db --token '***' -v"},
		{"db '--passphrase=a b' -v", "db '--passphrase=***' -v"},
		{"env AWS_SECRET_ACCESS_KEY=k/1 PGPASSWORD=p app",
		 "env AWS_SECRET_ACCESS_KEY=*** PGPASSWORD=*** app"},
		{"sh -c 'TOKEN=t1 app --apikey \"a b\" --secret '\\''c d'\\'' x'",
		 "sh -c 'TOKEN=*** app --apikey \"***\" --secret '\\''***'\\'' x'"},
		{"curl -H 'Authorization: Bearer abc' 'h://x/?access_token=abc&page=2'",
		 "curl -H 'Authorization: ***' 'h://x/?access_token=***&page=2'"},
		{"post '{\"password\": \"a b\", \"n\": 1}'",
		 "post '{\"password\": \"***\", \"n\": 1}'"},
		{"psql postgres://me:p@ss@db:5432/x", "psql postgres://me:***@db:5432/x"},
		{"llm --max-tokens=5 --tokenizer bpe --password-file f --key=2 h://db:1/a@b"},
		{"grep token file --password --verbose --token"},
		{"cc -c token.c -o secret/a.o --filter=Token::next"},
		{""},
	};

	(void)state;
	check(redact_secrets, cases, COUNT_OF(cases));
}

static void a_program_and_a_system_call_keep_their_names(void **state)
{
	static const char *const commands[][2] = {{"./app"},
						  {"./app a b", "./app ..."},
						  {"'it'\\''s mine' a", "'it'\\''s mine' ..."}};
	static const char *const waits[][2] = {{"fsync /var/db/wal", "fsync ..."},
					       {"recvfrom TCP with 10.0.0.1:5432", "recvfrom ..."},
					       {"futex 0x4040c0"},
					       {"the kernel's folio_wait_bit_common"},
					       {"nanosleep"}};

	(void)state;
	check(redact_arguments, commands, COUNT_OF(commands));
	check(redact_wait, waits, COUNT_OF(waits));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_is_called_a_secret_is_masked),
		cmocka_unit_test(a_program_and_a_system_call_keep_their_names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
