/* The -o of a command that makes its result from recordings. */
#pragma once

#include "base/output_file.h"
#include "model/recording.h"

/* As private as every file of `recording`, and never one of them. Narrows `options`. */
struct error *result_file_derive(const char *path, const struct recording *recording,
				 struct output_options *options);

/* Derives, opens and creates. A `path` of NULL is standard output. */
struct error *result_file_create(const char *path, const struct recording *recording,
				 struct output_options options, struct output_file **file);

/* Says where the text is that the result has displaced, if any. */
void result_file_note_backup(const struct output_file *file);

/* A reader that has had enough is no error. */
struct error *result_file_finish(struct output_file *file);
