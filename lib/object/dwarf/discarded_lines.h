/*
 * The lines of a function that the linker discarded start at address 0, and in a position-
 * independent file they can reach into real code. libdw sorts a unit's rows by address alone, which
 * would mix the two.
 */
#pragma once

#include "debug_sections.h"

/* Moves them far away, in the handle's private copy. Call it before libdw reads the unit's lines.
 */
void discarded_lines_move(const struct dwarf_handle *handle, const struct elf_file *file,
			  uint64_t table_offset);
