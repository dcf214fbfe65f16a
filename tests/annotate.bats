load helpers/common
load helpers/views

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export D=$BATS_FILE_TMPDIR
	build_workload chain chain.c
	build_workload stir stir.c
	record -o chain.data ./chain 200
	record -o stir.data ./stir
	record -o vdso.data ./stir vdso
}

# Builds and records a copy of chain.c as tree/src/chain.c.
record_copy() {
	mkdir -p tree/src
	cp "$WORKLOADS/chain.c" tree/src/
	(cd tree && gcc -O2 -g -o ../app src/chain.c)
	armprof record -q -e cpu-clock:u ./app 60
}

@test "the hottest function is the default, and its loop is on the right lines" {
	run -0 --separate-stderr armprof annotate -i "$D/chain.data"
	assert_line --index 0 --regexp '^leaf in chain: (9[0-9]|100)\.[0-9]+% of cpu-clock:u'
	assert_hot_loop_of_chain
	assert_instructions_of objdump "$D/chain" leaf
	assert_line --regexp ' j[a-z]+ +(0x)?[0-9a-f]+ <leaf\+0x[0-9a-f]+>$'
}

@test "each instruction has the samples that report gives its pc" {
	run -0 --separate-stderr armprof annotate -i "$D/chain.data" leaf
	assert_equal "$(awk '$1 ~ /%$/ && $3 ~ /^[0-9a-f]+:$/ { gsub(/[,:]/, ""); print "0x" $3, $2 }' <<<"$output")" \
		"$(armprof report -i "$D/chain.data" -s pc --symbol leaf --format json |
			jq -r '.events[0].rows[] | "\(.pc) \(.samples)"' | sort)"
}

@test "llvm-objdump serves too, named or found" {
	run -0 --separate-stderr armprof annotate -i "$D/chain.data" --objdump llvm-objdump
	assert_hot_loop_of_chain
	assert_line --regexp ': +imull +\$1664525'
	mkdir bin
	ln -s "$(command -v llvm-objdump)" bin/
	assert_equal "$(PATH=$PWD/bin "$ARMPROF" annotate -i "$D/chain.data")" "$output"
}

@test "a long function shows its hottest part first, and inlined code its calling line" {
	run -0 --separate-stderr armprof annotate -i "$D/stir.data"
	assert_output --regexp "hot part 1: .*\[stir, from stir.c:$(line_of stir.c heavier)\].*hot part 2: .*from stir.c:$(line_of stir.c lighter)\]"
	assert_output --partial '--full shows all'
	run -0 --separate-stderr armprof annotate -i "$D/stir.data" --full
	assert_instructions_of objdump "$D/stir" host
}

@test "calls and variables are named, by either disassembler" {
	for objdump in objdump llvm-objdump; do
		run -0 --separate-stderr armprof annotate -i "$D/stir.data" --full --objdump $objdump
		assert_line --regexp ': +movl? .* <sink>$'
		run -0 --separate-stderr armprof annotate -i "$D/vdso.data" --objdump $objdump main
		assert_line --regexp ': +callq? .* <clock_gettime@plt>$'
	done
}

@test "without a disassembler, the source is shown with the remedy" {
	run -0 --separate-stderr env PATH=/nonexistent "$ARMPROF" annotate -i "$D/chain.data"
	assert_hot_loop_of_chain
	assert_line --regexp "^ +([0-9.]+% +[0-9,]+ +)?$(line_of chain.c 1664525u) +x = x \* 1664525u"
	assert_stderr --regexp 'no objdump on PATH knows .*install .*--objdump'
	run -0 --separate-stderr armprof annotate -i "$D/chain.data" --objdump false
	assert_hot_loop_of_chain
	assert_stderr --partial '--objdump false: failed'
}

@test "without its source, instructions are shown; --source-dir and --source-map find a moved tree" {
	record_copy
	mv tree moved
	run -0 --separate-stderr armprof annotate
	assert_instructions_of objdump app leaf
	refute_output --partial 1664525u
	assert_stderr --regexp 'tree/src/chain.c not found.*--source-dir'
	run -0 --separate-stderr armprof annotate --source-dir "$D" --source-dir moved
	assert_hot_loop_of_chain
	run -0 --separate-stderr armprof annotate --source-map "$PWD/tree=moved"
	assert_hot_loop_of_chain
	run -0 --separate-stderr armprof annotate --source-map "$PWD/tr=moved/../mov"
	refute_output --partial 1664525u
}

@test "a source that is newer than the binary is flagged, and a FIFO in its place is not opened" {
	record_copy
	run -0 armprof annotate
	refute_output --partial newer
	touch -d '1 minute' tree/src/chain.c
	run -0 armprof annotate
	assert_output --regexp 'newer than the binary.*chain.c'
	rm tree/src/chain.c
	mkfifo tree/src/chain.c
	run -0 timeout 20 armprof annotate
	assert_output --partial 'not found'
}

@test "a source is checked by its MD5 sum where there is one, and else the listing says so" {
	record_copy
	run -0 armprof annotate
	assert_output --partial 'checked by its date only'
	clang -O2 -gdwarf-5 -o app tree/src/chain.c
	record ./app 60
	touch -d tomorrow tree/src/chain.c
	run -0 armprof annotate
	refute_output --regexp 'date only|may have moved'
	sed -i '1i /* A new line. */' tree/src/chain.c
	touch -d yesterday tree/src/chain.c
	run -0 armprof annotate
	assert_output --regexp 'not what was compiled.*chain.c'
}

@test "a rebuilt binary's instructions are never shown" {
	record_copy
	mkdir kept
	mv app kept/
	gcc -O0 -g -o app tree/src/chain.c
	run -0 --separate-stderr armprof annotate
	assert_line --regexp '% .*: +leaf\+0x[0-9a-f]+$'
	refute_output --partial instructions
	assert_stderr --regexp 'recorded build of .*/app is not at hand.*--debug-dir'
	run -0 --separate-stderr armprof annotate --debug-dir kept
	assert_instructions_of objdump kept/app leaf
}

@test "a stripped binary's function has its instructions" {
	strip -o app "$D/chain"
	objcopy --remove-section .note.gnu.build-id app
	armprof record -q -e cpu-clock:u ./app 60
	run -0 --separate-stderr armprof annotate
	assert_line --index 0 --regexp '^app\+0x[0-9a-f]+ in app'
	assert_instructions_of objdump "$D/chain" leaf
}

@test "the vDSO is disassembled from the recording" {
	run -0 --separate-stderr armprof annotate -i "$D/vdso.data" --module '[vdso]'
	assert_line --index 0 --partial ' in [vdso]'
	assert_line --regexp '% +[0-9,]+ +[0-9a-f]+: +[a-z]+ '
}

@test "a function without samples is an error that helps" {
	run -2 armprof annotate -i "$D/chain.data" lea
	assert_output --partial "no sample landed in 'lea'; did you mean 'leaf'?"
	run -2 armprof annotate -i "$D/chain.data" --comm nobody
	assert_output --partial 'nothing to annotate'
}
