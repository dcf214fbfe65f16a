/*
 * libelf and libdw answer a failed allocation as they answer a table that is not there, so names
 * would go missing in silence. Only errno tells the two apart.
 */
#pragma once

#include <errno.h>

static inline int library_memory_begin(void)
{
	int before = errno;

	errno = 0;
	return before;
}

void library_memory_end(const int *before);

/* From here to the end of the scope, running out of memory ends the process. */
#define WATCH_LIBRARY_MEMORY()                                                                     \
	__attribute__((cleanup(library_memory_end), unused)) int errno_before_ =                   \
		library_memory_begin()
