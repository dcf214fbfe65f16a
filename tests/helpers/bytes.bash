# Changes fields of binary files.

# little_endian SIZE VALUE
little_endian() {
	local byte escaped
	for ((byte = 0; byte < $1; byte++)); do
		printf -v escaped '\\x%02x' $(($2 >> 8 * byte & 255))
		printf %b "$escaped"
	done
}

# overwrite FILE OFFSET: with standard input.
overwrite() {
	dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
