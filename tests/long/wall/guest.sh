# shellcheck shell=sh disable=SC2016 # the inner shell expands its own

echo 2 >/proc/sys/kernel/perf_event_paranoid
mount -t tracefs none /sys/kernel/tracing
mkdir -m 777 /tmp/wall
cp waits framed idlers /tmp/wall/
[ ! -e narrow ] || cp narrow /tmp/wall/
cd /tmp/wall || return

# The shortest naps take 10 ms.
step root armprof record --wall -o root.data ./waits 40
for program in waits framed narrow; do
	[ ! -e $program ] || step $program as_user armprof record --wall -o $program.data ./$program 40
done

# Yama lets a user read only descendants, which idlers would be if the shell became armprof.
ip link set lo up
echo 1 >/proc/sys/kernel/yama/ptrace_scope
mkfifo -m 666 input port
step yama as_user sh -c './idlers 2 <input >port & exec 7>input; read -r _ <port
	armprof record --wall -o yama.data -p $! --duration 1; exit'
echo 0 >/proc/sys/kernel/yama/ptrace_scope
cp ./*.data "$JOB/"
