/*
 * libelf and libdw answer a failed allocation as they answer a table that is not there, so names
 * would go missing in silence; and libdw uses some of its allocations unchecked.
 */
#pragma once

/* Returns errno, which the end of the watch restores. */
int library_memory_begin(void);
void library_memory_end(const int *before);

/* From here to the end of the scope, a library that runs out of memory ends the process as usual.
 */
#define WATCH_LIBRARY_MEMORY()                                                                     \
	__attribute__((cleanup(library_memory_end), unused)) int errno_before_ =                   \
		library_memory_begin()
