/* KDL's LMA solver, callable from C. */
#pragma once

#include <rigproof/subject.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct KdlPeer KdlPeer;

/* The chains and solvers are made here, so that solving is all that is timed. */
KdlPeer *kdl_peer_new(const RigproofRig *rig);
void kdl_peer_free(KdlPeer *peer);
/* Whether KDL converged. It gives its last pose either way. */
int kdl_peer_solve(KdlPeer *peer, const RigproofReach *request, RigproofPose *pose);

#ifdef __cplusplus
}
#endif
