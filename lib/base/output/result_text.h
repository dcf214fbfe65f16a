/* Tells the text that stat, flame and export write from a user's own. */
#pragma once

#include <stdbool.h>

/* By the start of the file that `fd` reads. */
bool is_result_text(int fd);
