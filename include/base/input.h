/* A file or pipe read from start to end. gzip, xz and zstd are undone on the way. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

struct input;

/* "-" is standard input. Errors here and below say the cause, but not the path. */
struct error *input_open(const char *path, struct input **input);

/* `bytes` must outlive the input. */
struct error *input_open_memory(const void *bytes, size_t size, struct input **input);

/*
 * Shows what comes next without consuming it: at least `wanted` bytes unless the input ends first,
 * and often more. They stay until the next peek. Memory grows only with bytes that are there.
 */
struct error *input_peek(struct input *input, size_t wanted, const uint8_t **bytes, size_t *size);

/* Steps over bytes that the last peek showed. */
void input_consume(struct input *input, size_t size);

/* Bytes consumed so far. */
uint64_t input_position(const struct input *input);

/* The descriptor of an uncompressed regular file, for pread() alone; else -1. */
int input_seekable_fd(const struct input *input);

/* The input ended because its compression is cut off or damaged. */
bool input_is_damaged(const struct input *input);

void input_destroy(struct input *input);
DEFINE_AUTO(input)
