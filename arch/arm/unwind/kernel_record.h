/* Whether a function has pointed its frame pointer at a record that the kernel can read. */
#pragma once

#include "arch/arch.h"

bool a64_has_set_fp(const struct code_site *site);

/* The 32-bit kernel knows only the APCS layout. */
bool apcs_has_set_fp(const struct code_site *site);

/* As `is_kernel_entry` of struct arch, for the 32-bit kernel. */
bool arm_is_kernel_entry(const char *function);
