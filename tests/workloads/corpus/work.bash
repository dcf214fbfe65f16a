#!/usr/bin/env bash
# Functions, arrays, patterns and a few programs, for $1 seconds of CPU time.
declare -A seen

count_words() {
	local word
	for word in $1; do
		[[ $word =~ ^[a-z]+[0-9]*$ ]] && seen[${word//[0-9]/}]=$((${#word} * 3 % 7))
	done
}

cpu_ticks() {
	local -a fields
	read -ra fields </proc/self/stat
	ticks=$((fields[13] + fields[14]))
}

for ((round = 1, ticks = 0; ticks < $1 * 100; round++)); do
	count_words "alpha$round beta gamma$((round * 7)) Delta"
	((round % 200)) || /bin/sh -c :
	cpu_ticks
done
echo "${#seen[@]}"
