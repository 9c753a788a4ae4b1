// three.js's CCDIKSolver. Copy this file into a project that has `three`, and there:
//     rigproof run --subject-cmd 'node ccd.mjs'
import { createInterface } from 'node:readline';
import { Bone, MathUtils, REVISION, Skeleton, SkinnedMesh, Vector3 } from 'three';
import { CCDIKSolver } from 'three/addons/animation/CCDIKSolver.js';

// At rest the arm lies along +Z, and its elbow bends about -X. The unit is the metre.
const [upperArm, forearm, hand, target] = Array.from({ length: 4 }, () => new Bone());
const arm = [upperArm, forearm, hand];
const mesh = new SkinnedMesh().add(upperArm.add(forearm.add(hand)), target);
mesh.bind(new Skeleton([...arm, target]));

// ---- YOUR SOLVER: `solve` turns the bones from their present pose, to put `hand` on `target`.
const iteration = 100;
const elbowDeg = [5, 150]; // CCD cannot shorten an arm that is quite straight
const declared = {
    name: 'three-ccd',
    version: `r${REVISION}`,
    parameters: { iteration },
    accuracy: { cm: 0.5, deg: 1 },
    limits: { shoulder_cone_deg: 180, elbow_flex_deg: elbowDeg },
};
const elbow = {
    index: 1,
    limitation: new Vector3(1, 0, 0),
    rotationMin: new Vector3(-MathUtils.degToRad(elbowDeg[1]), 0, 0),
    rotationMax: new Vector3(-MathUtils.degToRad(elbowDeg[0]), 0, 0),
};
const ik = new CCDIKSolver(mesh, [{ target: 3, effector: 2, links: [elbow, { index: 0 }], iteration }]);
const solve = () => ik.update();
// ---- END OF YOUR SOLVER

/** @param {{rig: {parts: {name: string, offset_cm: number[]}[]}}} request */
function hello({ rig: { parts } }) {
    const offsets = Object.fromEntries(parts.map((part) => [part.name, part.offset_cm]));
    forearm.position.z = offsets.forearm[0] / 100;
    hand.position.z = (offsets.wrist[0] + offsets.hand[0]) / 100;
    return { ops: ['reach'], axes: 'gltf', takes: ['start'], effectors: ['pivot'], orientation: false, ...declared };
}

/** @param {{target_cm: number[], start: 'previous' | {rotations: number[][]}}} request */
function reach({ target_cm, start }) {
    if (start !== 'previous') arm.forEach((bone, i) => bone.quaternion.fromArray(start.rotations[i]));
    target.position.fromArray(target_cm);
    mesh.updateMatrixWorld(true);
    solve();
    return { rotations: arm.map((bone) => bone.quaternion.toArray()) };
}

for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    const answer = request.op === 'hello' ? hello(request) : reach(request);
    console.log(JSON.stringify({ ...answer, id: request.id }));
}
