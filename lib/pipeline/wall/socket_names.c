#include "socket_names.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"

#define MOST_REMEMBERED 4096
#define LARGEST_LIST (256U << 10)
/* Reading lists may take a hundredth of the time, and at first this much at once. */
#define REST_FACTOR 100
#define FIRST_ALLOWANCE (60 * NS_PER_MS)

/* The columns of /proc/net/tcp and its kin, and of /proc/net/unix. */
enum {
	INET_LOCAL = 1,
	INET_REMOTE = 2,
	INET_INODE = 9,
	UNIX_INODE = 6,
	UNIX_PATH = 7,
	COLUMNS = 10
};

struct endpoint {
	char host[INET6_ADDRSTRLEN + 2];
	unsigned long port;
};

/* "0100007F:1538": words of the address as they lie in memory, and the port. */
static struct endpoint parse_endpoint(const char *text)
{
	struct endpoint end = {
		.port = strtoul(strchrnul(text, ':') + !!strchr(text, ':'), NULL, 16)};
	size_t count = MIN(strcspn(text, ":") / 8, 4);
	char host[INET6_ADDRSTRLEN] = "";
	uint32_t words[4] = {0};

	for (size_t i = 0; i < count; i++) {
		char digits[9] = "";

		memcpy(digits, text + 8 * i, 8);
		words[i] = (uint32_t)strtoul(digits, NULL, 16);
	}
	inet_ntop(count == 4 ? AF_INET6 : AF_INET, words, host, sizeof(host));
	snprintf(end.host, sizeof(end.host), count == 4 ? "[%s]" : "%s", host);
	return end;
}

/* The higher port is left out: it is mostly picked at random, and would split the rows. */
static char *describe_inet(const char *kind, char *const *columns)
{
	struct endpoint local = parse_endpoint(columns[INET_LOCAL]);
	struct endpoint remote = parse_endpoint(columns[INET_REMOTE]);

	if (!remote.port)
		return must_asprintf("%s port %lu", kind, local.port);
	if (local.port < remote.port)
		return must_asprintf("%s port %lu with %s", kind, local.port, remote.host);
	return must_asprintf("%s with %s:%lu", kind, remote.host, remote.port);
}

/* NULL if the list does not have the socket, or nothing to tell of it. */
static char *search_list(uint32_t tid, const char *list, const char *kind, uint64_t inode)
{
	AUTO_FREE char *path = must_asprintf("/proc/%" PRIu32 "/net/%s", tid, list);
	AUTO_BUFFER struct buffer text = {0};
	bool is_unix = strcmp(list, "unix") == 0;

	/* Of one that is too long, the start is searched. */
	error_free(file_read(path, LARGEST_LIST, &text));
	for (char *rest = (char *)buffer_text(&text), *line; (line = strsep(&rest, "\n"));) {
		char *columns[COLUMNS] = {0}, *place = NULL;

		for (size_t i = 0; i < COLUMNS; i++)
			columns[i] = strtok_r(i ? NULL : line, is_unix && i == UNIX_PATH ? "" : " ",
					      &place);

		const char *number = columns[is_unix ? UNIX_INODE : INET_INODE];

		if (!number || strtoull(number, NULL, 10) != inode)
			continue;
		if (!is_unix)
			return describe_inet(kind, columns);
		return columns[UNIX_PATH] ? must_asprintf("%s %s", kind, columns[UNIX_PATH]) : NULL;
	}
	return NULL;
}

/* NULL if it is unknown, or there is no time to find out. */
static const char *find_name(struct socket_names *names, uint32_t tid, const char *protocol,
			     uint64_t inode)
{
	static const struct protocol {
		const char *name, *list, *kind;
	} protocols[] = {{"TCPv6", "tcp6", "TCP"},
			 {"TCP", "tcp", "TCP"},
			 {"UDPv6", "udp6", "UDP"},
			 {"UDP", "udp", "UDP"},
			 {"UNIX", "unix", "UNIX socket"}};
	int64_t now = (int64_t)clock_ns(CLOCK_MONOTONIC);
	size_t i = 0;

	while (i < COUNT_OF(protocols) && !text_starts_with(protocol, protocols[i].name))
		i++;
	if (names->by_inode.count >= MOST_REMEMBERED)
		socket_names_free(names);
	if (!map_get(&names->by_inode, inode) && i < COUNT_OF(protocols) &&
	    now >= names->rested_at) {
		uint64_t before = clock_ns(CLOCK_THREAD_CPUTIME_ID);

		map_set_pointer(&names->by_inode, inode,
				search_list(tid, protocols[i].list, protocols[i].kind, inode)
					?: must_asprintf("%s socket", protocol));
		names->rested_at =
			MAX(names->rested_at, now - (int64_t)(REST_FACTOR * FIRST_ALLOWANCE)) +
			(int64_t)(REST_FACTOR * (clock_ns(CLOCK_THREAD_CPUTIME_ID) - before));
	}
	return map_get_pointer(&names->by_inode, inode);
}

char *socket_names_resolve(struct socket_names *names, uint32_t tid, const char *text)
{
	static const char mark[] = " socket:[";
	AUTO_BUFFER struct buffer resolved = {0};

	for (const char *found; (found = strstr(text, mark));) {
		const char *space = memrchr(text, ' ', found - text),
			   *word = space ? space + 1 : text;
		AUTO_FREE char *protocol = must_strndup(word, found - word);
		char *end;
		const char *name =
			find_name(names, tid, protocol, strtoull(found + strlen(mark), &end, 10));

		buffer_put(&resolved, text, word - text);
		buffer_printf(&resolved, "%s%s", name ?: protocol, name ? "" : " socket");
		text = end + (*end == ']');
	}
	return must_asprintf("%s%s", buffer_text(&resolved), text);
}

void socket_names_free(struct socket_names *names)
{
	map_free(&names->by_inode, free);
}
