/* This process: its program, its limits and its crashes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The path of the running program, as a new string. */
char *self_program(void);
/* Whether a crash ends in trouble_end. Turn it off before running a user's code. */
void self_catch_crashes(bool catches);
/* A limit on file sizes is then an error like a full disk, and not sudden death. */
void self_survive_size_limit(void);
/* For a child that runs a decoder on data that may be hostile: it dies without a word if it
 * crashes, or works for longer than `cpu_s`. It may allocate `more_bytes`; gives whether that is
 * now the tightest limit on its memory. */
bool self_confine(size_t cpu_s, size_t more_bytes);
