/* Warnings about names and source lines that are missing. */
#include "model/warning_kind.h"

#define NO_NAMES "{path:file} has no names"
#define NO_LINES "{path:file} has no lines"

/* With no identity to compare, only the place of a file can say that it is the one. */
#define GIVE_FILES                                                                                 \
	"{unidentified?the recording has no build ID for it, so copy the build that ran to "       \
	"DIR{path} and pass --sysroot DIR|" FIND("the build that ran",                             \
						 "--sysroot or --debug-dir") "}"

#define FIND(what, options)                                                                        \
	"{searched?add " what                                                                      \
	"{build_id? (build ID {build_id})} to {searched}, which lacks it|pass " options            \
	" with " what "}"

/* `refusals` lists the files that were found and were of no use. */
#define ABOUT_FILE(fact, remedy) "{path} " fact "{refusals?: {refusals}}; " remedy

#define UNREAD                                                                                     \
	"the code of {path} has no names and ends its stacks: {cause}; keep the file in place "    \
	"and readable while recording"

WARNING_KIND(file_unread, WARNING_MISSING_SYMBOLS, ROUTINE, NO_NAMES, UNREAD);

WARNING_KIND(file_replaced_unread, WARNING_BINARY_CHANGED, SERIOUS, "{path:file} was replaced",
	     UNREAD);

WARNING_KIND(more_files_unread, WARNING_MISSING_SYMBOLS, ROUTINE,
	     "{count:count} more file{count:s} without names",
	     "{count:count} more file{count:s} could not be read{replaced? ({replaced:count} "
	     "deleted or replaced too soon)}, so that code has no names either; keep files in "
	     "place and readable while recording");

WARNING_KIND(file_overwritten, WARNING_BINARY_CHANGED, SERIOUS, "{path:file} was overwritten",
	     "{path} was overwritten while it was recorded, before all its names were read; report "
	     "with --debug-dir and a copy of the build that ran");

WARNING_KIND(file_is_other_build, WARNING_BINARY_CHANGED, SERIOUS, "{path:file} has changed",
	     ABOUT_FILE("is not the build that was recorded, so "
			"{unnamed?names and lines|its source lines} are missing",
			GIVE_FILES));

WARNING_KIND(names_not_found, WARNING_MISSING_SYMBOLS, ROUTINE, NO_NAMES,
	     ABOUT_FILE("has functions without names, and no file of its build was found",
			GIVE_FILES));

WARNING_KIND(lines_not_found, WARNING_MISSING_SYMBOLS, ROUTINE, NO_LINES,
	     ABOUT_FILE("has no source lines, as no file of its build was found", GIVE_FILES));

WARNING_KIND(file_damaged, WARNING_MISSING_SYMBOLS, SERIOUS, "{path:file} is damaged",
	     "{problem}; to have all names and lines of {path:file}, restore it, or keep a whole "
	     "copy under its path in DIR and pass --sysroot DIR");

WARNING_KIND(dwarf_file_missing, WARNING_MISSING_SYMBOLS, SERIOUS,
	     "{path:file} lacks inlined frames", "{problem}");

WARNING_KIND(file_stripped, WARNING_MISSING_SYMBOLS, ROUTINE, "{path:file} is stripped",
	     ABOUT_FILE("is stripped, so some functions have no names",
			"install its debug package{sysroot? in {sysroot}}, or " FIND(
				"the unstripped file", "--debug-dir")));

WARNING_KIND(debug_file_alone, WARNING_MISSING_SYMBOLS, ROUTINE, NO_NAMES,
	     ABOUT_FILE("has no names, as its debug file is of no use without the binary",
			GIVE_FILES));

WARNING_KIND(debug_file_refused, WARNING_MISSING_SYMBOLS, ROUTINE, NO_LINES,
	     ABOUT_FILE("has no source lines",
			FIND("the debug file of the build that ran", "--debug-dir")));

WARNING_KIND(
	vdso_of_other_kernel, WARNING_MISSING_SYMBOLS, ROUTINE, NO_NAMES,
	ABOUT_FILE("has no names, as it is another kernel's",
		   "{unidentified?report|copy ~/.debug from the machine} where perf recorded it"));

WARNING_KIND(kernel_hidden, WARNING_MISSING_SYMBOLS, ROUTINE, "the kernel has no names",
	     "kernel functions have no names: {cause}");

WARNING_KIND(vmlinux_refused, WARNING_MISSING_SYMBOLS, ROUTINE,
	     "the kernel has no {unnamed?names|lines}",
	     ABOUT_FILE("has no {unnamed?names|source lines}",
			"{unplaced?record as root|pass -k with the vmlinux that was running}"));

WARNING_KIND(kernel_unnamed, WARNING_MISSING_SYMBOLS, ROUTINE, NO_NAMES,
	     ABOUT_FILE("has no names{hidden?, as /proc/kallsyms gives this user none| in the "
			"recording, and is not known to be running here}",
			"{takes_vmlinux?pass -k with its vmlinux, or }{from_perf?report as root "
			"where it was recorded|record as root}"));

WARNING_KIND(
	no_demangler, WARNING_MISSING_SYMBOLS, ROUTINE, "C++ and Rust names stay mangled",
	"this armprof was built without libiberty, so C++ and Rust names stay mangled; read the "
	"recording with one that has it, or pipe the output through c++filt");
