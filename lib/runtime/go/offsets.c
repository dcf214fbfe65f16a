/* systemstack() opens by loading g.m, and comparing g with m.gsignal, m.g0 and m.curg. */
#include "offsets.h"

#include "arch/arch.h"
#include "base/cursor.h"
#include "object/go.h"

struct load {
	unsigned target, base, offset;
};

/* `mov` or `cmp` of one of the first eight registers, with no index. */
static bool read_x86_load(struct cursor code, struct load *load)
{
	uint8_t prefix = cursor_u8(&code), opcode = cursor_u8(&code), form = cursor_u8(&code);
	unsigned offset_kind = form >> 6;

	*load = (struct load){form >> 3 & 7, form & 7,
			      offset_kind == 2	 ? cursor_u32(&code)
			      : offset_kind == 1 ? cursor_u8(&code)
						 : 0};
	return prefix == 0x48 && (opcode == 0x8b || opcode == 0x3b) && offset_kind != 3;
}

static bool read_load(enum arch_id arch, struct cursor code, struct load *load)
{
	if (arch == ARCH_X86_64)
		return read_x86_load(code, load);

	uint32_t word = cursor_u32(&code);

	if (arch == ARCH_AARCH64) {
		*load = (struct load){word & 31, word >> 5 & 31, (word >> 10 & 0xfff) * 8};
		return word >> 22 == 0x3e5;
	}
	*load = (struct load){word >> 12 & 15, word >> 16 & 15, word & 0xfff};
	return arch == ARCH_ARM && word >> 20 == 0xe59;
}

bool go_find_offsets(struct object *object, struct m_offsets *offsets)
{
	const struct symbol *function = object_go_function_named(object, "runtime.systemstack");
	const struct arch *arch = arch_get(object_arch(object));
	unsigned thread = NO_REGISTER, found[3], count = 0;
	struct code code;
	struct load load;

	if (!function || !arch || !object_code(object, function->address, &code))
		return false;
	for (uint64_t at = function->address;
	     at < function->address + function->size && count < COUNT_OF(found);
	     at += arch->lr == NO_REGISTER ? 1 : 4) {
		if (!read_load(arch->id, code_cursor(&code, at, false), &load))
			continue;
		if (load.base == thread)
			found[count++] = load.offset;
		else if (thread == NO_REGISTER && load.offset == G_THREAD * arch->word_size)
			thread = load.target;
	}
	if (count < COUNT_OF(found))
		return false;
	*offsets = (struct m_offsets){found[0], found[2]};
	return !found[1] && found[0] && found[0] < found[2] && found[2] < LARGEST_M_OFFSET;
}
