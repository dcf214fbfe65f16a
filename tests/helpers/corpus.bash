# shellcheck shell=bash
# The programs of tests/workloads/corpus, for the host and for guests.

# shellcheck source=tests/helpers/go.bash
source "$ROOT/tests/helpers/go.bash"

# shellcheck disable=SC2034
CORPUS_PACKAGES=(bash perl-base lua5.4 luajit python3-minimal sqlite3 zstd ripgrep openssl musl-dev libstdc++6 shfmt)

# build_go_programs TRIPLET NAME SOURCE: NAME by Debian's Go, and NAME-newest, stripped.
build_go_programs() {
	local source=$ROOT/tests/workloads/corpus/$3 target=(GOARCH=amd64)
	case $1 in
	*gnueabi) target=(GOARCH=arm GOARM=5) ;;
	*gnueabihf) target=(GOARCH=arm GOARM=7) ;;
	aarch64*) target=(GOARCH=arm64) ;;
	esac
	env CGO_ENABLED=0 "${target[@]}" go build -o "$2" "$source"
	env CGO_ENABLED=0 "${target[@]}" "$(newest_go)" build -ldflags='-s -w' -o "$2-newest" "$source"
}

# build_corpus TRIPLET SYSROOT SCALE: fills the current folder. SCALE multiplies the inputs.
build_corpus() {
	local triplet=$1 scale=$3 from=$ROOT/tests/workloads/corpus i
	local musl=$2/usr/lib/${triplet/gnu/musl}
	cp "$from"/{programs.sh,work.{bash,pl,lua,py}} .
	sed "s/ROWS/$(((scale + 1) * 20000))/" "$from/work.sql" >work.sql
	for ((i = 0; i < scale; i++)); do
		find "$ROOT/lib" -name '*.c' -exec cat {} + | sed "s/_/_$i/"
	done >text
	for ((i = 0; i < (scale + 3) * 1500; i++)); do echo "$from/work.bash"; done | xargs -d '\n' cat >script.bash

	"$triplet-g++" -O2 -o throws "$from/throws.cpp"
	"$triplet-gcc" -O2 -s -static -nostdinc -nostdlib -isystem "${musl/usr\/lib/usr/include}" -o musl \
		"$musl"/crt[1i].o "$from/musl.c" -Wl,--start-group "$musl/libc.a" -lgcc -lgcc_eh -Wl,--end-group "$musl/crtn.o"
	build_go_programs "$triplet" go work.go
	build_go_programs "$triplet" switches ../go/switches/main.go
}
