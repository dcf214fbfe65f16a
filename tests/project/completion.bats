load ../helpers/project

# completions LINE: what Tab offers at the end of LINE, split into words as readline splits it.
completions() {
	bash -c '
		source /usr/share/bash-completion/bash_completion
		source "$0"
		COMP_LINE=$1 COMP_POINT=${#1}
		read -ra COMP_WORDS <<<"$(sed "s/[=:]/ & /g" <<<"$1")"
		[[ $1 == *" " ]] && COMP_WORDS+=("")
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_armprof 2>/dev/null
		printf "%s\n" "${COMPREPLY[@]}" | sort -u' "$ROOT/scripts/completion.bash" "$1"
}

assert_offers() {
	run completions "$1"
	assert_equal "${lines[*]}" "$2"
}

@test "commands" {
	assert_offers 'armprof re' 'record report'
	assert_offers 'armprof help fl' flame
}

@test "a command's own options" {
	assert_offers 'armprof record --max-s' '--max-size --max-stack'
	assert_offers 'armprof report -i x --sysr' --sysroot
	assert_offers 'armprof report --max-si' ''
}

@test "values, after a space, an equals sign or a comma" {
	assert_offers 'armprof record --call-graph d' dwarf
	assert_offers 'armprof record --call-graph=f' fp
	assert_offers 'armprof report -s comm,sy' comm,symbol
	assert_offers 'armprof stat -e task-clock,page-f' task-clock,page-faults
}

@test "files and folders" {
	mkdir one-folder
	touch one.data
	assert_offers 'armprof report -i one' 'one-folder one.data'
	assert_offers 'armprof report --sysroot one' one-folder
	assert_offers 'armprof diff one.' one.data
}

@test "the workload is a command, and what follows it is not armprof's" {
	assert_offers 'armprof record -F 99 sha256s' sha256sum
	assert_offers 'armprof record -e cpu-clock:u --call-graph=fp -- sha256s' sha256sum
	assert_offers 'armprof stat -r 3 sha256s' sha256sum
	run completions 'armprof record true --max-s'
	refute_output --partial --max-stack
}

@test "every choice that is offered is accepted" {
	local line choice
	build_workload chain chain.c
	armprof record -q -d "$BATS_FILE_TMPDIR/chain" 20
	for line in 'report -s' 'report --tree' 'report --format' 'report --percentage' 'list --format' \
		'export -o out --format' 'export --format folded --weight' 'stat --format' 'record --call-graph'; do
		run completions "armprof $line "
		assert [ "${#lines[@]}" -ge 2 ]
		for choice in "${lines[@]}"; do
			[[ $line == @(stat|record)* ]] && choice+=' true'
			# shellcheck disable=SC2086 # these are several words
			armprof $line $choice >/dev/null
		done
	done
}
