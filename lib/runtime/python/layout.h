/* Where each version of CPython keeps what is read of it. */
#pragma once

#include "lib/runtime/peek.h"

/* The comments give CPython's names. */
enum python_field {
	FIRST_INTERPRETER, /* _PyRuntimeState: interpreters.head */
	NEXT_INTERPRETER,  /* PyInterpreterState: next, threads.head */
	FIRST_THREAD,
	NEXT_THREAD, /* PyThreadState: next, native_thread_id, and cframe or current_frame */
	THREAD_TID,
	THREAD_TOP,
	FRAME_CODE, /* _PyInterpreterFrame */
	FRAME_CALLER,
	FRAME_INSTRUCTION,
	FRAME_OWNER,
	CODE_FILE, /* PyCodeObject */
	CODE_NAME,
	CODE_LINE_TABLE,
	CODE_FIRST_LINE,
	CODE_INSTRUCTIONS,
	OBJECT_TYPE, /* ob_type, ob_size, ob_sval */
	OBJECT_SIZE,
	BYTES_DATA,
	TEXT_STATE, /* PyASCIIObject, and its size */
	TEXT_LENGTH,
	TEXT_ASCII_DATA,
	FRAME_COPY_INDEX, /* tlbc_index and co_tlbc: 0 unless threads have their own instructions */
	CODE_COPIES,
	PYTHON_FIELDS
};

struct python_layout {
	uint32_t offsets[PYTHON_FIELDS];
	uint32_t text_wide_data; /* the size of PyCompactUnicodeObject */
	unsigned text_kind_bit;
	bool has_cframes;
	uint32_t cframe_top; /* _PyCFrame: current_frame, which `previous` follows */
};

/* `version` is as PY_VERSION_HEX. */
bool python_version_is_known(uint32_t version, unsigned word_size);

#define PYTHON_KNOWN_VERSIONS "3.11 to 3.15"

/* For a known version. From 3.13, the process's _PyRuntime tells the offsets. */
bool python_layout_read(struct python_layout *layout, uint32_t version, struct peek *peek,
			uint64_t runtime_state);
