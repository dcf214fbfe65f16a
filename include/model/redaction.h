/* Keeps a target's own text out of files that get sent around. The caller frees each result. */
#pragma once

/* A command as one would type it, with *** for what its options or URLs call a secret. */
char *redact_secrets(const char *command);

/* Its first word, and "..." if there were more. */
char *redact_arguments(const char *command);

/* What a thread waited for, without any path or peer. */
char *redact_wait(const char *what);
