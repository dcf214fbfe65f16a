#!/usr/bin/env bats
# A .dwp file, with a libdw that can read one.

load ../helpers/common
load ../helpers/names

@test "a .dwp beside the binary gives the inlined frames" {
	elfutils=$("$ROOT/scripts/conda-forge" 'elfutils>=0.191')
	gcc -O2 -gdwarf-4 -gsplit-dwarf -c "$WORKLOADS/names/hot.c"
	gcc -o app hot.o
	dwp -e app -o app.dwp
	rm hot.dwo
	record --call-graph auto ./app
	LD_LIBRARY_PATH=$elfutils/lib run --separate-stderr armprof export --format folded
	assert_output --partial ';main;run;hot;burn;stir '
	refute_stderr --partial dwp
}
