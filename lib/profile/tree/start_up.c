#include "start_up.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"

static const char *const steps[] = {
	"_start",
	"_start_c",
	"__libc_start_main*",
	"__libc_start_call_main",
	"libc_start_main_stage2",
	"clone",
	"clone3",
	"__clone",
	"__clone3",
	"__GI___clone*",
	"thread_start",
	"start_thread",
	"execute_native_thread_routine",
	"std::thread::_*",
	"std::__invoke",
	"std::__invoke_impl",
	"core::ops::function::FnOnce::call_once",
	"runtime.goexit*",
};

enum start_up_role start_up_role(const struct recording *recording,
				 const struct source_function *function)
{
	const char *module = recording_module(recording, function->module)->name;

	/* Rust puts this frame there for the purpose. */
	if (text_ends_with(function->short_name, "::__rust_begin_short_backtrace"))
		return START_UP_END;
	/* Distributions strip the names of most of these. */
	if (!function->is_named &&
	    (text_starts_with(module, "libc.so") || text_starts_with(module, "libstdc++.so")))
		return START_UP_STEP;
	for (size_t i = 0; i < COUNT_OF(steps); i++)
		if (!fnmatch(steps[i], function->short_name, 0))
			return START_UP_STEP;
	return START_UP_NONE;
}
