/* Warnings about the names of generated code. */
#include "model/warning_kind.h"

#define NO_NAMES "JIT code has no names"

WARNING_KIND(jit_unlisted, WARNING_MISSING_SYMBOLS, ROUTINE, NO_NAMES,
	     "JIT code of process {pid} has no names"
	     "{node?; run node with --perf-basic-prof --interpreted-frames-native-stack, and for "
	     "lines and annotate with --perf-prof in place of the first}"
	     "{jvm?; run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, or while "
	     "it runs: `armprof record -p {pid} sh -c 'sleep 10; jcmd {pid} Compiler.perfmap'`}"
	     "{luajit?; build LuaJIT with -DLUAJIT_USE_PERFTOOLS}"
	     "{dotnet?; run .NET with DOTNET_PerfMapEnabled=1}"
	     "{known?|; have its runtime write /tmp/perf-{pid}.map or a jitdump file}");

WARNING_KIND(jit_map_refused, WARNING_MISSING_SYMBOLS, ROUTINE, NO_NAMES,
	     "JIT code of process {pid} has no names: {path} was refused ({cause}); "
	     "{is_dump?record until the process has ended, or have it write /tmp/perf-PID.map "
	     "instead|remove it, so that the process can write its own}");

WARNING_KIND(jit_addresses_reused, WARNING_MISSING_SYMBOLS, ROUTINE, "JIT addresses were reused",
	     "process {pid} reused JIT addresses, and {path} {is_dump?said so too late|does not "
	     "say when}: that code is named "
	     "\"OLD | NEW\"; record after the warm-up{is_dump?|, or have the runtime write a "
	     "jitdump file,} to avoid it");

WARNING_KIND(jit_past_limits, WARNING_MISSING_SYMBOLS, ROUTINE, "JIT code is past a limit",
	     "JIT code of process {pid} is past a limit"
	     "{long_name?; a name of over 64 KiB is left out}"
	     "{large_function?; a function of over 1 MiB has no lines or instructions}"
	     "{many_waiting?; over 16,384 addresses waited for names, and the rest got none, so "
	     "record for less long}");

WARNING_KIND(jit_names_came_late, WARNING_UNCHECKED_BINARIES, ROUTINE, "JIT names came late",
	     "{path} named code over a second after it was last seen, so code that process {pid} "
	     "replaced meanwhile has the later name; record after the warm-up, or have the runtime "
	     "write a jitdump file");
