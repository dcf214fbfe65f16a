/* The key that says in which function of the source a sample landed, inlined or not. */
#include "profile/sort_key.h"

static struct key_part function_of(const struct key_context *context, struct code_place place)
{
	const uint32_t *ids;

	source_functions_at(context->profile->functions, place.location, &ids);
	return (struct key_part){.major = ids[place.inline_level]};
}

const struct sort_key sort_key_function = {
	"function", .fields = BIT(FIELD_FUNCTION) | BIT(FIELD_INLINED) | MODULE_FIELDS,
	.of_place = function_of, .tells_frames_apart = true};
