#include "script_names.h"

#include "model/script_code.h"

static bool find_frames(struct naming *naming, uint32_t module, uint64_t address, bool lines,
			struct object_frames *frames)
{
	(void)lines;
	frames->count = 0;
	array_push(frames,
		   (struct object_frame){.file = recording_module(naming->recording, module)->path,
					 .line = script_line(address)});
	return true;
}

const struct name_provider script_names = {
	.module_kinds = KIND_BIT(MODULE_SCRIPT),
	.find_frames = find_frames,
};
