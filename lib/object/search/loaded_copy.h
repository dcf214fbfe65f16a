/* The last resort for a file that is gone: what a process has loaded of it. */
#pragma once

#include "lib/object/elf/elf_file.h"

/*
 * A file without section headers, made from the process's memory: its code, unwind tables and
 * exported names. NULL if that cannot be read, or is not the mapping's file.
 */
struct elf_file *loaded_copy_open(uint32_t pid, const struct raw_mapping *mapping);
