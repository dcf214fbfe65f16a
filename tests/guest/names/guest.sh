# shellcheck shell=sh
step stripped armprof record -q --call-graph none -e cpu-clock:u -o stripped.data ./app 300
step jit armprof record -q --call-graph none -e cpu-clock:u -o jit.data ./jit -k first second
step dumper armprof record -q -F 500 -e cpu-clock:u -o dumper.data ./dumper
[ "$BOOT" != armel ] || return 0

# This folder is on 9p, whose driver is a kernel module.
# shellcheck disable=SC2016
step modules armprof record -q -F 500 --call-graph none -e cpu-clock -o modules.data \
	sh -c 'for _ in $(seq 80); do echo >written; done'
grep '\[' /proc/kallsyms >module-symbols
cat /proc/modules >modules

restriction=$(cat /proc/sys/kernel/kptr_restrict)
echo 2 >/proc/sys/kernel/kptr_restrict
step hidden armprof record -q -F 250 --call-graph none -e cpu-clock -o hidden.data dd if=/dev/zero of=/dev/null bs=1M count=100
echo "$restriction" >/proc/sys/kernel/kptr_restrict
