/* One function's instructions, with their samples and source lines. */
#pragma once

#include "disassemble.h"
#include "output/annotate.h"
#include "source_files.h"

/* An instruction or, where those cannot be had, a sampled address. */
struct listing_row {
	uint64_t address;
	uint64_t samples, weight;
	const struct instruction *instruction;
	const char *target; /* the symbol at an address that the instruction names, or NULL */
	uint64_t target_offset;
	const struct source_frame *inner, *outer; /* the same unless the code is inlined */
};

/* What is listed: a symbol's code, and in it the samples of one function. */
struct listing_subject {
	uint32_t location;			/* one of those samples' */
	const struct source_function *function; /* NULL for all that landed in the symbol */
	uint64_t samples, weight;		/* with those of the function's other copies */
};

struct listing {
	struct profile *profile;
	struct listing_subject subject;
	const struct symbol_info *symbol;
	struct object *object;	     /* NULL if the module's file is not at hand */
	const char *instruction_set; /* NULL without instructions */
	uint64_t samples, weight;
	ARRAY(struct listing_row) rows; /* in order of address; never empty */
	struct disassembly disassembly;
};

struct listing *listing_create(struct profile *profile, const struct listing_subject *subject,
			       const struct annotate_options *options, struct warnings *notes);
void listing_destroy(struct listing *listing);
DEFINE_AUTO(listing)

/*
 * Disassembles the code of a listing whose rows are its sampled addresses. `bias` is a row's
 * address less its address in the file.
 */
struct error *listing_disassemble(struct listing *listing, uint64_t bias, const char *objdump);

struct listing_printer {
	const struct annotate_options *options;
	const struct terminal *terminal;
	struct source_files sources;
	struct warnings *notes;
};

void listing_print(const struct listing *listing, struct listing_printer *printer);

/* The parts of listing_print(). */
void listing_print_metrics(const struct listing *listing, const struct listing_printer *printer);
void listing_print_lines(const struct listing *listing, struct listing_printer *printer);
void listing_print_share(const struct listing *listing, const struct terminal *terminal,
			 uint64_t samples, uint64_t weight);

/* Escaped, and for C++ cut to a length that leaves the line readable. */
void listing_print_name(FILE *out, const char *name);

/* Ends a line with "file.c:12  text", and where `outer` is another frame, its calling line. */
void listing_print_place(struct listing_printer *printer, const struct source_frame *inner,
			 const struct source_frame *outer);
