#include "lib/symbolize/kernel/kallsyms.h"

#include "base/buffer.h"
#include "support/memory_file.h"
#include "support/unit.h"

static const char listing[] = "00000000 A fixed_percpu_data\n"
			      "c0008000 T _text\n"
			      "c0100000 T _stext\n"
			      "c0100000 T __irqentry_text_start\n"
			      "c0100000 t handle_irq\n"
			      "c0100040 t $a\n"
			      "c0100080 T __se_sys_read\n"
			      "c0100080 T sys_read\n"
			      "c0100100 r table\n"
			      "c0100200 W idle\n"
			      "c0100300 T _etext\n"
			      "c0200000 D jiffies\n"
			      "bf001100 t second\t[ext4]\n"
			      "bf001000 t first\t[ext4]\n"
			      "bf001200 d state\t[ext4]\n"
			      "bf009000 t other\t[jbd2]\n"
			      "bf100000 t bpf_prog_1\t[bpf]\n";

static struct kallsyms *from_text(const char *text)
{
	return kallsyms_create(memory_file(text, strlen(text)));
}

static const char *name_at(struct kallsyms *kallsyms, uint64_t address, const char *module)
{
	struct symbol symbol;

	return kallsyms_find(kallsyms, address, module, &symbol) ? symbol.name : "none";
}

static void a_function_reaches_to_the_next_symbol(void **state)
{
	AUTO(kallsyms) *kallsyms = from_text(listing);
	struct symbol symbol;

	(void)state;
	assert_true(kallsyms_find(kallsyms, 0xc010007f, NULL, &symbol));
	assert_string_equal(symbol.name, "handle_irq");
	assert_int_equal(symbol.address, 0xc0100000);
	assert_int_equal(symbol.size, 0x80);
	assert_string_equal(name_at(kallsyms, 0xc0100080, NULL), "sys_read");
	assert_string_equal(name_at(kallsyms, 0xc01002ff, NULL), "idle");
	assert_string_equal(name_at(kallsyms, 0xc0100100, NULL), "none");
	assert_string_equal(name_at(kallsyms, 0xc0100300, NULL), "none");
	assert_string_equal(name_at(kallsyms, 0xffff0000, NULL), "none");
	assert_string_equal(name_at(kallsyms, 0x1000, NULL), "none");
}

static void padding_and_the_ends_of_sections_are_no_functions(void **state)
{
	AUTO(kallsyms) *kallsyms =
		from_text("1000 T first\n1030 T __pfx_second\n1040 T second\n"
			  "1080 T __sched_text_end\n1100 T __lock_text_end\n"
			  "1100 T third\n1200 T _etext\n"
			  "9000 t own\t[m]\n9030 t __pfx_last\t[m]\n9040 t last\t[m]\n");

	(void)state;
	assert_string_equal(name_at(kallsyms, 0x102f, NULL), "first");
	assert_string_equal(name_at(kallsyms, 0x1037, NULL), "none");
	assert_string_equal(name_at(kallsyms, 0x1040, NULL), "second");
	assert_string_equal(name_at(kallsyms, 0x1090, NULL), "none");
	assert_string_equal(name_at(kallsyms, 0x1100, NULL), "third");
	assert_string_equal(name_at(kallsyms, 0x9037, "[m]"), "none");
}

static void a_module_has_only_its_own_names(void **state)
{
	AUTO(kallsyms) *kallsyms = from_text(listing);

	(void)state;
	assert_string_equal(name_at(kallsyms, 0xbf0010ff, "[ext4]"), "first");
	assert_string_equal(name_at(kallsyms, 0xbf001100, "[ext4]"), "second");
	assert_string_equal(name_at(kallsyms, 0xbf001200, "[ext4]"), "none");
	assert_string_equal(name_at(kallsyms, 0xbf009004, "[ext4]"), "none");
	assert_string_equal(name_at(kallsyms, 0xbf100010, NULL), "bpf_prog_1");
	assert_string_equal(name_at(kallsyms, 0xbf200000, NULL), "none");
}

static void the_load_address_is_text_or_stext_or_hidden(void **state)
{
	AUTO(kallsyms) *whole = from_text(listing);
	AUTO(kallsyms) *plain = from_text(strstr(listing, "c0100000"));
	AUTO(kallsyms) *hidden = from_text("00000000 T _text\n00000000 T start\n00000000 T end\n");
	AUTO(kallsyms) *absent = kallsyms_create(-1);

	(void)state;
	assert_int_equal(kallsyms_load_address(whole), 0xc0008000);
	assert_false(kallsyms_starts_at_stext(whole));
	assert_int_equal(kallsyms_load_address(plain), 0xc0100000);
	assert_true(kallsyms_starts_at_stext(plain));
	assert_int_equal(kallsyms_load_address(hidden), 0);
	assert_string_equal(name_at(hidden, 0xc0100000, NULL), "none");
	assert_int_equal(kallsyms_load_address(absent), 0);
}

static void reading_stops_past_the_address(void **state)
{
	AUTO_BUFFER struct buffer text = {0};

	(void)state;
	for (unsigned i = 0; i < 20000; i++)
		buffer_printf(&text, "%x T f%u\n", 0x1000 + 16 * i, i);

	int fd = memory_file(text.bytes, text.size);
	AUTO(kallsyms) *kallsyms = kallsyms_create(fd);

	assert_string_equal(name_at(kallsyms, 0x1000 + 16 * 100, NULL), "f100");
	assert_in_range(lseek(fd, 0, SEEK_CUR), 1, text.size / 4);
	assert_string_equal(name_at(kallsyms, 0x1000 + 16 * 19998, NULL), "f19998");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_function_reaches_to_the_next_symbol),
		cmocka_unit_test(padding_and_the_ends_of_sections_are_no_functions),
		cmocka_unit_test(a_module_has_only_its_own_names),
		cmocka_unit_test(the_load_address_is_text_or_stext_or_hidden),
		cmocka_unit_test(reading_stops_past_the_address),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
