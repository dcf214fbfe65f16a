/* Reads what GNU objdump and llvm-objdump print. */
#include <ctype.h>
#include <string.h>

#include "disassemble.h"

enum {
	MNEMONIC_WIDTH = 7
};

static void trim_end(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
}

/*
 * Both programs follow an address with a label, "1044c <.text+0xc>". It means nothing in the image
 * that they were given, so it goes, and the address is kept for the caller to name.
 */
static void take_target(char *text, struct instruction *instruction)
{
	char *label = strstr(text, " <");

	if (!label || !strchr(label, '>'))
		return;

	char *digits = label;

	while (digits > text && isxdigit((unsigned char)digits[-1]))
		digits--;
	if (digits == label)
		return;
	instruction->target = strtoull(digits, NULL, 16);
	instruction->has_target = strncmp(text, "adrp", 4) != 0; /* that gives only a page */
	/* GNU writes a literal's address as "(10460 <.text+0x20>)". */
	if (digits > text && digits[-1] == '(')
		digits[-1] = ' ';
	*label = '\0';
}

/* One space between words, but the operands in a column. */
static const char *tidy(char *text, struct arena *arena)
{
	AUTO_BUFFER struct buffer tidied = {0};
	char *rest = NULL;

	for (char *word = strtok_r(text, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
		buffer_printf(&tidied, "%-*s ", tidied.size ? 0 : MNEMONIC_WIDTH, word);

	const char *joined = buffer_text(&tidied);
	char *copy = arena_string(arena, joined, strlen(joined));

	trim_end(copy);
	return copy;
}

/* llvm-objdump shows the bytes of data even when asked not to: "0d 66 19 00  .word 0x0019660d". */
static char *skip_raw_bytes(char *text)
{
	char *directive = strstr(text, "\t.");

	if (directive && text + strspn(text, "0123456789abcdef \t") == directive + 1)
		return directive + 1;
	return text + strspn(text, " \t");
}

static void parse_line(char *line, const struct code *code, struct disassembly *disassembly)
{
	char *end;
	struct instruction instruction = {.address = strtoull(line, &end, 16)};

	if (end == line || *end != ':' || instruction.address - code->elf_vaddr >= code->size)
		return;
	if (disassembly->instructions.count &&
	    instruction.address <= array_last(&disassembly->instructions)->address)
		return;

	char *text = skip_raw_bytes(end + 1);

	trim_end(text);
	take_target(text, &instruction);
	instruction.text = tidy(text, &disassembly->texts);
	array_push(&disassembly->instructions, instruction);
}

void disassembly_parse(char *output, const struct code *code, struct disassembly *disassembly)
{
	char *rest = NULL;

	for (char *line = strtok_r(output, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		parse_line(line, code, disassembly);
}

void disassembly_free(struct disassembly *disassembly)
{
	array_free(&disassembly->instructions);
	arena_free(&disassembly->texts);
}
