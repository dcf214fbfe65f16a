#pragma once

int atoi(const char *text);
