/*
 * A stretch of machine code as a small ELF file of its own, for a disassembler.
 *
 * Its mapping symbols say what is ARM, Thumb and data, which a stripped file does not, and no path
 * or name from a recording has to reach another program.
 */
#pragma once

#include "base/array.h"
#include "model/arch_id.h"
#include "model/code.h"

struct mode_change {
	size_t offset;
	enum code_mode mode;
};

struct code_stretch {
	enum arch_id arch;
	struct code code;
	ARRAY(struct mode_change) modes; /* for 32-bit ARM: in order, and the first at 0 */
};

/* To an empty file. The error says only the cause. */
struct error *code_image_write(const struct code_stretch *stretch, int fd);
