#include "run/workers.h"

#include "formats/workers.h"
#include "run/plan.h"
#include "solver/isolated.h"

void workers_serve_if_asked(int argc, char **argv)
{
    static const WorkerRole *const roles[] = {&plan_role, &library_role, &isolated_role, NULL};
    spawn_serve_if_worker(argc, argv, roles);
    spawn_serve_if_worker(argc, argv, format_roles);
}
