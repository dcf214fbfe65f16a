/* A disk that takes half a second to sync, and says when it has. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int fsync(int fd)
{
	struct stat status;

	if (fstat(fd, &status))
		return -1;
	usleep(500000);
	fprintf(stderr, "synced %s\n", S_ISDIR(status.st_mode) ? "folder" : "file");
	return 0;
}

int fdatasync(int fildes)
{
	return fsync(fildes);
}
