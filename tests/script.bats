load helpers/common
load helpers/perf
load helpers/views

# Static and not position-independent, so that perf's run-time addresses are the ELF addresses.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	export D=$BATS_FILE_TMPDIR
	build_workload chain chain.c gcc -O0 -g -static
	build_workload pie time_and_faults.c gcc -O0 -g -DSTEADY_PAGES=200
	build_workload stir stir.c
	perf_record -e cpu-clock:u -e page-faults:u -d --sample-cpu -o "$D/flat.perf" "$D/chain" 20
	perf_record -e page-faults:u -c 1 -g -o "$D/chains.perf" "$D/pie" 0 0
	record -o stir.data ./stir
	record -o shallow.data --max-stack 2 ./chain 10
}

# The two may choose different aliases in the C library, so only the workload's samples count.
in_workload() {
	grep -E ' (leaf|heavy|light|outer|main)\b'
}

@test "without call chains, the default fields are perf's, byte for byte" {
	perf script -i "$D/flat.perf" | in_workload >expected
	armprof script -i "$D/flat.perf" | in_workload >actual
	diff expected actual
}

@test "each choice of fields is perf's" {
	for fields in comm pid tid pid,tid cpu,time period,event ip addr,ip time,comm,ip; do
		diff <(perf script -i "$D/flat.perf" -F "$fields" | head -n 1000 | tail -n 20) \
			<(armprof script -i "$D/flat.perf" -F "$fields" | head -n 1000 | tail -n 20)
	done
	for options in '-F ip,sym' '-F ip,sym,dso' '-F ip,sym,symoff' '-F +pid' '-F -period,-cpu' --ns; do
		# shellcheck disable=SC2086
		perf script -i "$D/flat.perf" $options | in_workload >expected
		# shellcheck disable=SC2086
		armprof script -i "$D/flat.perf" $options | in_workload | diff expected -
	done
}

chains_of_steady() {
	awk -v RS= '/ steady\+/ { print $0 "\n" }' | grep -E "^pie|^$|\($D/pie\)"
}

@test "call chains are laid out as perf's" {
	perf script -i "$D/chains.perf" | chains_of_steady >expected
	armprof script -i "$D/chains.perf" | chains_of_steady >actual
	assert_equal "$(grep -c ' main+0x' expected)" 200
	diff expected actual
}

@test "-G gives one line a sample, in time order, with report's counts" {
	run -0 --separate-stderr armprof script -G -F time,ip,sym -i "$D/stir.data"
	sort --check --stable -k1,1n <<<"$output"
	assert_equal "$(awk '{ n[$3]++ } END { for (f in n) print f, n[f] }' <<<"$output" | sort)" \
		"$(samples_by_function "$D/stir.data")"
}

@test "inlined frames and source lines are marked as perf marks them" {
	run -0 armprof script -i "$D/stir.data"
	assert_output --regexp $'\t +[0-9a-f]+ stir\\+0x[0-9a-f]+ \\(inlined\\)\n\t +[0-9a-f]+ host\\+0x'
	run -0 armprof script -F ip,sym,srcline -i "$D/stir.data"
	assert_output --regexp $' stir\n  stir.c:[0-9]+ \\(inlined\\)\n\t +[0-9a-f]+ host\n  stir.c:'"$(line_of stir.c heavier)"
}

@test "a chain that is not whole ends in [truncated]" {
	run -0 armprof script -F ip,sym,dso -i "$D/shallow.data"
	assert_output --regexp $' heavy \\([^)]*\\)\n\t +0 \\[truncated\\] \\(\\[unknown\\]\\)\n\n'
}

@test "--time takes the times that script prints" {
	armprof script -G -F time,ip -i "$D/stir.data" >all
	from=$(awk 'NR == 10 { print $1 }' all) to=$(awk 'NR == 20 { print $1 }' all)
	run -0 --separate-stderr armprof script -G -F time,ip -i "$D/stir.data" --time "$from,$to"
	assert_output "$(sed -n 10,20p all)"
}

@test "--header says what was recorded" {
	run -0 armprof script --header -G -i "$D/stir.data"
	assert_line '# cmdline : ./stir'
	assert_line '# event : cpu-clock:u'
}

@test "an unknown field is refused, with the choices" {
	run -2 armprof script -F comm,brstack -i "$D/stir.data"
	assert_output --regexp "no field 'brstack'.*symoff"
}
