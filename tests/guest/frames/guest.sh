# shellcheck shell=sh
step frames armprof record -e cpu-clock:u -o frames.data ./frames 30
for run in "plain deep" "framed deep" "plain signal" "framed sparse"; do
	program=${run% *} case=${run#* }
	step "$program-$case" armprof record -e cpu-clock:u -o "$program-$case.data" "./$program" "$case" 600
done
