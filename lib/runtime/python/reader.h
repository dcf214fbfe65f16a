/* Copies the frames of one process's threads. */
#pragma once

#include "model/arch_id.h"
#include "model/runtime_reader.h"

struct python_process {
	uint32_t version; /* a known one, as PY_VERSION_HEX */
	unsigned word_size;
	enum arch_id kernel;
	uint64_t runtime_state, code_type; /* run-time addresses of _PyRuntime and PyCode_Type */
};

struct runtime_reader python_reader_create(const struct python_process *process);
