# Bash completion for armprof. Commands, options and events come from the program itself.
# shellcheck disable=SC2034,SC2154 # bash-completion's functions read and set these variables

# Prints each option of a command on a line, with "=ARGUMENT" if it takes one.
_armprof_options() {
	ARGP_HELP_FMT=dup-args,no-dup-args-note,opt-doc-col=200,rmargin=1000 "$1" "$2" --help 2>/dev/null |
		sed -nE '/^ {2,6}-/ { s/^ +//; s/  .*//; s/\[[^ ]*\]//g; s/, -/\n-/g; s/ /=/g; p }'
}

# The choices of a command's option that has few.
_armprof_choices() {
	case $1,$2 in
	top,--call-graph) echo auto fp none ;;
	record,--call-graph) echo auto fp dwarf none ;;
	report,-s | report,--sort | top,-s | top,--sort) echo pc function symbol line file module comm pid tid cpu card data-card state wait waker time ;;
	diff,-s | diff,--sort) echo function symbol ;;
	*,-M | *,--metrics) echo topdown cache tlb branch mix ipc faults ;;
	report,--tree | top,--tree) echo caller callee ;;
	export,--format) echo folded pprof perf firefox ;;
	export,--weight) echo period samples ;;
	list,--format | top,--format) echo text json ;;
	*,--format) echo text csv json ;;
	*,--state) echo running runnable blocked ;;
	*,--percentage) echo absolute relative ;;
	esac
}

# Completes the last item of a comma-separated list.
_armprof_offer() {
	local last=${cur##*,}
	mapfile -t COMPREPLY < <(compgen -P "${cur%"$last"}" -W "$1" -- "$last")
}

_armprof_value() {
	local command=$1 option=${2%%=*} argument=${2#*=}
	case $command,$option,$argument in
	record,-e,* | record,--event,* | stat,-e,* | stat,--event,* | top,-e,* | top,--event,*)
		_armprof_offer "$("${words[0]}" list --format json 2>/dev/null |
			grep -oE '"name": *"[[:alnum:]_./-]+", *"code"' | cut -d '"' -f 4)"
		;;
	*,PID\|NAME*)
		_armprof_offer "$(cd /proc && echo [0-9]* && grep -hsxE '[[:alnum:]_.-]+' [0-9]*/comm)"
		;;
	*,CGROUP)
		_armprof_offer "$(find /sys/fs/cgroup -mindepth 1 -type d 2>/dev/null |
			grep -oE '/[[:alnum:]_.@-]+$' | tr -d /)"
		;;
	*,DIR) _filedir -d ;;
	*,FILE* | *,PATH | *,OLD | *,VMLINUX) _filedir ;;
	*) _armprof_offer "$(_armprof_choices "$command" "$option")" ;;
	esac
}

# Prints the index of the first word that is neither an option nor its value, if the cursor is there
# or beyond. COMP_WORDS has "--a=b" as three words, and "cycles:u" too.
_armprof_workload_index() {
	local i word
	for ((i = 2; i <= COMP_CWORD; i++)); do
		word=${COMP_WORDS[i]}
		if [[ $word == -- ]] && ((i < COMP_CWORD)); then
			echo $((i + 1))
			return
		elif [[ $word == [=:] || ($1 == *$'\n'"$word="* && ${COMP_WORDS[i + 1]-} != =) ]]; then
			((i++))
		elif [[ $word != -* ]]; then
			echo "$i"
			return
		fi
	done
}

_armprof() {
	local cur prev words cword split options option workload
	_init_completion -s -n : || return

	if ((cword == 1)) || [[ ${words[1]} == help ]]; then
		_armprof_offer "--help --version $("${words[0]}" --help 2>/dev/null |
			sed -nE '/^Commands:/,/^$/ s/^  ([a-z]+) .*/\1/p')"
		return
	fi

	options=$'\n'$(_armprof_options "${words[0]}" "${words[1]}")
	[[ ${words[1]} == @(record|stat|top) ]] && workload=$(_armprof_workload_index "$options")
	if [[ ${workload-} ]]; then
		_command_offset "$workload"
	elif option=$(awk -F = -v name="$prev" '$1 == name && NF > 1' <<<"$options") && [[ $option ]]; then
		_armprof_value "${words[1]}" "$option"
	elif [[ $cur == -* ]]; then
		_armprof_offer "$(grep -o '^--[^=]*' <<<"$options")"
	elif [[ ${words[1]} == diff ]]; then
		_filedir
	fi
}

complete -F _armprof armprof
