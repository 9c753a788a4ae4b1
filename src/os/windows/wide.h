/* Between this program's UTF-8 and errno, and Windows' UTF-16 and error codes. */
#pragma once

#include <stdio.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* New strings. What is not valid becomes U+FFFD. */
wchar_t *wide_from_utf8(const char *text);
char *wide_to_utf8(const wchar_t *text);
/* A path from the system in the form of os/file.h: with forward slashes, and without \\?\. */
char *wide_to_path(const wchar_t *path);
/* The path as calls on files take it at any length: absolute, and after \\?\. */
wchar_t *wide_path(const char *path);
/* CreateFileW on a file or folder that others may go on reading, writing and renaming. Gives
 * INVALID_HANDLE_VALUE with errno set. */
HANDLE wide_open(const char *path, DWORD access, DWORD creation, DWORD flags);
/* The absolute path, without links, of an open file. A new string, or NULL. */
char *wide_path_of(HANDLE file);

HANDLE handle_of_stream(FILE *stream);
/* The stream owns the handle. Gives NULL for INVALID_HANDLE_VALUE. */
FILE *stream_of_handle(HANDLE file, const char *mode);

/* Sets errno from GetLastError, and gives it: error_system(error, windows_errno(), ...). */
int windows_errno(void);
