/* C++, Rust and JavaScript names as their programmers wrote them. */
#pragma once

#include <stdbool.h>

/* For the caller to free; NULL if the name is not mangled. A suffix such as "@plt" is kept. */
char *demangle(const char *mangled, bool with_parameters);

/* True of C++ and Rust names in a build without libiberty. */
bool demangler_is_missing_for(const char *name);
