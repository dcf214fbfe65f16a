# shellcheck shell=sh
for run in "plain deep" "framed deep" "plain signal" "framed sparse"; do
	program=${run% *} case=${run#* }
	step "$program-$case" armprof record -e cpu-clock:u --call-graph auto,32768 \
		-o "$program-$case.data" "./$program" "$case" 500
done
for program in chain other; do
	[ ! -e $program ] ||
		step $program perf record -q -N --no-bpf-event -e cpu-clock:u -F 999 -g -o $program.data ./$program 200
done
