/* Errors that carry their message. A function that can fail returns one, or NULL for success. */
#pragma once

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct error {
	int code; /* errno, or 0 */
	char *message;
};

__attribute__((returns_nonnull)) PRINTF_LIKE(1) struct error *error_new(const char *format, ...);

/* "MESSAGE: strerror(code)". */
__attribute__((returns_nonnull))
PRINTF_LIKE(2) struct error *error_errno(int code, const char *format, ...);

/* strerror(code) alone, for a caller to wrap. */
__attribute__((returns_nonnull)) struct error *error_cause(int code);

/* Puts "CONTEXT: " before the message. NULL stays NULL, so a call can be wrapped as it is. */
PRINTF_LIKE(2) struct error *error_wrap(struct error *error, const char *format, ...);

/* Keeps `first` if there is one, and frees the other. */
struct error *error_first(struct error *first, struct error *second);

void error_free(struct error *error);

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
	do {                                                                                       \
		struct error *tried_ = (call);                                                     \
		if (tried_)                                                                        \
			return tried_;                                                             \
	} while (0)
