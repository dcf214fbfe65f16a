/* The keys that say where in the code a sample landed. */
#include "profile/sort_key.h"

#define SYMBOL_FIELDS (BIT(FIELD_SYMBOL) | BIT(FIELD_SYMBOL_ADDRESS) | MODULE_FIELDS)
#define LINE_FIELDS                                                                                \
	(BIT(FIELD_FILE) | BIT(FIELD_LINE) | BIT(FIELD_OUTER_FILE) | BIT(FIELD_OUTER_LINE))

static const struct location *location_of(const struct key_context *context,
					  struct code_place place)
{
	return recording_location(context->profile->recording, place.location);
}

static const struct source_frame *frame_of(const struct key_context *context,
					   struct code_place place)
{
	const struct source_frame *frames;

	symbolizer_frames(context->profile->symbolizer, place.location, true, &frames);
	return &frames[place.inline_level];
}

static struct key_part pc_of(const struct key_context *context, struct code_place place)
{
	return (struct key_part){location_of(context, place)->module,
				 location_of(context, place)->address};
}

const struct sort_key sort_key_pc = {"pc", .fields = BIT(FIELD_PC) | SYMBOL_FIELDS | LINE_FIELDS,
				     .of_place = pc_of};

static struct key_part symbol_of(const struct key_context *context, struct code_place place)
{
	return (struct key_part){
		.major = symbolizer_symbol_id(context->profile->symbolizer, place.location)};
}

const struct sort_key sort_key_symbol = {"symbol", "sym", SYMBOL_FIELDS, .of_place = symbol_of};

/* Code without lines falls back on its function. */
static struct key_part line_of(const struct key_context *context, struct code_place place)
{
	const struct source_frame *frame = frame_of(context, place);
	uint32_t symbol = frame->line && frame->file ? 0 : symbol_of(context, place).major + 1;

	return (struct key_part){(uintptr_t)frame->file, key_pair(frame->line, symbol)};
}

const struct sort_key sort_key_line = {"line", "srcline",
				       LINE_FIELDS | BIT(FIELD_SYMBOL) | BIT(FIELD_MODULE),
				       .of_place = line_of, .tells_frames_apart = true};

static struct key_part module_of(const struct key_context *context, struct code_place place)
{
	return (struct key_part){
		.major = symbolizer_whole_module(context->profile->symbolizer,
						 location_of(context, place)->module)};
}

/* Code without files falls back on its module. */
static struct key_part file_of(const struct key_context *context, struct code_place place)
{
	const char *file = frame_of(context, place)->file;

	return (struct key_part){(uintptr_t)file, file ? 0 : module_of(context, place).major};
}

const struct sort_key sort_key_file = {"file", "srcfile", BIT(FIELD_FILE) | BIT(FIELD_MODULE),
				       .of_place = file_of, .tells_frames_apart = true};

const struct sort_key sort_key_module = {"module", "dso", MODULE_FIELDS, .of_place = module_of};

uint64_t key_card(const struct key_context *context, uint32_t location)
{
	const struct profile *profile = context->profile;
	bool is_return = recording_location(profile->recording, location)->kind == LOCATION_RETURN;

	return (symbolizer_address(profile->symbolizer, location) - is_return) &
	       ~(context->card_size - 1);
}

static struct key_part card_of(const struct key_context *context, struct code_place place)
{
	return (struct key_part){location_of(context, place)->module,
				 key_card(context, place.location)};
}

const struct sort_key sort_key_card = {
	"card", .fields = BIT(FIELD_CARD) | BIT(FIELD_SYMBOLS) | MODULE_FIELDS,
	.of_place = card_of};
