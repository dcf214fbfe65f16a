/* A control group, by the one word that a user knows it by. */
#pragma once

#include "tasks.h"

/*
 * `name` is the group's folder, its path in the hierarchy, or the last part of that path, with or
 * without systemd's ending; or the start of a container's ID. The caller frees `*folder`.
 */
struct error *cgroup_find(const char *name, char **folder);

/* False in a hierarchy that keeps no time. */
bool cgroup_cpu_time(const char *folder, struct cpu_time *time);
