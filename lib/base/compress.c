#include "base/compress.h"

#define ZLIB_CONST
#include <limits.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/limits.h"

enum {
	GZIP_WINDOW_BITS = 15 + 16,
	OUTPUT_STEP = 128 << 10
};

struct decompressor {
	enum compression kind;
	bool finished;
	z_stream gzip;
	lzma_stream xz;
	ZSTD_DCtx *zstd;
};

/* One call into a library: it takes from `in`, and fills the first `made` bytes of `out`. */
struct codec_step {
	struct cursor *in;
	uint8_t *out;
	size_t room, made;
};

enum compression compression_detect(const void *bytes, size_t size)
{
	if (size >= 3 && memcmp(bytes, "\x1f\x8b\x08", 3) == 0)
		return COMPRESSION_GZIP;
	if (size >= 6 && memcmp(bytes, "\xfd\x37zXZ\0", 6) == 0)
		return COMPRESSION_XZ;
	if (size >= 4 && memcmp(bytes, "\x28\xb5\x2f\xfd", 4) == 0)
		return COMPRESSION_ZSTD;
	return COMPRESSION_NONE;
}

static struct error *zstd_error(size_t result)
{
	if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
		memory_exhausted();
	return ZSTD_isError(result) ? error_new("zstd: %s", ZSTD_getErrorName(result)) : NULL;
}

struct error *compress_zstd(const void *bytes, size_t size, int level, struct buffer *out)
{
	size_t bound = ZSTD_compressBound(size);
	size_t result = ZSTD_compress(buffer_grow(out, bound), bound, bytes, size, level);

	out->size -= bound - (ZSTD_isError(result) ? 0 : result);
	return zstd_error(result);
}

struct error *compress_gzip(const void *bytes, size_t size, struct buffer *out)
{
	z_stream stream = {.next_in = bytes, .avail_in = size};

	if (size > UINT_MAX / 2)
		return error_new("gzip: more than 2 GiB of data");
	if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, 8,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		memory_exhausted();
	stream.avail_out = deflateBound(&stream, size);
	stream.next_out = buffer_grow(out, stream.avail_out);

	int result = deflate(&stream, Z_FINISH);

	out->size -= stream.avail_out;
	deflateEnd(&stream);
	return result == Z_STREAM_END ? NULL : error_new("gzip: %s", zError(result));
}

uint32_t checksum_crc32(const void *bytes, size_t size)
{
	return crc32_z(0, bytes, size);
}

static void start_xz(lzma_stream *stream)
{
	if (lzma_stream_decoder(stream, LIMIT_COMPRESSION_WINDOW, 0) != LZMA_OK)
		memory_exhausted();
}

struct decompressor *decompressor_create(enum compression kind)
{
	struct decompressor *decompressor = NEW(struct decompressor);

	decompressor->kind = kind;
	if (kind == COMPRESSION_XZ) {
		start_xz(&decompressor->xz);
	} else if (kind == COMPRESSION_GZIP) {
		if (inflateInit2(&decompressor->gzip, GZIP_WINDOW_BITS) != Z_OK)
			memory_exhausted();
	} else {
		decompressor->zstd = ZSTD_createDCtx();
		if (!decompressor->zstd)
			memory_exhausted();
		ZSTD_DCtx_setParameter(decompressor->zstd, ZSTD_d_windowLogMax,
				       __builtin_ctz(LIMIT_COMPRESSION_WINDOW));
	}
	return decompressor;
}

static struct error *step_gzip(struct decompressor *decompressor, struct codec_step *step)
{
	z_stream *stream = &decompressor->gzip;
	size_t offered = MIN(step->in->left, UINT_MAX);

	if (decompressor->finished)
		inflateReset(stream);
	stream->next_in = step->in->at;
	stream->avail_in = offered;
	stream->next_out = step->out;
	stream->avail_out = step->room;

	int result = inflate(stream, Z_NO_FLUSH);

	cursor_take(step->in, offered - stream->avail_in);
	step->made = step->room - stream->avail_out;
	decompressor->finished = result == Z_STREAM_END;
	if (result == Z_MEM_ERROR)
		memory_exhausted();
	if (result == Z_OK || result == Z_STREAM_END || result == Z_BUF_ERROR)
		return NULL;
	return error_new("gzip: %s", stream->msg ? stream->msg : zError(result));
}

static struct error *step_xz(struct decompressor *decompressor, struct codec_step *step)
{
	lzma_stream *stream = &decompressor->xz;

	if (decompressor->finished)
		start_xz(stream);
	stream->next_in = step->in->at;
	stream->avail_in = step->in->left;
	stream->next_out = step->out;
	stream->avail_out = step->room;

	lzma_ret result = lzma_code(stream, LZMA_RUN);

	cursor_take(step->in, step->in->left - stream->avail_in);
	step->made = step->room - stream->avail_out;
	decompressor->finished = result == LZMA_STREAM_END;
	if (result == LZMA_MEM_ERROR)
		memory_exhausted();
	if (result == LZMA_OK || result == LZMA_STREAM_END || result == LZMA_BUF_ERROR)
		return NULL;
	if (result == LZMA_MEMLIMIT_ERROR)
		return error_new("xz: its dictionary is above the limit of %u MiB",
				 LIMIT_COMPRESSION_WINDOW >> 20);
	return error_new("xz: damaged data");
}

static struct error *step_zstd(struct decompressor *decompressor, struct codec_step *step)
{
	ZSTD_inBuffer in = {.src = step->in->at, .size = step->in->left};
	ZSTD_outBuffer out = {.dst = step->out, .size = step->room};
	size_t result = ZSTD_decompressStream(decompressor->zstd, &out, &in);

	cursor_take(step->in, in.pos);
	step->made = out.pos;
	decompressor->finished = result == 0;
	return zstd_error(result);
}

struct error *decompressor_run(struct decompressor *decompressor, struct cursor *in, size_t room,
			       struct buffer *out)
{
	while (room && (in->left || !decompressor->finished)) {
		struct codec_step step = {.in = in, .room = MIN(room, OUTPUT_STEP)};
		size_t left = in->left;
		struct error *error;

		step.out = buffer_grow(out, step.room);
		if (decompressor->kind == COMPRESSION_GZIP)
			error = step_gzip(decompressor, &step);
		else if (decompressor->kind == COMPRESSION_XZ)
			error = step_xz(decompressor, &step);
		else
			error = step_zstd(decompressor, &step);
		out->size -= step.room - step.made;
		room -= step.made;
		if (error)
			return error;
		if (step.made < step.room && (!in->left || (!step.made && in->left == left)))
			break;
	}
	return NULL;
}

bool decompressor_is_finished(const struct decompressor *decompressor)
{
	return decompressor->finished;
}

void decompressor_destroy(struct decompressor *decompressor)
{
	if (decompressor->kind == COMPRESSION_GZIP)
		inflateEnd(&decompressor->gzip);
	lzma_end(&decompressor->xz);
	ZSTD_freeDCtx(decompressor->zstd);
	free(decompressor);
}

struct error *decompress(enum compression kind, const void *bytes, size_t size, size_t limit,
			 struct buffer *out)
{
	AUTO(decompressor) *decompressor = decompressor_create(kind);
	struct cursor in = cursor_over(bytes, size, false);
	size_t start = out->size;

	TRY(decompressor_run(decompressor, &in, MIN(limit, SIZE_MAX - 1) + 1, out));
	if (out->size - start > limit)
		return error_new("it expands beyond the limit of %zu bytes", limit);
	return decompressor->finished ? NULL : error_new("the compressed data is cut off");
}
