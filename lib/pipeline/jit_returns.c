#include "jit_returns.h"

#include "arch/arch.h"

void jit_returns_add(struct recording *recording, const struct address_space *space,
		     uint32_t jit_module, const struct raw_sample *sample)
{
	const struct arch *arch = arch_get(recording_module(recording, jit_module)->arch);
	struct cursor words =
		cursor_over(sample->stack.bytes, sample->stack.size, HOST_IS_BIG_ENDIAN);

	while (arch && words.left >= arch->word_size) {
		enum code_mode mode;
		uint64_t address =
			arch->strip_return_address(cursor_word(&words, arch->word_size), &mode);
		const struct mapping *mapping = address_space_find(space, address);

		if (mapping && mapping->module == jit_module)
			recording_add_location(recording, jit_module, address, LOCATION_RETURN);
	}
}
