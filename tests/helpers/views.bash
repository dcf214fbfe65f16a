# What the suites of annotate, export, flame and script share.

# shellcheck disable=SC2034 # `record` uses it
RECORD_WITH=(-e cpu-clock:u -F 2000)

# samples_by_function RECORDING [OPTION...]: "NAME SAMPLES" lines from report, sorted.
samples_by_function() {
	armprof report --format json -i "$@" 2>/dev/null | jq -r '.events[0].rows | group_by(.symbol)[] |
		"\(.[0].symbol) \(map(.samples) | add)"' | sort
}

# assert_hot_loop_of_chain: $output, from annotate, has nearly all samples on the lines of the loop
# in leaf(), and each is shown with its own text.
assert_hot_loop_of_chain() {
	local first share=0 percent number text
	first=$(line_of chain.c 'for (unsigned i')
	# shellcheck disable=SC2154 # `run` sets it
	while read -r percent number text; do
		assert_equal "$text" "$(sed -n "${number}s/^\s*//p" "$WORKLOADS/chain.c")" || return
		((number < first || number > first + 2)) || share=$((share + 10#${percent/./}))
	done < <(sed -nE 's/^ *([0-9.]+)% +[0-9,]+ +chain\.c:([0-9]+) +/\1 \2 /p' <<<"$output")
	assert_between "$share" 9500 10005
}

# mnemonics: "ADDRESS MNEMONIC" for each instruction that annotate or objdump printed.
mnemonics() {
	sed -nE 's/^( *[0-9.]+% +[0-9,]+)? +([0-9a-f]+):\s+(\S+).*/\2 \3/p'
}

# assert_instructions_of OBJDUMP FILE FUNCTION: $output has those that objdump finds there.
assert_instructions_of() {
	local expected
	expected=$("$1" --no-show-raw-insn "--disassemble=$3" "$2" | mnemonics)
	assert [ -n "$expected" ]
	assert_equal "$(mnemonics <<<"$output")" "$expected"
}
