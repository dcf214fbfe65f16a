/*
 * Touching a mapped page that its file no longer has raises SIGBUS, and anyone may truncate a
 * target's library. In the files that are guarded here such a page becomes zeroes, and
 * elf_file_has_changed() notices. Any other SIGBUS ends the process.
 */
#pragma once

#include <libelf.h>

/* elf_begin(), with the file guarded. */
Elf *truncation_begin(int fd, Elf_Cmd command);

/* Guards a file that libdw has mapped by itself, until the end of `owner`. */
void truncation_guard(Elf *mapped, const Elf *owner);

/* elf_end(), for any handle. */
void truncation_end(Elf *elf);
