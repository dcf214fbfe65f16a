# shellcheck shell=sh

cp ./*.py /tmp
cd /tmp || return
step tree armprof record -e cpu-clock:u -F 99 -o tree.data python3 tree.py 2
step waits armprof record --wall -o waits.data python3 waits.py 2
cp ./*.data "$JOB/"
