/* The extents of functions, from the entries of .eh_frame and .debug_frame. */
#pragma once

#include "lib/object/elf/elf_file.h"
#include "model/symbol_table.h"

/* Appends a nameless symbol for each entry that covers code. */
void frame_ranges_read(const struct elf_file *file, struct symbols *ranges);

/* The address of .eh_frame according to .eh_frame_hdr, or 0. */
uint64_t frame_ranges_locate(const struct code *index, unsigned word_size);
