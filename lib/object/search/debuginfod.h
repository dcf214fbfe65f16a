/* Downloads through libdebuginfod, which is loaded only when the user asks for the network. */
#pragma once

#include "base/error.h"
#include "model/record.h"

enum download {
	DOWNLOAD_EXECUTABLE,
	DOWNLOAD_DEBUG_FILE
};

/* Gives the path in the client's cache, for the caller to free. */
struct error *debuginfod_download(enum download what, const struct build_id *id, char **path);
