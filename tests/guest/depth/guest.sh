# shellcheck shell=sh
cp depths real_time /tmp
cd /tmp || return
step root armprof record -o root.data ./depths 40 20000 12000
sysctl -qw kernel.perf_event_paranoid=2
step user as_user armprof record -e cpu-clock:u -o user.data ./depths 40 20000 4000 2
step real-time armprof record -o real-time.data ./real_time ./depths 40 20000 1000
cp root.data user.data real-time.data "$JOB/"
