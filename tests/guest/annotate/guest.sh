# shellcheck shell=sh
for program in chain stripped-arm stripped-thumb; do
	[ -e $program ] || continue
	step $program armprof record -q -e cpu-clock:u --call-graph none -o $program.data ./$program 100
done
