#include "arch/x86/plt_stubs.h"

#include "arch/x86/decode.h"

#define LOAD_R11 "\x4c\x8b\x1d" /* from a GOT slot */
#define LOAD_SIZE 7
#define DWARF_RSP 7

/* Puts r11 in place of the address that the stub's call pushed, and returns to it. */
#define RETURN_TO_R11 "\x4c\x89\x1c\x24\xc3"

static bool calls_retpoline(const struct code *code, uint64_t elf_vaddr)
{
	struct x86_effect call = x86_read_effect(code, elf_vaddr, 8);

	return call.kind == X86_CALL &&
	       CODE_IS(code, elf_vaddr + call.length + call.offset, RETURN_TO_R11);
}

/* With -z now, a stub jumps to one call that all share. */
static bool jumps_to_retpoline(const struct code *code, uint64_t elf_vaddr)
{
	struct x86_effect jump = x86_read_effect(code, elf_vaddr, 8);

	return jump.kind == X86_JUMP &&
	       calls_retpoline(code, elf_vaddr + jump.length + jump.offset);
}

/* 0 if none starts there. */
static unsigned retpoline_stub_size(const struct code *code, uint64_t elf_vaddr)
{
	if (!CODE_IS(code, elf_vaddr, LOAD_R11))
		return 0;
	if (calls_retpoline(code, elf_vaddr + LOAD_SIZE))
		return 32;
	return jumps_to_retpoline(code, elf_vaddr + LOAD_SIZE) ? 16 : 0;
}

/* Of the frame there, return address included; 0 outside such stubs and in lazy binding. */
static int retpoline_frame_size(const struct code *code, uint64_t pc)
{
	if (CODE_IS(code, pc, RETURN_TO_R11) || CODE_IS(code, pc - 4, RETURN_TO_R11))
		return 16;
	if (pc % 16 == LOAD_SIZE)
		return retpoline_stub_size(code, pc - LOAD_SIZE) ? 8 : 0;
	return pc % 16 == 0 && (retpoline_stub_size(code, pc) || calls_retpoline(code, pc)) ? 8 : 0;
}

bool x86_retpoline_rule(const struct code_site *site, struct frame_rule *rule)
{
	int size = site->is_return ? 0 : retpoline_frame_size(&site->code, site->pc);

	if (size)
		*rule = (struct frame_rule){
			.cfa = {.kind = SAVED_IN_REGISTER, .base = DWARF_RSP, .offset = size},
			.return_address = {.kind = SAVED_AT_CFA, .offset = -8},
		};
	return size;
}

bool x86_read_plt_stub(const struct code *code, uint64_t elf_vaddr, unsigned word_size,
		       unsigned *size, uint64_t *got_slot)
{
	bool has_endbr = CODE_IS(code, elf_vaddr, "\xf3\x0f\x1e");
	uint64_t jump = elf_vaddr + (has_endbr ? 4 : 0);
	struct x86_instruction in;

	*size = word_size == 8 ? retpoline_stub_size(code, elf_vaddr) : 0;
	if (*size && x86_decode(code, elf_vaddr, word_size, &in)) {
		*got_slot = elf_vaddr + in.length + in.displacement;
		return true;
	}
	if (!x86_decode(code, jump, word_size, &in) || in.opcode != 0xff ||
	    x86_read_effect(code, jump, word_size).kind != X86_RETURN)
		return false;

	uint64_t next = jump + in.length;
	bool binds_lazily = CODE_IS(code, next, "\x68");

	/* Eight bytes end in a short no-op. With anything else, this is the PLT's header. */
	if (!has_endbr && !binds_lazily && !CODE_IS(code, next, "\x90") &&
	    !CODE_IS(code, next, "\x66\x90"))
		return false;
	*size = has_endbr || binds_lazily ? 16 : 8;
	*got_slot = word_size == 8 ? next + in.displacement : (uint32_t)in.displacement;
	return true;
}
