#include "layout.h"

#include <string.h>

#define FIRST_TO_DESCRIBE_ITSELF 13
#define FINAL_RELEASE 0xf

/* These are words of _Py_DebugOffsets. */
#define WORD_OF_VERSION 1
#define WORD_OF_FREE_THREADED 2

/* The numbers are what offsetof() gives with that version's headers, in the order of the fields. */
static const struct python_release {
	uint8_t minor, word_size;
	/* Offsets; or, for any word size, which word of _Py_DebugOffsets holds each. */
	uint8_t places[PYTHON_FIELDS];
} releases[] = {
	/* clang-format off */
	{11, 8, {40, 0, 16,  8, 160, 56, 32, 48, 56, 69, 112, 128, 136, 72, 184,  8, 16, 32, 32, 16, 48}},
	{11, 4, {28, 0, 16,  4,  92, 40, 16, 24, 28, 37,  80,  88,  92, 48, 116,  4,  8, 16, 16,  8, 24}},
	{12, 8, {40, 0, 72,  8, 144, 56,  0,  8, 56, 70, 112, 128, 136, 68, 192,  8, 16, 32, 32, 16, 40}},
	{12, 4, {28, 0, 64,  4,  84, 40,  0,  4, 28, 38,  80,  88,  92, 44, 124,  4,  8, 16, 16,  8, 20}},
	{13, 0, { 5, 8,  9, 21,  25, 23, 30, 29, 31, 33,  35,  37,  38, 39,  43, 45, 65, 66, 68, 69, 70}},
	{14, 0, { 5, 8,  9, 24,  28, 26, 33, 32, 34, 36,  40,  42,  43, 44,  48, 51, 75, 76, 78, 79, 80, 38, 49}},
	{15, 0, { 5, 8,  9, 24,  31, 26, 41, 40, 42, 44,  48,  50,  51, 52,  56, 59, 87, 88, 90, 91, 92, 46, 57}},
	/* clang-format on */
};

/* Layouts change until the final release. */
static const struct python_release *release_of(uint32_t version, unsigned word_size)
{
	if (version >> 24 != 3 || (version >> 4 & 0xf) != FINAL_RELEASE)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(releases); i++)
		if (releases[i].minor == (version >> 16 & 0xff) &&
		    (!releases[i].word_size || releases[i].word_size == word_size))
			return &releases[i];
	return NULL;
}

bool python_version_is_known(uint32_t version, unsigned word_size)
{
	return release_of(version, word_size);
}

static uint64_t debug_word(struct peek *peek, uint64_t runtime_state, size_t index)
{
	return peek_number(peek, runtime_state + index * sizeof(uint64_t), sizeof(uint64_t));
}

static bool read_debug_offsets(struct python_layout *layout, const struct python_release *release,
			       struct peek *peek, uint64_t runtime_state)
{
	uint64_t cookie = debug_word(peek, runtime_state, 0);
	uint64_t version = debug_word(peek, runtime_state, WORD_OF_VERSION);

	for (size_t i = 0; i < PYTHON_FIELDS && release->places[i]; i++)
		layout->offsets[i] = debug_word(peek, runtime_state, release->places[i]);
	if (release->minor >= 14 && debug_word(peek, runtime_state, WORD_OF_FREE_THREADED))
		layout->text_kind_bit = 8;
	return !peek->failed && memcmp(&cookie, "xdebugpy", sizeof(cookie)) == 0 &&
	       release_of(version, peek->word_size) == release;
}

bool python_layout_read(struct python_layout *layout, uint32_t version, struct peek *peek,
			uint64_t runtime_state)
{
	const struct python_release *release = release_of(version, peek->word_size);
	bool is_3_11 = release->minor == 11;

	*layout = (struct python_layout){.text_kind_bit = 2,
					 .has_cframes = release->minor < FIRST_TO_DESCRIBE_ITSELF,
					 .cframe_top = is_3_11 ? peek->word_size : 0};
	if (layout->has_cframes) {
		for (size_t i = 0; i < PYTHON_FIELDS; i++)
			layout->offsets[i] = release->places[i];
	} else if (!read_debug_offsets(layout, release, peek, runtime_state)) {
		return false;
	}
	layout->text_wide_data =
		layout->offsets[TEXT_ASCII_DATA] + (is_3_11 ? 3 : 2) * peek->word_size;
	return true;
}
