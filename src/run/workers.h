/* Every role in which the product spawns workers. */
#pragma once

/* The first call of any program that runs checks, loads a solver or reads models. It returns unless
 * the process is one of that program's workers. */
void workers_serve_if_asked(int argc, char **argv);
