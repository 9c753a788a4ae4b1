#pragma once

/* The processors that this process may use. */
int machine_cores(void);
/* Its processor, cores and system, as a new string. */
char *machine_describe(void);
/* Keeps this process, and those that it starts, on the core that it is on now; and lets it go. */
void machine_pin_core(void);
void machine_unpin_core(void);
/* Hands freed memory back to the system, so that workers do not inherit it. */
void machine_trim_memory(void);
