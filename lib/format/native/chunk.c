#include "chunk.h"

#include <inttypes.h>

#include "base/compress.h"
#include "base/content.h"
#include "base/limits.h"

static const uint8_t chunk_marker[8] = {0xa7, 'c', 'h', 'u', 'n', 'k', 0x5e, 0xc9};

enum {
	MAGIC_SIZE = sizeof(RECORDING_MAGIC) - 1,
	MAJOR_VERSION = 2,
	MINOR_VERSION = 0,
	CHECKSUM_SIZE = 4,
	FILE_HEADER_SIZE = 16,
	CHUNK_HEADER_SIZE = 32,
	FLAG_SKIPPABLE = 1,
	/* Stack copies come by the megabyte, and a slow board must keep up with them. */
	FAST_COMPRESSION_FROM = 128 << 10,
	FAST_LEVEL = -7,
	USUAL_LEVEL = 3,
};

static void put_checksum_of_last(struct buffer *out, size_t size)
{
	buffer_put_u32(out, checksum_crc32(out->bytes + out->size - size, size));
}

static bool ends_in_its_checksum(const uint8_t *header, size_t size)
{
	struct cursor stored = cursor_over(header + size - CHECKSUM_SIZE, CHECKSUM_SIZE, false);

	return cursor_u32(&stored) == checksum_crc32(header, size - CHECKSUM_SIZE);
}

void data_put_file_header(struct buffer *out)
{
	buffer_put(out, RECORDING_MAGIC, MAGIC_SIZE);
	buffer_put_u16(out, MAJOR_VERSION);
	buffer_put_u16(out, MINOR_VERSION);
	put_checksum_of_last(out, FILE_HEADER_SIZE - CHECKSUM_SIZE);
}

struct error *data_get_file_header(struct input *input)
{
	const uint8_t *bytes;
	size_t size;

	TRY(input_peek(input, FILE_HEADER_SIZE, &bytes, &size));
	if (size < FILE_HEADER_SIZE)
		return error_new("the recording is cut off inside its header; record it again");
	if (!ends_in_its_checksum(bytes, FILE_HEADER_SIZE))
		return error_new("the recording's header is damaged, or of a newer format version; "
				 "copy the file again, or use a newer armprof");

	struct cursor in = cursor_over(bytes + MAGIC_SIZE, size - MAGIC_SIZE, false);
	unsigned major = cursor_u16(&in), minor = cursor_u16(&in);

	if (!major || major > MAJOR_VERSION)
		return error_new("is a recording in format version %u.%u, and this armprof reads "
				 "versions up to %u; use a newer armprof",
				 major, minor, MAJOR_VERSION);
	input_consume(input, FILE_HEADER_SIZE);
	return NULL;
}

struct error *data_put_chunk(struct buffer *out, const struct chunk *chunk)
{
	const struct buffer *contents = &chunk->contents;
	AUTO_BUFFER struct buffer packed = {0};

	TRY(compress_zstd(contents->bytes, contents->size,
			  contents->size >= FAST_COMPRESSION_FROM ? FAST_LEVEL : USUAL_LEVEL,
			  &packed));
	if (MAX(contents->size, packed.size) > LIMIT_CHUNK)
		return error_new("a chunk would be above the format's limit of %u bytes",
				 LIMIT_CHUNK);
	buffer_put(out, chunk_marker, sizeof(chunk_marker));
	buffer_put_u16(out, chunk->kind);
	buffer_put_u16(out, chunk->skippable ? FLAG_SKIPPABLE : 0);
	buffer_put_u32(out, chunk->sequence);
	buffer_put_u32(out, packed.size);
	buffer_put_u32(out, contents->size);
	buffer_put_u32(out, checksum_crc32(packed.bytes, packed.size));
	put_checksum_of_last(out, CHUNK_HEADER_SIZE - CHECKSUM_SIZE);
	buffer_put(out, packed.bytes, packed.size);
	return NULL;
}

/* Leaves the input at the next marker after its first byte, or at its end. */
static struct error *resynchronize(struct input *input, enum chunk_status *status)
{
	const uint8_t *bytes, *marker = NULL;
	size_t size;

	*status = CHUNK_DAMAGED;
	input_consume(input, 1);
	while (!marker) {
		TRY(input_peek(input, sizeof(chunk_marker), &bytes, &size));
		if (size < sizeof(chunk_marker)) {
			input_consume(input, size);
			break;
		}
		marker = memmem(bytes, size, chunk_marker, sizeof(chunk_marker));
		input_consume(input,
			      marker ? (size_t)(marker - bytes) : size - sizeof(chunk_marker) + 1);
	}
	return NULL;
}

static struct error *unpack(const uint8_t *packed, size_t packed_size, size_t size,
			    struct buffer *contents)
{
	contents->size = 0;
	TRY(decompress(COMPRESSION_ZSTD, packed, packed_size, size, contents));
	return contents->size == size ? NULL : error_new("it is shorter than its header says");
}

struct error *data_get_chunk(struct input *input, struct chunk *chunk, enum chunk_status *status)
{
	const uint8_t *bytes;
	size_t available;

	TRY(input_peek(input, CHUNK_HEADER_SIZE, &bytes, &available));
	*status = available ? CHUNK_CUT_OFF : CHUNK_NONE_LEFT;
	if (available < CHUNK_HEADER_SIZE)
		return NULL;
	if (memcmp(bytes, chunk_marker, sizeof(chunk_marker)) != 0 ||
	    !ends_in_its_checksum(bytes, CHUNK_HEADER_SIZE))
		return resynchronize(input, status);

	struct cursor in = cursor_over(bytes, CHUNK_HEADER_SIZE, false);

	cursor_take(&in, sizeof(chunk_marker));
	chunk->kind = cursor_u16(&in);
	chunk->skippable = cursor_u16(&in) & FLAG_SKIPPABLE;
	chunk->sequence = cursor_u32(&in);

	uint32_t packed_size = cursor_u32(&in), size = cursor_u32(&in), checksum = cursor_u32(&in);

	if (MAX(packed_size, size) > LIMIT_CHUNK)
		return error_new("chunk %" PRIu32 " claims %" PRIu32
				 " bytes, above the limit of %u",
				 chunk->sequence, MAX(packed_size, size), LIMIT_CHUNK);
	TRY(input_peek(input, CHUNK_HEADER_SIZE + packed_size, &bytes, &available));
	if (available < CHUNK_HEADER_SIZE + packed_size)
		return NULL;
	/* Bytes may be missing from the middle, so its size does not say where the next one is. */
	if (checksum_crc32(bytes + CHUNK_HEADER_SIZE, packed_size) != checksum)
		return resynchronize(input, status);
	TRY(error_wrap(unpack(bytes + CHUNK_HEADER_SIZE, packed_size, size, &chunk->contents),
		       "chunk %" PRIu32 " is malformed", chunk->sequence));
	input_consume(input, CHUNK_HEADER_SIZE + packed_size);
	*status = CHUNK_READ;
	return NULL;
}
