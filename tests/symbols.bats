#!/usr/bin/env bats
# Which function an address is in. nm, objdump, readelf, c++filt and perf say what is true.

load helpers/common
load helpers/names

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	gcc -O2 -g -c -DSECOND -o second.o "$WORKLOADS/names/symbols.c"
	gcc -O2 -g -falign-functions=1 -o symbols second.o "$WORKLOADS/names/symbols.c"
	record --call-graph auto,2048 -o symbols.data ./symbols
}

@test "PIE, non-PIE and static programs and libraries have nm's function, from every linker" {
	local linker kind files=() command=
	gcc -o steps "$WORKLOADS/names/steps.c"
	hot program.o gcc -c
	hot library.o gcc -c -fPIC -DLIBRARY
	for linker in bfd gold lld; do
		for kind in pie no-pie static; do
			gcc "-fuse-ld=$linker" "-$kind" -o "$linker-$kind" program.o
			files+=("$linker-$kind") command+="./$linker-$kind 25;"
		done
		gcc "-fuse-ld=$linker" -shared -o "$linker.so" library.o
		files+=("$linker.so") command+="./steps load=./$linker.so run=25;"
	done
	record sh -c "$command"
	report
	for file in "${files[@]}"; do
		assert_share 5 ".module == \"$file\" and .symbol == \"hot\"
			and .symbol_address == \"$(address_of "$file" hot)\""
	done
	refute_name_warnings
}

@test "a stripped program has one row for a function, at nm's address" {
	hot whole
	strip -o app whole
	record ./app
	report_module app
	assert_share 90 ".symbol == \"app+$(address_of whole hot)\""
	assert_warning missing-symbols 'app is stripped.*--debug-dir'
}

@test "without section headers, exported names and unwind entries are still found" {
	hot whole gcc -rdynamic
	llvm-objcopy --strip-sections whole app
	run name_at app "$(address_of whole run) + 1" "$(address_of whole hot) + 9"
	assert_output "run"$'\n'"app+$(address_of whole hot)"
}

@test "stripped ARM, Thumb and AArch64 code without unwind entries is divided at call targets" {
	local compiler name starts
	for compiler in "arm-linux-gnueabihf-gcc -marm" "arm-linux-gnueabihf-gcc -mthumb" \
		"aarch64-linux-gnu-gcc -fno-asynchronous-unwind-tables -fno-unwind-tables"; do
		$compiler -O2 -o whole "$WORKLOADS/chain.c"
		llvm-strip -o app whole
		starts=()
		for name in main outer heavy light leaf; do
			starts+=($(($(address_of whole $name) & ~1)))
		done
		run name_at app "${starts[@]}" "${starts[@]/%/+8}"
		assert_output "$(printf 'app+%#x\n' "${starts[@]}" "${starts[@]}")"
	done
}

@test "an address between two symbols is a card, not the symbol before it" {
	cd "$BATS_FILE_TMPDIR"
	local start=$(($(address_of symbols before_gap)))
	run name_at symbols $((start + 15)) $((start + 16))
	assert_output "before_gap"$'\n'"$(printf 'symbols+%#x?' $(((start + 16) / 512 * 512)))"
}

@test "of aliases the public name is shown, and a label inside a function is none" {
	cd "$BATS_FILE_TMPDIR"
	run name_at symbols "$(address_of symbols __send_it)" "$(address_of symbols inner_label)"
	assert_output $'send_it\nsend_it'
}

@test "the C library's functions have the names that programs call" {
	local libc
	libc=$(gcc -print-file-name=libc.so.6)
	nm -D "$libc" | sed -nE 's/^(.*) . (malloc|free|write|read|printf|pthread_mutex_lock)@@.*/0x\1 \2/p' >names
	assert_equal "$(wc -l <names)" 6
	# shellcheck disable=SC2046 # one argument for each address
	run name_at "$libc" $(cut -d' ' -f1 names)
	assert_output "$(cut -d' ' -f2 names)"
}

@test "a symbol of size 0 reaches to the next one" {
	cd "$BATS_FILE_TMPDIR"
	local start=$(($(address_of symbols sizeless)))
	run name_at symbols $start $((start + 31)) $((start + 32))
	assert_output $'sizeless\nsizeless\nafter_sizeless'
}

@test "a symbol of size 0 does not reach over functions whose symbols were removed" {
	# 32-bit ARM's exported _start has no size, and no unwind entry follows it.
	hot whole arm-linux-gnueabihf-gcc -rdynamic
	llvm-strip -o app whole
	local start=$(($(address_of whole hot) & ~1))
	run name_at app "$(address_of whole _start) + 4" $((start + 4))
	assert_output "$(printf '_start\napp+%#x' $start)"
	# Nor has frame_dummy, the last of the start files' static functions.
	hot whole
	objcopy --strip-symbol hot whole app
	run name_at app "$(address_of whole frame_dummy)" "$(address_of whole hot) + 4"
	assert_output "frame_dummy"$'\n'"app+$(address_of whole hot)"
}

@test "static functions of one name are separate rows" {
	report -i "$BATS_FILE_TMPDIR/symbols.data"
	assert_json '[.events[0].rows[] | select(.symbol == "twin") | .symbol_address] | unique | length == 2'
}

@test "C++ and Rust names are demangled, unless --no-demangle" {
	local method=_ZNK5shape6circleIdE4areaERKSt6vectorIiSaIiEE
	report -i "$BATS_FILE_TMPDIR/symbols.data"
	assert_share 5 ".symbol == \"$(c++filt $method)\""
	assert_share 5 '.symbol == "demo::parser::next_token"'
	assert_share 5 '.symbol == "demo::lexer::peek"'
	report -i "$BATS_FILE_TMPDIR/symbols.data" --no-demangle
	assert_share 5 ".symbol == \"$method\""
	run armprof export --format folded -i "$BATS_FILE_TMPDIR/symbols.data"
	assert_output --partial 'main;shape::circle<double>::area;'
}

@test "a call that ends a function belongs to that function and that line" {
	run armprof export --format folded -i "$BATS_FILE_TMPDIR/symbols.data"
	assert_output --partial 'main;ends_in_call;never_returns;'
	run armprof script -F ip,sym,srcline -i "$BATS_FILE_TMPDIR/symbols.data"
	assert_output --regexp "ends_in_call[[:space:]]+[^ ]*symbols.c:$(line_of names/symbols.c 'the last call')"
}

@test "every PLT stub has objdump's name" {
	local compiler objdump
	while read -r objdump compiler; do
		$compiler -O2 -o app "$WORKLOADS/names/steps.c"
		"$objdump" -d app | sed -n 's/^\([0-9a-f]*\) <\([^-]*@plt\)>:$/0x\1 \2/p' >stubs
		assert [ "$(wc -l <stubs)" -ge 10 ]
		# shellcheck disable=SC2046 # one argument for each address
		run name_at app $(awk '{ print $1 "+4" }' stubs)
		assert_output "$(cut -d' ' -f2 stubs)"
	done <<-EOF
		objdump gcc
		objdump gcc -fuse-ld=gold -no-pie
		objdump gcc -fuse-ld=lld
		objdump gcc -fcf-protection -Wl,-z,ibtplt,-z,now
		arm-linux-gnueabihf-objdump arm-linux-gnueabihf-gcc
		aarch64-linux-gnu-objdump aarch64-linux-gnu-gcc
	EOF
}

@test "a static program's stubs are named after the functions that they select" {
	hot app gcc -static
	local start size
	read -r start size < <(objdump -h app | awk '$2 ~ /^\.i?plt$/ { print "0x" $4, "0x" $3 }')
	# shellcheck disable=SC2046
	run name_at app $(seq $((start)) 8 $((start + size - 1)))
	assert_line strlen@plt
}

@test "the vDSO is named from the image in the recording" {
	record --native-only /usr/bin/python3 -c 'import time
while time.process_time() < 0.15: [time.monotonic() for _ in range(9999)]'
	report_module '[vdso]'
	assert_share 90 '.module == "[vdso]" and .symbol_address != null'
	refute_name_warnings
}

@test "a deleted program has the same histograms, but for source lines" {
	hot app
	record ./app
	local key lineless='del(.warnings) | del(.events[].rows[] | .file, .line, .outer_file, .outer_line)'
	for key in symbol pc; do
		armprof report -s $key --format json | jq "$lineless" >"$key.before"
	done
	rm app
	for key in symbol pc; do
		report -s $key
		assert_share 90 '.symbol == "hot" and .line == null'
		assert_equal "$(jq "$lineless" <<<"$output")" "$(<"$key.before")"
	done
}

@test "a cut-off or damaged file is named in a warning, and other modules keep their lines" {
	hot app
	hot other gcc -DHOT=other
	record sh -c './app 40; ./other 40'
	cp app whole
	for size in 20 3000 $(($(stat -c %s whole) - 100)); do
		head -c "$size" whole >app
		report_module app,other -s pc
		assert_warning missing-symbols "$PWD/app is (cut off|too short|a damaged|not an ELF)"
		assert_row '.symbol == "hot"'
		assert_row '.symbol == "other" and .line > 0'
	done
}

@test "a FIFO or a device at a module's path is not opened" {
	hot app
	record ./app
	rm app
	mkfifo app
	run --separate-stderr timeout 20 armprof report -s pc --format json --debug-dir .
	assert_success
	assert_share 90 '.symbol == "hot"'
	assert_warning missing-symbols 'is a FIFO'
	ln -sf /dev/zero app
	report -s pc
	assert_warning missing-symbols 'is a device'
}

@test "a symbol in a section that is not loaded names no code" {
	gcc -O2 -o plain "$WORKLOADS/chain.c"
	local inside=$(($(address_of plain leaf) + 4))
	printf '.section .unloaded,""\n.skip %d\n.type ghost,%%function\nghost: .skip 4\n.size ghost,4\n' \
		"$inside" >ghost.s
	gcc -O2 -Wl,-z,noexecstack -o haunted "$WORKLOADS/chain.c" ghost.s
	assert_equal "$(($(address_of haunted ghost)))" "$inside"
	run "$(tool look-up)" haunted < <(printf '%#x\n' "$inside")
	assert_line leaf
}
