# The project's own checks fail when they should.
load ../helpers/project

@test "layers: a folder may include those below it, not those above" {
	mkdir -p lib/{unwind,base}
	echo '#include "base/array.h"' >lib/unwind/walk.c
	run "$ROOT/scripts/lint/layers" .
	assert_success
	echo '#include "unwind/unwinder.h"' >lib/base/array.c
	run "$ROOT/scripts/lint/layers" .
	assert_failure
	assert_output --partial 'lib/base/array.c:1'
}

@test "layers: libelf is for lib/object, exit for cmd, and every folder has a place" {
	mkdir -p lib/{object,profile,misc} cmd
	echo '#include <gelf.h>' | tee lib/object/elf.c >lib/profile/sort.c
	echo 'exit(1);' | tee cmd/main.c >lib/object/fail.c
	run "$ROOT/scripts/lint/layers" .
	assert_failure
	assert_output --partial lib/profile/sort.c
	assert_output --partial lib/object/fail.c
	assert_output --partial lib/misc/
	refute_output --partial lib/object/elf.c
	refute_output --partial cmd/main.c
}

@test "circles: files may use each other one way, but not round a circle" {
	mkdir obj
	part() { gcc -c -o "obj/$1.o" -x c - <<<"void $2(void); void $1(void) { $2(); }"; }
	part first second
	part second third
	part third abort
	run -0 "$ROOT/scripts/lint/circles" ./obj/*.o
	part third first
	run ! "$ROOT/scripts/lint/circles" ./obj/*.o
	assert_output --partial third.c
}

@test "the runner fails a program that fails a test, crashes after passing, or runs no test" {
	mkdir -p tests build/tests/unit
	cp "$ROOT"/tests/{run,total,as-user} tests/
	local name
	local -A body=([good]='echo ok 1' [bad]='echo not ok 1' [crash]='echo ok 1; exit 1' [idle]=true)
	for name in "${!body[@]}"; do
		install <(printf '#!/bin/sh\n%s\n' "${body[$name]}") "build/tests/unit/$name"
	done
	run tests/run tests/unit/good.c
	assert_success
	run env TEST_JOBS=2 tests/run tests/unit/{good,bad,crash,idle}.c
	assert_failure
	assert_equal "${lines[-1]}" '2 passed, 3 failed'
}

@test "a sanitizer report fails the test even if the status is ignored" {
	echo '#include <stdlib.h>
		int main(void) { return !malloc(8); }' >leak.c
	clang -fsanitize=address -o leak leak.c
	./leak || true
	run assert_no_sanitizer_report
	assert_failure
	assert_output --partial 'detected memory leaks'
}

@test "score-stacks tells true stacks from wrong and truncated ones" {
	local true='c;_start;main;outer;heavy;leaf 150\nc;main;outer;light;leaf 50\n'
	score() { printf '%b' "$1" | "$ROOT/tests/tools/score-stacks" "$WORKLOADS/chain.c" "$2"; }
	run score "$true" 99
	assert_success
	run score "${true}c;main;outer;leaf 1\n" 90
	assert_failure
	run score "${true}c;_start;memcpy 1\n" 90
	assert_failure
	run score "${true}c;[truncated];leaf 10\n" 90
	assert_success
	run score "${true}c;[truncated];leaf 10\n" 99
	assert_failure
}
