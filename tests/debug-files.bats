#!/usr/bin/env bats
# Source lines and inlined frames, wherever their DWARF is kept.

load helpers/common
load helpers/names

# assert_lines [OPTION...]: the hot code has its name, the header's line and the calling line.
assert_lines() {
	report_module app -s pc "$@"
	assert_share 90 ".symbol == \"hot\" and (.file // \"\" | endswith(\"/burn.h\"))
		and (.outer_file | endswith(\"/hot.c\"))
		and .outer_line == $(line_of names/hot.c 'the calling line')"
	refute_name_warnings
}

# assert_frames_agree FILE ORIGINAL [STEP]: with llvm-addr2line, at the instructions of the original.
assert_frames_agree() {
	instructions "$2" "${3:-1}" >addresses
	"$(tool look-up)" "$1" <addresses >ours
	llvm-addr2line -afi -e "$2" <addresses >theirs
	"$ROOT/tests/tools/compare-frames" ours theirs
}

# split_off FILE DEBUG_FILE: leaves the file stripped.
split_off() {
	mkdir -p "$(dirname "$2")"
	objcopy --only-keep-debug "$1" "$2"
	strip "$1"
}

by_build_id() {
	build_id_of "$1" | sed 's|^..|.build-id/&/|; s|$|.debug|'
}

@test "code inlined from a header has its frames and the calling line" {
	hot app
	record --call-graph auto ./app
	assert_lines
	run armprof export --format folded
	assert_output --partial ';main;run;hot;burn;stir '
	run armprof export --format folded --no-inline
	assert_output --partial ';hot '
	refute_output --partial stir
}

@test "DWARF 4 and 5 from gcc and clang, for every architecture" {
	local compiler version
	for compiler in gcc clang arm-linux-gnueabihf-gcc aarch64-linux-gnu-gcc; do
		for version in 4 5; do
			hot app $compiler -gdwarf-$version
			assert_frames_agree app app
		done
	done
}

@test "a big-endian file with compressed DWARF" {
	arm-linux-gnueabi-gcc -O2 -g -gz -mbig-endian -shared -fPIC -nostdlib -DLIBRARY -o app \
		"$WORKLOADS/names/hot.c"
	assert_frames_agree app app
}

@test "sections compressed with zlib, in its older form, and with zstd" {
	hot whole
	for method in zlib zlib-gnu zstd; do
		objcopy --compress-debug-sections=$method whole app
		run cmp -s whole app
		assert_failure
		assert_frames_agree app whole
	done
}

@test "link-time optimization" {
	hot app gcc -flto
	assert_frames_agree app app
}

@test "a function that the linker discarded lends no lines or frames to real code" {
	for compiler in gcc "gcc -gz" "clang -fuse-ld=lld" arm-linux-gnueabihf-gcc; do
		$compiler -O2 -g -ffunction-sections -Wl,--gc-sections -o app \
			"$WORKLOADS/names/discarded.c"
		instructions app | "$(tool look-up)" app >frames
		assert grep -qx stir frames
		run grep -E "^filler$|discarded.c:($(line_of names/discarded.c 'sink++')|$(line_of names/discarded.c 'sink *= 3'))$" frames
		assert_failure 1
	done
}

@test "split DWARF, and a warning when the .dwo file is gone or is a FIFO" {
	local compiler
	for compiler in "gcc -gdwarf-4" "gcc -gdwarf-5" "clang -gdwarf-5"; do
		$compiler -O2 -gsplit-dwarf -c "$WORKLOADS/names/hot.c"
		gcc -o app hot.o
		record ./app 40
		assert_lines
	done
	rm hot.dwo
	mkfifo hot.dwo
	run --separate-stderr timeout 20 armprof report -s pc --format json --module app
	assert_share 90 '.line > 0'
	assert_warning missing-symbols 'needs hot.dwo for its inlined frames'
}

@test "a .dwp that libdw is too old for is named as the cause" {
	gcc -O2 -gdwarf-4 -gsplit-dwarf -c "$WORKLOADS/names/hot.c"
	gcc -o app hot.o
	dwp -e app -o app.dwp
	rm hot.dwo
	record ./app 40
	report_module app -s function
	if (($(eu-readelf --version | sed -n '1s/.*\.//p') < 191)); then
		assert_warning missing-symbols 'are in .*/app.dwp, which libdw 0.1[0-9]+ cannot read'
	else
		assert_row '.function == "stir"'
	fi
}

@test "DWARF that dwz shares between programs, in both its forms" {
	hot whole
	for option in --quiet --dwarf-5; do
		cp whole app
		hot other gcc -DSALT=2
		dwz "$option" -m shared.debug -r app other
		assert_frames_agree app whole
	done
	record ./app 40
	mkdir elsewhere
	mv shared.debug elsewhere/renamed
	report_module app -s pc
	assert_warning missing-symbols 'needs shared.debug, which was not found'
	assert_lines --debug-dir elsewhere
}

@test "names from .gnu_debugdata are recorded" {
	hot app
	objcopy --only-keep-debug app mini
	objcopy -S --keep-symbol=hot mini
	xz mini
	strip app
	objcopy --add-section .gnu_debugdata=mini.xz app
	record ./app 40
	rm app
	report_module app
	assert_share 90 '.symbol == "hot"'
}

@test "a debug file by build ID, below a sysroot or a debug folder" {
	hot app
	split_off app "root/usr/lib/debug/$(by_build_id app)"
	record ./app 40
	assert_lines --sysroot root
	assert_lines --debug-dir root/usr/lib/debug
	rm app
	assert_lines --debug-dir root
}

@test "a debug file by .gnu_debuglink, with and without a build ID" {
	for id in sha1 none; do
		hot app gcc -Wl,--build-id=$id
		split_off app app.debug
		objcopy --add-gnu-debuglink=app.debug app
		record ./app 40
		assert_lines
		mkdir -p .debug elsewhere
		mv app.debug .debug/
		assert_lines
		mv .debug/app.debug elsewhere/
		assert_lines --debug-dir elsewhere
	done
}

@test "a debug file of another build is refused, with the reason" {
	for id in sha1 none; do
		hot app gcc -Wl,--build-id=$id
		split_off app app.debug
		objcopy --add-gnu-debuglink=app.debug app
		hot other gcc -Wl,--build-id=$id -DHOT=wrong -DSALT=2
		split_off other app.debug
		record ./app 40
		report_module app -s pc
		refute_row '.symbol == "wrong" or .line != null'
		assert_warning missing-symbols 'app.debug is another build \((build ID|its checksum)'
	done
}

@test "without build ID or link, the unstripped twin is found by its code" {
	mkdir -p right/deep wrong/{code,arch}
	hot right/deep/any-name gcc -Wl,--build-id=none -fuse-ld=lld
	hot wrong/code/app gcc -Wl,--build-id=none -fuse-ld=lld -DHOT=wrong -DSALT=2
	hot wrong/arch/app arm-linux-gnueabihf-gcc -Wl,--build-id=none
	strip -o app right/deep/any-name
	record ./app 40
	report --debug-dir wrong
	refute_row '.symbol == "wrong"'
	assert_warning missing-symbols 'wrong/code/app is another build \(its code differs\)'
	assert_warning missing-symbols 'wrong/arch/app is for arm'
	assert_lines --debug-dir wrong --debug-dir right
	rm app
	assert_lines --debug-dir right
}

@test "among sysroots, the file with debug information wins" {
	mkdir -p "stripped$PWD" "whole$PWD"
	hot "whole$PWD/app"
	strip -o app "whole$PWD/app"
	record ./app 40
	mv app "stripped$PWD/"
	assert_lines --sysroot stripped --sysroot whole
	assert_lines --sysroot whole --sysroot stripped
}

@test "debuginfod is asked only with --debuginfod" {
	hot app
	split_off app "server/buildid/$(build_id_of app)/debuginfo"
	record ./app 40
	export DEBUGINFOD_URLS=file://$PWD/server DEBUGINFOD_CACHE_PATH=$PWD/cache
	report
	refute_row '.symbol == "hot"'
	assert [ ! -e cache ]
	assert_lines --debuginfod
	assert [ -e "cache/$(build_id_of app)/debuginfo" ]
	DEBUGINFOD_URLS='' report --debuginfod
	assert_warning missing-symbols 'DEBUGINFOD_URLS names no server'
}

@test "inlined frames agree with both addr2lines on a large C++ library" {
	local library
	library=$(gcc -print-file-name=libtsan.so)
	assert_frames_agree "$library" "$library" 23
	addr2line -afi -e "$library" <addresses >theirs
	"$ROOT/tests/tools/compare-frames" ours theirs --gnu
}

@test "inlined calls that nest past the limit are said to be left out" {
	{
		echo 'int main(void) {'
		printf '{ volatile int v%d = 0;\n' {1..1100}
		echo 'for (volatile int i = 0; i < 50000000; i++);'
		printf '}%.0s' {0..1100}
	} >deep.c
	gcc -O0 -g -o deep deep.c
	record ./deep
	report -s function
	assert_warning missing-symbols 'nests inlined calls over 1024 deep'
}
