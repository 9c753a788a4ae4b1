// A crossfade by three.js's AnimationMixer. Copy this file into a project that has `three`, and there:
//     rigproof run --subject-cmd 'node mixer.mjs'
import { createInterface } from 'node:readline';
import { AnimationClip, AnimationMixer, Bone, QuaternionKeyframeTrack, REVISION } from 'three';

/** @typedef {import('three').AnimationAction} Action */
/** @typedef {{to_rotations: number[][], duration_s: number}} Goal */

const arm = ['upperArm', 'forearm', 'hand'].map((name) => Object.assign(new Bone(), { name }));
arm[0].add(arm[1].add(arm[2]));

// ---- YOUR BLEND: `fade` leaves the action that is playing for the next one.
const declared = { name: 'three-mixer', version: `r${REVISION}`, ops: ['blend', 'retarget'], curve: 'linear' };

/** @type {(playing: Action, next: Action, seconds: number) => void} */
function fade(playing, next, seconds) {
    playing.crossFadeTo(next.play(), seconds);
}
// ---- END OF YOUR BLEND

/** @type {(mixer: AnimationMixer, rotations: number[][]) => Action} */
function actionHolding(mixer, rotations) {
    const tracks = arm.map(({ name }, i) => new QuaternionKeyframeTrack(`${name}.quaternion`, [0], rotations[i]));
    return mixer.clipAction(new AnimationClip('pose', 1, tracks));
}

/** @param {Goal & {from_rotations: number[][], steps_s: number[], retarget?: Goal & {after_steps: number}}} request */
function blend(request) {
    const { steps_s, retarget } = request;
    arm.forEach((bone) => bone.quaternion.identity());
    const mixer = new AnimationMixer(arm[0]);
    let playing = actionHolding(mixer, request.from_rotations).play();

    /** @type {(goal: Goal, steps: number[]) => void} */
    const headFor = (goal, steps) => {
        const next = actionHolding(mixer, goal.to_rotations);
        fade(playing, next, goal.duration_s);
        playing = next;
        for (const seconds of [0, ...steps]) mixer.update(seconds);
    };
    headFor(request, steps_s.slice(0, retarget?.after_steps));
    if (retarget) headFor(retarget, steps_s.slice(retarget.after_steps));
    return { rotations: arm.map((bone) => bone.quaternion.toArray()) };
}

for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    const answer = request.op === 'hello' ? { axes: 'gltf', takes: ['rotations'], ...declared } : blend(request);
    console.log(JSON.stringify({ ...answer, id: request.id }));
}
