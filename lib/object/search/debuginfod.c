#include "debuginfod.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define LIBRARY "libdebuginfod.so.1"

static struct error *ask(void *library, enum download what, const struct build_id *id, char **path)
{
	void *(*begin)(void) = dlsym(library, "debuginfod_begin");
	void (*end)(void *) = dlsym(library, "debuginfod_end");
	int (*find)(void *, const unsigned char *, int, char **) =
		dlsym(library, what == DOWNLOAD_EXECUTABLE ? "debuginfod_find_executable"
							   : "debuginfod_find_debuginfo");
	void *client = begin && end && find ? begin() : NULL;

	if (!client)
		return error_new(LIBRARY " could not be started");

	int fd = find(client, id->bytes, id->size, path);

	end(client);
	if (fd == -ENOENT)
		return error_new("the debuginfod servers do not have it");
	if (fd < 0)
		return error_errno(-fd, "debuginfod");
	close(fd);
	return NULL;
}

struct error *debuginfod_download(enum download what, const struct build_id *id, char **path)
{
	const char *servers = getenv("DEBUGINFOD_URLS");

	if (!servers || !*servers)
		return error_new("DEBUGINFOD_URLS names no server for --debuginfod");

	/* Naming dlopen() directly would make every static link warn. There, this finds nothing. */
	void *(*load)(const char *, int) = dlsym(RTLD_DEFAULT, "dlopen");

	if (!load)
		return error_new("a static armprof cannot use debuginfod");

	void *library = load(LIBRARY, RTLD_NOW | RTLD_NODELETE);

	if (!library)
		return error_new("debuginfod needs " LIBRARY ", which is not installed");

	struct error *error = ask(library, what, id, path);

	dlclose(library);
	return error;
}
