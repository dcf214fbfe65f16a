#include "encoding.h"

#include "base/limits.h"

void data_put_block(struct buffer *out, struct buffer *block)
{
	buffer_put_varint(out, block->size);
	buffer_put(out, block->bytes, block->size);
	block->size = 0;
}

struct cursor data_get_block(struct cursor *in)
{
	return cursor_split(in, cursor_varint(in));
}

void data_put_tagged(struct buffer *out, unsigned tag, struct buffer *block)
{
	buffer_put_varint(out, tag);
	data_put_block(out, block);
}

void data_put_string(struct buffer *out, const char *text)
{
	static const char ellipsis[3] = {'.', '.', '.'};
	size_t whole = text ? strlen(text) : 0, length = MIN(whole, LIMIT_STRING);

	buffer_put_varint(out, text ? length + 1 : 0);
	buffer_put(out, text, length);
	if (length < whole)
		memcpy(out->bytes + out->size - sizeof(ellipsis), ellipsis, sizeof(ellipsis));
}

const char *data_get_string(struct cursor *in, struct recording *recording)
{
	size_t coded = data_get_up_to(in, LIMIT_STRING + 1);
	const char *text = coded ? (const char *)cursor_take(in, coded - 1) : NULL;

	return text ? string_pool_add_span(&recording->strings, text, coded - 1) : NULL;
}

uint64_t data_get_up_to(struct cursor *in, uint64_t max)
{
	uint64_t value = cursor_varint(in);

	if (value <= max)
		return value;
	cursor_fail(in);
	return 0;
}

void data_put_delta(struct buffer *out, uint64_t value, uint64_t *previous)
{
	buffer_put_zigzag(out, (int64_t)(value - *previous));
	*previous = value;
}

uint64_t data_get_delta(struct cursor *in, uint64_t *previous)
{
	return *previous += (uint64_t)cursor_zigzag(in);
}

void data_put_column(struct buffer *out, unsigned tag, struct buffer *column)
{
	for (size_t i = 0; i < column->size; i++)
		if (column->bytes[i]) {
			data_put_tagged(out, tag, column);
			break;
		}
	column->size = 0;
}
