/* The members of a struct as tagged fields: a reader skips those that it does not know. */
#pragma once

#include "encoding.h"

enum stored_type {
	STORED_U32,
	STORED_U64,
	STORED_DOUBLE,
	STORED_STRING
};

/* A table of them ends with tag 0. */
struct stored_field {
	unsigned tag;
	enum stored_type type;
	size_t offset;
};

/* clang-format off */
#define STORED_FIELD(tag, owner, member)                                                           \
	{tag,                                                                                      \
	 _Generic(((owner *)0)->member, uint32_t: STORED_U32, uint64_t: STORED_U64,                \
		  double: STORED_DOUBLE, const char *: STORED_STRING),                             \
	 offsetof(owner, member)}
/* clang-format on */

/* Members that are 0 or NULL are left out. */
void data_put_fields(struct buffer *out, const struct stored_field *fields, const void *owner);

/* The same as a block. */
void data_put_field_block(struct buffer *out, const struct stored_field *fields, const void *owner);

/* Reads the rest of `in`. Members that it does not mention stay as they are. */
void data_get_fields(struct cursor *in, const struct stored_field *fields, void *owner,
		     struct recording *recording);

void data_get_field_block(struct cursor *in, const struct stored_field *fields, void *owner,
			  struct recording *recording);

/* Reads the first `count`, which are numbers, as version 1.0 has them: bare and in order. */
void data_get_untagged_fields(struct cursor *in, const struct stored_field *fields, size_t count,
			      void *owner);
