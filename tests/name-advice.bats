#!/usr/bin/env bats
# Missing names and lines are told of, with a remedy that works when it is followed.

load helpers/common
load helpers/names

@test "lines that are asked for and whose binary is gone: a warning, and its remedy works" {
	hot app
	record ./app 40
	mkdir kept
	mv app kept/
	report -s symbol
	refute_name_warnings
	report -s line
	assert_warning missing-symbols 'app has no source lines, as no file of its build.*--debug-dir'
	report -s line --debug-dir kept
	assert_row '.line > 0'
	refute_name_warnings
}

@test "a perf.data without build IDs is sent to --sysroot, since --debug-dir cannot help" {
	hot app
	perf record -q --no-bpf-event -B -N -e cpu-clock:u -o perf.data ./app 40
	mkdir -p "root$PWD"
	mv app "root$PWD/"
	report -i perf.data --debug-dir root
	assert_warning missing-symbols "copy the build that ran to DIR$PWD/app and pass --sysroot DIR$"
	report_module app -i perf.data --sysroot root
	assert_share 90 '.symbol == "hot"'
}

@test "--debug-dir is not advised to a user who gave it" {
	hot whole
	strip -o app whole
	record ./app 40
	mkdir build
	report --debug-dir build
	assert_warning missing-symbols "add the unstripped file \\(build ID $(build_id_of app)\\) to build,"
	refute_output --partial 'pass --debug-dir'
	mv whole build/
	report_module app --debug-dir build
	assert_share 75 '.symbol == "hot"'
}

@test "this machine's file is not blamed when the sysroot has the build" {
	hot app gcc -s
	record ./app 40
	mkdir -p "root$PWD"
	mv app "root$PWD/"
	hot app gcc -DSALT=2
	report --sysroot root
	assert_warning missing-symbols 'app is stripped'
	refute_output --partial 'another build'
}

@test "damaged DWARF is made up for by a whole copy, where the warning says" {
	mkdir -p "root$PWD"
	hot "root$PWD/app" gcc -gz
	cp "root$PWD/app" app
	record ./app 40
	local offset
	offset=$(readelf -SW app | sed 's/.*\] *//' | awk '$1 == ".debug_info" { print $4 }')
	dd if=/dev/zero of=app bs=1 seek=$((0x$offset + 24)) count=64 conv=notrunc status=none
	report -s line
	assert_warning missing-symbols 'damaged DWARF.*pass --sysroot DIR'
	report -s line --sysroot root
	assert_row '.line > 0'
	refute_name_warnings
}
