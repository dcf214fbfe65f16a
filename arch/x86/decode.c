#include "arch/x86/decode.h"

#define MAX_LENGTH 15

/*
 * What follows each opcode:
 *   .  nothing          b  8 bits         w  16 bits        z  16 or 32 bits    v  up to 64 bits
 *   m  ModRM            B  ModRM and b    Z  ModRM and z    t  ModRM, and for TEST b or z
 *   a  an address       e  w and b        p  is a prefix    x  is not an instruction we know
 */
static const char one_byte_forms[] = "mmmmbz..mmmmbz.x"
				     "mmmmbz..mmmmbz.."
				     "mmmmbzp.mmmmbzp."
				     "mmmmbzp.mmmmbzp."
				     "................"
				     "................"
				     "..mmppppzZbB...."
				     "bbbbbbbbbbbbbbbb"
				     "BZBBmmmmmmmmmmmm"
				     "..........x....."
				     "aaaa....bz......"
				     "bbbbbbbbvvvvvvvv"
				     "BBw.mmBZe.w..b.."
				     "mmmmbbx.mmmmmmmm"
				     "bbbbbbbbzzxb...."
				     "p.pp..tt......mm";

static const char two_byte_forms[] = "mmmmx.....x.xm.B"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmxxxxmmmmmmmm"
				     "......x.xxxxxxxx"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmmmmmmmmmmmmm"
				     "BBBBmmm.mmmmmmmm"
				     "zzzzzzzzzzzzzzzz"
				     "mmmmmmmmmmmmmmmm"
				     "...mBmmm...mBmmm"
				     "mmmmmmmmmmBmmmmm"
				     "mmBmBBBm........"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmmmmmmmmmmmmm";

struct decoder {
	struct cursor bytes;
	unsigned word_size;
	bool short_addresses;
	struct x86_instruction *instruction;
};

/* Leaves the byte after them in `opcode`. */
static void read_prefixes(struct decoder *decoder)
{
	struct x86_instruction *instruction = decoder->instruction;

	for (unsigned i = 0; i < MAX_LENGTH; i++) {
		uint8_t byte = cursor_u8(&decoder->bytes);

		instruction->opcode = byte;
		if (decoder->word_size == 8 && (byte & 0xf0) == 0x40) {
			instruction->rex = byte;
			continue;
		}
		if (one_byte_forms[byte] != 'p')
			return;
		instruction->rex = 0;
		instruction->is_narrow |= byte == 0x66;
		decoder->short_addresses |= byte == 0x67;
	}
}

static bool starts_vector_prefix(const struct decoder *decoder)
{
	uint8_t opcode = decoder->instruction->opcode;
	struct cursor ahead = decoder->bytes;

	if (opcode != 0xc4 && opcode != 0xc5 && opcode != 0x62)
		return false;
	/* In 32-bit code these are also LES, LDS and BOUND, whose operand is in memory. */
	return decoder->word_size == 8 || cursor_u8(&ahead) >= 0xc0;
}

static void read_opcode(struct decoder *decoder)
{
	struct x86_instruction *instruction = decoder->instruction;
	uint8_t first = instruction->opcode;

	if (starts_vector_prefix(decoder)) {
		uint8_t payload = cursor_u8(&decoder->bytes);

		instruction->is_vector = true;
		instruction->map = first == 0xc5 ? 1 : payload & 7;
		cursor_take(&decoder->bytes, first == 0xc5 ? 0 : first == 0xc4 ? 1 : 2);
		instruction->opcode = cursor_u8(&decoder->bytes);
	} else if (first == 0x0f) {
		instruction->map = 1;
		instruction->opcode = cursor_u8(&decoder->bytes);
		if (instruction->opcode == 0x38 || instruction->opcode == 0x3a) {
			instruction->map = instruction->opcode == 0x38 ? 2 : 3;
			instruction->opcode = cursor_u8(&decoder->bytes);
		}
	}
}

static char form_of(const struct x86_instruction *instruction)
{
	switch (instruction->map) {
	case 0:
		return instruction->is_vector ? 'x' : one_byte_forms[instruction->opcode];
	case 1:
		return two_byte_forms[instruction->opcode];
	case 3:
		return 'B';
	default:
		return 'm';
	}
}

static int64_t read_signed(struct cursor *bytes, unsigned size)
{
	switch (size) {
	case 1:
		return (int8_t)cursor_u8(bytes);
	case 2:
		return (int16_t)cursor_u16(bytes);
	case 4:
		return (int32_t)cursor_u32(bytes);
	default:
		cursor_take(bytes, size);
		return 0;
	}
}

static void read_modrm(struct decoder *decoder)
{
	struct x86_instruction *instruction = decoder->instruction;
	uint8_t modrm = cursor_u8(&decoder->bytes);
	unsigned mod = modrm >> 6, base = modrm & 7;
	unsigned displacement_size = mod == 1 ? 1 : mod == 2 ? 4 : 0;
	bool has_sib = mod != 3 && base == 4;

	instruction->reg = (modrm >> 3 & 7) | (instruction->rex & 4) << 1;
	instruction->has_memory = mod != 3;
	if (has_sib) {
		uint8_t sib = cursor_u8(&decoder->bytes);

		instruction->has_index = (sib >> 3 & 7) != 4 || (instruction->rex & 2);
		base = sib & 7;
	}
	instruction->base = base | (instruction->rex & 1) << 3;
	if (mod == 0 && base == 5) {
		instruction->base = !has_sib && decoder->word_size == 8 ? X86_RIP : X86_NONE;
		displacement_size = 4;
	}
	instruction->displacement = read_signed(&decoder->bytes, displacement_size);
}

static unsigned immediate_size(const struct decoder *decoder, char form)
{
	const struct x86_instruction *instruction = decoder->instruction;
	bool is_wide = instruction->rex & 8;
	unsigned full = instruction->is_narrow && !is_wide ? 2 : 4;

	switch (form) {
	case 'b':
	case 'B':
		return 1;
	case 'w':
		return 2;
	case 'e':
		return 3;
	case 'z':
	case 'Z':
		return full;
	case 'v':
		return is_wide ? 8 : full;
	case 'a':
		return decoder->word_size >> decoder->short_addresses;
	case 't':
		if ((instruction->reg & 7) > 1)
			return 0;
		return instruction->opcode == 0xf6 ? 1 : full;
	default:
		return 0;
	}
}

bool x86_decode(const struct code *code, uint64_t elf_vaddr, unsigned word_size,
		struct x86_instruction *instruction)
{
	struct decoder decoder = {.bytes = code_cursor(code, elf_vaddr, false),
				  .word_size = word_size,
				  .instruction = instruction};
	size_t available = decoder.bytes.left;

	*instruction = (struct x86_instruction){.reg = X86_NONE, .base = X86_NONE};
	read_prefixes(&decoder);
	read_opcode(&decoder);

	char form = form_of(instruction);

	if (form == 'x' || form == 'p')
		return false;
	if (strchr("mBZt", form))
		read_modrm(&decoder);
	instruction->immediate = read_signed(&decoder.bytes, immediate_size(&decoder, form));
	instruction->length = available - decoder.bytes.left;
	return !decoder.bytes.failed && instruction->length <= MAX_LENGTH;
}
