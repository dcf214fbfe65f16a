# The man pages are the reference, so they must keep up with --help.
load ../helpers/project

setup() {
	COMMANDS=$(armprof --help | sed -nE '/^Commands:/,/^$/ s/^  ([a-z]+) .*/\1/p')
	assert_regex "$COMMANDS" record
}

page_text() {
	mandoc -Tascii -Owidth=300 "$ROOT/man/$1.1" | sed 's/.\x08//g'
}

# One line for each option, with its description.
entries_in_help() {
	ARGP_HELP_FMT=rmargin=2000,opt-doc-col=80 armprof "$1" --help | grep -E '^ {2,6}-' | sed -E 's/ {3,}/  /g'
}

options_in_entries() {
	sed -nE 's/^ +(-([^ ]| [^ ])*).*/ \1/p' |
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

# An option that commands share is described once. It is shared only if --help says the same of it.
@test "every option in --help is in the command's page, or in that of a command that shares it" {
	local command other option text own known missing=()
	for command in $COMMANDS; do
		text=$(page_text "armprof-$command" | sed '/^SEE ALSO/,$d')
		own=$(entries_in_help "$command")
		assert [ -n "$own" ]
		for other in record report; do
			[[ $command != re@(cord|port) && $text == *"armprof-$other(1)"* ]] || continue
			own=$(grep -vxF -- "$(entries_in_help $other)" <<<"$own")
		done
		known=$(grep -oE -- '(^|[^[:alnum:]-])--?[[:alnum:]][[:alnum:]-]*' <<<"$text" | sed 's/^[^-]//')
		for option in $(options_in_entries <<<"$own" | grep -vxF -- "$known"); do
			missing+=("$command $option")
		done
	done
	assert_equal "${missing[*]}" ''
}
