/* Instructions as text, from GNU objdump or llvm-objdump. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "object/code_image.h"

struct instruction {
	uint64_t address;
	const char *text; /* not escaped */
	bool has_target;
	uint64_t target; /* the address that the text ends with */
};

/* A zeroed one is empty. */
struct disassembly {
	ARRAY(struct instruction) instructions; /* in order of address */
	struct arena texts;
};

/* Runs `objdump` or, if that is NULL, the first on PATH that knows the architecture. */
struct error *disassemble(const struct code_stretch *stretch, const char *objdump,
			  struct disassembly *disassembly);

/* Adds the instructions in either program's output that lie in `code`. Changes `output`. */
void disassembly_parse(char *output, const struct code *code, struct disassembly *disassembly);

void disassembly_free(struct disassembly *disassembly);
