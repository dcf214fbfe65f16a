/* The MD5 sums of source files that a DWARF 5 line table can list, and that libdw does not give. */
#pragma once

#include "base/cursor.h"
#include "debug_sections.h"

/* The bytes of that table's list of files, among which the sums lie; empty if it has none. */
struct cursor line_header_sums(const struct dwarf_handle *handle, const struct elf_file *file,
			       uint64_t table_offset);
