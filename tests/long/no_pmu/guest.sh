# shellcheck shell=sh
step record armprof record -o chain.data ./chain 250
step named armprof record -e cycles -o named.data ./chain 1
step strict armprof record --strict -o strict.data ./chain 1
step counts armprof stat -o - --format json true
