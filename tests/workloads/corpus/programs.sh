# shellcheck shell=sh
# shellcheck disable=SC2016 # the programs expand these
# The corpus: Debian's own programs, and the few that have to be built. The scripts work for
# $CPU_SECONDS of CPU time, and the others through inputs that build_corpus sizes.

# for_each_program FUNCTION: calls it with a name and a command.
for_each_program() {
	"$1" bash bash work.bash "$CPU_SECONDS"
	"$1" perl perl work.pl "$CPU_SECONDS"
	"$1" lua lua5.4 work.lua "$CPU_SECONDS"
	"$1" luajit luajit work.lua "$CPU_SECONDS"
	"$1" python3 python3 work.py "$CPU_SECONDS"
	"$1" sqlite3 sqlite3 :memory: ".read work.sql"
	"$1" zstd zstd -q -f -15 -o text.zst text
	"$1" ripgrep rg --count --ignore-case '\b\w+_[a-f]\w*\s*\(.*[0-9]' text text text text text text text text text text
	"$1" rsa2048 openssl speed -seconds $(((CPU_SECONDS + 1) / 2)) rsa2048
	"$1" sha256 openssl speed -seconds "$CPU_SECONDS" -bytes 16384 sha256
	"$1" shfmt shfmt -l script.bash
	"$1" go ./go "$CPU_SECONDS"
	"$1" go-newest ./go-newest "$CPU_SECONDS"
	"$1" musl ./musl "$CPU_SECONDS"
	"$1" throws ./throws "$CPU_SECONDS"
}

# The same programs on the least work that reaches their core, for single-stepping. Go's is a
# program that changes stacks in every way.
for_each_short_run() {
	"$1" bash bash -c 'f() { [[ $1 == a* ]] && x=$((${#1} * 3)); }; f abc'
	"$1" perl perl -e 'my %h = map { $_ => 1 } sort split /,/, "b,a"'
	"$1" lua lua5.4 -e 'local t = {3, 1, 2}; table.sort(t); pcall(error, ("ab"):rep(3):find("b+"))'
	"$1" luajit luajit -e 'local n = 0; for i = 1, 200 do n = n + #tostring(i) % 7 end; pcall(error)'
	"$1" python3 python3 -I -S -c 'sorted({str(n): n / 3 for n in range(5)})'
	"$1" sqlite3 sqlite3 :memory: 'SELECT 0.5 * 3, upper(1)'
	"$1" zstd zstd -q -f --single-thread -o short.zst work.sql
	"$1" ripgrep rg -j1 --count item work.sql
	"$1" sha256 openssl dgst -sha256 work.sql
	"$1" musl ./musl
	"$1" throws ./throws
	export GOMAXPROCS=1 GODEBUG=asyncpreemptoff=1
	"$1" go --go ./switches 1
	"$1" go-newest --go ./switches-newest 1
}
