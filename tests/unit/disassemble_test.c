// host only: runs the host's disassemblers
#include "lib/output/annotate/disassemble.h"
#include "support/unit.h"

/* `expected` has "OFFSET:FIRST_WORD" for each instruction, but for data its value. */
static void assert_disassembly(const struct code_stretch *stretch, const char *objdump,
			       const char *expected)
{
	struct disassembly disassembly = {0};
	AUTO_BUFFER struct buffer actual = {0};

	assert_no_error(disassemble(stretch, objdump, &disassembly));
	array_for_each(instruction, &disassembly.instructions) {
		const char *text = instruction->text;
		const char *word = *text == '.' ? strrchr(text, ' ') + 1 : text;

		buffer_printf(&actual, "%u:%.*s ",
			      (unsigned)(instruction->address - stretch->code.elf_vaddr),
			      (int)strcspn(word, " "), word);
	}
	assert_string_equal(buffer_text(&actual), expected);
	disassembly_free(&disassembly);
}

/* ARM `bx lr`, Thumb `push {lr}` and `pop {pc}`, and a word of data. */
static void assert_mixed_code(const char *bytes, bool big_data, bool big_instructions,
			      const char *objdump)
{
	struct mode_change modes[] = {{0, MODE_ARM}, {4, MODE_THUMB}, {8, MODE_DATA}};
	struct code_stretch stretch = {
		.arch = ARCH_ARM,
		.code = {(const uint8_t *)bytes, 0xc0008000, 12, big_data, big_instructions, NULL},
		.modes = {.items = modes, .count = COUNT_OF(modes)},
	};

	assert_disassembly(&stretch, objdump, "0:bx 4:push 6:pop 8:0x11223344 ");
}

static void arm_thumb_and_data_can_be_mixed(void **state)
{
	static const char bytes[] = "\x1e\xff\x2f\xe1\x00\xb5\x00\xbd\x44\x33\x22\x11";

	(void)state;
	assert_mixed_code(bytes, false, false, NULL);
	assert_mixed_code(bytes, false, false, "llvm-objdump");
}

static void both_big_endian_forms_of_arm_are_read(void **state)
{
	(void)state;
	assert_mixed_code("\xe1\x2f\xff\x1e\xb5\x00\xbd\x00\x11\x22\x33\x44", true, true, NULL);
	assert_mixed_code("\x1e\xff\x2f\xe1\x00\xb5\x00\xbd\x11\x22\x33\x44", true, false, NULL);
}

static void x86_is_read_in_its_own_word_size(void **state)
{
	struct code_stretch stretch = {
		.arch = ARCH_X86, .code = {(const uint8_t *)"\x48\x89\xe5", 0x1000, .size = 3}};

	(void)state;
	assert_disassembly(&stretch, NULL, "0:dec 1:mov ");
	stretch.arch = ARCH_X86_64;
	assert_disassembly(&stretch, NULL, "0:mov ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(arm_thumb_and_data_can_be_mixed),
		cmocka_unit_test(both_big_endian_forms_of_arm_are_read),
		cmocka_unit_test(x86_is_read_in_its_own_word_size),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
