/* GNU build IDs, of ELF files and of the running kernel. */
#pragma once

#include "base/cursor.h"
#include "model/module.h"

/* Finds one in a run of ELF notes. */
bool build_id_from_notes(struct cursor notes, struct build_id *id);
