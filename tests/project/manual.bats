# The man pages are the reference, so they must keep up with --help.
load ../helpers/project

setup() {
	COMMANDS=$(armprof --help | sed -nE '/^Commands:/,/^$/ s/^  ([a-z]+) .*/\1/p')
	assert_regex "$COMMANDS" record
}

page_text() {
	mandoc -Tascii -Owidth=300 "$ROOT/man/$1.1" | sed 's/.\x08//g'
}

options_in_help() {
	armprof "$1" --help | sed -nE 's/^ {2,6}(-([^ ]| [^ ])*).*/ \1/p' |
		grep -oE ' --?[[:alnum:]][[:alnum:]-]*' | tr -d ' ' |
		grep -vxE -- '--help|--usage|--version|-V'
}

@test "every command has a page, to which armprof(1) refers" {
	local command output
	output=$(page_text armprof)
	for command in $COMMANDS; do
		assert [ -s "$ROOT/man/armprof-$command.1" ]
		assert_output --partial "armprof-$command(1)"
	done
}

# Options that several commands share are described once, in a page to which the others refer.
@test "every option in --help is in the command's page, or in that of a command that shares it" {
	local command option text known missing=()
	for command in $COMMANDS; do
		text=$(page_text "armprof-$command")
		known=$(grep -oE -- '(^|[^[:alnum:]-])--?[[:alnum:]][[:alnum:]-]*' <<<"$text" | sed 's/^[^-]//')
		[[ $command != report && $text == *'armprof-report(1)'* ]] && known+=$'\n'$(options_in_help report)
		[[ $command == stat && $text == *'armprof-record(1)'* ]] && known+=$'\n'$(options_in_help record)
		assert [ -n "$(options_in_help "$command")" ]
		for option in $(options_in_help "$command" | grep -vxF -- "$known"); do
			missing+=("$command $option")
		done
	done
	assert_equal "${missing[*]}" ''
}
