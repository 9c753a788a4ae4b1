#include "tests/peers/kdl_peer.h"

#include "fixtures/subjects/kdl_arm.h"

struct KdlPeer {
    KdlArm arms[RIGPROOF_EFFECTOR_COUNT];
};

KdlPeer *kdl_peer_new(const RigproofRig *rig)
{
    return new KdlPeer{{{*rig, RIGPROOF_PIVOT}, {*rig, RIGPROOF_PALM}, {*rig, RIGPROOF_FINGERTIP}}};
}

void kdl_peer_free(KdlPeer *peer)
{
    delete peer;
}

int kdl_peer_solve(KdlPeer *peer, const RigproofReach *request, RigproofPose *pose)
{
    KdlSolution solution = peer->arms[request->effector].solve(*request);
    *pose = solution.pose;
    return solution.status == 0;
}
