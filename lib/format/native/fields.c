#include "fields.h"

/* A key is a tag times two, plus this if a block follows rather than a varint. */
#define HOLDS_BLOCK 1U

static uint64_t number_at(const struct stored_field *field, const void *member)
{
	uint64_t number;

	if (field->type == STORED_U32)
		return *(const uint32_t *)member;
	memcpy(&number, member, sizeof(number));
	return number;
}

void data_put_fields(struct buffer *out, const struct stored_field *fields, const void *owner)
{
	AUTO_BUFFER struct buffer text = {0};

	for (const struct stored_field *field = fields; field->tag; field++) {
		const void *member = (const char *)owner + field->offset;

		if (field->type != STORED_STRING && number_at(field, member)) {
			buffer_put_varint(out, field->tag << 1);
			buffer_put_varint(out, number_at(field, member));
		} else if (field->type == STORED_STRING && *(const char *const *)member) {
			data_put_string(&text, *(const char *const *)member);
			data_put_tagged(out, field->tag << 1 | HOLDS_BLOCK, &text);
		}
	}
}

void data_put_field_block(struct buffer *out, const struct stored_field *fields, const void *owner)
{
	AUTO_BUFFER struct buffer block = {0};

	data_put_fields(&block, fields, owner);
	data_put_block(out, &block);
}

static const struct stored_field *find_field_by_key(const struct stored_field *field, uint64_t key)
{
	for (; field->tag; field++)
		if (key == (field->tag << 1 | (field->type == STORED_STRING ? HOLDS_BLOCK : 0)))
			return field;
	return NULL;
}

static void get_member(struct cursor *in, enum stored_type type, void *member,
		       struct recording *recording)
{
	if (type == STORED_STRING) {
		struct cursor block = data_get_block(in);

		*(const char **)member = data_get_string(&block, recording);
		data_check_part(in, &block);
	} else if (type == STORED_U32) {
		*(uint32_t *)member = data_get_u32(in);
	} else {
		uint64_t number = cursor_varint(in);

		memcpy(member, &number, sizeof(number));
	}
}

void data_get_fields(struct cursor *in, const struct stored_field *fields, void *owner,
		     struct recording *recording)
{
	while (in->left) {
		uint64_t key = cursor_varint(in);
		const struct stored_field *field = find_field_by_key(fields, key);

		if (field)
			get_member(in, field->type, (char *)owner + field->offset, recording);
		else if (key & HOLDS_BLOCK)
			data_get_block(in);
		else
			cursor_varint(in);
	}
}

void data_get_field_block(struct cursor *in, const struct stored_field *fields, void *owner,
			  struct recording *recording)
{
	struct cursor block = data_get_block(in);

	data_get_fields(&block, fields, owner, recording);
	data_check_part(in, &block);
}

void data_get_untagged_fields(struct cursor *in, const struct stored_field *fields, size_t count,
			      void *owner)
{
	for (size_t i = 0; i < count; i++)
		get_member(in, fields[i].type, (char *)owner + fields[i].offset, NULL);
}
