# shellcheck shell=sh disable=SC2016 # inner shells expand their own

echo 2 >/proc/sys/kernel/perf_event_paranoid
mkdir -m 777 /tmp/user
cp work steps /tmp/user/
cd /tmp/user || return

step dd as_user armprof record -o dd.data dd if=/dev/zero of=/dev/null bs=1M count=400
step perf as_user perf record -q -N --no-bpf-event -e cpu-clock -o perf.data ./work 100 1

step counts as_user armprof stat --format json -e page-faults,context-switches true
step strict as_user armprof stat --strict -e page-faults true
step strict-user as_user armprof stat --strict -e page-faults:u true
step cpus as_user armprof stat -a true
step other as_user armprof stat -p 1 true

cp work unreadable
chmod 711 unreadable
for command in record stat; do
	step "unreadable-$command" as_user armprof "$command" -e task-clock ./unreadable 300 1
done

mkdir -m 1777 common
armprof record -q -o common/data true
step sticky as_user armprof record -o common/data touch started-in-sticky

step shrunk as_user sh -c 'ulimit -l 64; armprof record -e cpu-clock ./work 50 1'
step locked as_user sh -c 'ulimit -l 64; armprof record -m 64M touch started-locked'
usual=$(sysctl -n kernel.perf_event_mlock_kb)
sysctl -qw "$(as_user sh -c 'ulimit -l 64; armprof record -e cpu-clock true' 2>&1 |
	grep -o 'kernel.perf_event_mlock_kb=[0-9]*')"
step allowed as_user sh -c 'ulimit -l 64; armprof record -e cpu-clock ./work 50 1'
sysctl -qw kernel.perf_event_mlock_kb="$usual"

# The shell stops its parent, the recorder, so the library is gone before it can be opened.
cp "$JOB/copy.so" lib.so
step deleted as_user armprof record -e cpu-clock:u --call-graph none -o deleted.data sh -c \
	'kill -STOP $PPID; ./steps load=./lib.so "sh=rm -f lib.so" run=400; kill -CONT $PPID'

cp dd.data perf.data deleted.data "$JOB/"
step files ls
