#include "model/module.h"

#include <string.h>

bool identity_is_known(const struct identity *identity)
{
	return identity->build_id.size || identity->code_hash;
}

bool identity_matches(const struct identity *a, const struct identity *b)
{
	if (a->build_id.size && b->build_id.size)
		return a->build_id.size == b->build_id.size &&
		       memcmp(a->build_id.bytes, b->build_id.bytes, a->build_id.size) == 0;
	return a->code_hash && a->code_hash == b->code_hash;
}
