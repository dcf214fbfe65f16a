# shellcheck disable=SC2034
BOOTS=(armhf-icount arm64-icount)
PACKAGES=(python3)
prepare() {
	cp "$WORKLOADS"/python/*.py .
}
