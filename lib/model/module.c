#include "model/module.h"

#include <string.h>
#include <sys/param.h>

/* Older perf.data files pad a short ID with zeroes, and perf keeps 20 bytes of a long one. */
bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	const size_t perf_size = 20;
	const struct build_id *longer = a->size > b->size ? a : b;
	size_t common = MIN(a->size, b->size);

	if (!common || memcmp(a->bytes, b->bytes, common) != 0)
		return false;
	for (size_t i = common; i < MIN(longer->size, perf_size); i++)
		if (longer->bytes[i])
			return false;
	return true;
}

bool identity_is_known(const struct identity *identity)
{
	return identity->build_id.size || identity->code_hash;
}

bool identity_matches(const struct identity *a, const struct identity *b)
{
	if (a->build_id.size && b->build_id.size)
		return build_id_equal(&a->build_id, &b->build_id);
	return a->code_hash && a->code_hash == b->code_hash;
}
