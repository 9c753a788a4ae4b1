/* Arithmetic on points and directions. */

/** @typedef {number[]} Vector x, y and z */

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) =>
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector, factor: number) => Vector} */
const scaled = (a, factor) => a.map(value => value * factor);

/** @type {(a: Vector, b: Vector, factor: number) => Vector} */
const addScaled = (a, b, factor) => a.map((value, i) => value + b[i] * factor);

/** @type {(a: Vector, b: Vector) => number} */
const distance = (a, b) => Math.hypot(...addScaled(a, b, -1));

/** @type {(a: Vector, fallback: Vector) => Vector} */
const unitOr = (a, fallback) =>
    Math.hypot(...a) > 1e-6 ? scaled(a, 1 / Math.hypot(...a)) : fallback;

/** @type {(points: Float64Array, index: number) => Vector} */
const pointAt = (points, index) => [...points.subarray(3 * index, 3 * index + 3)];

/** Rodrigues' formula. @param {Vector} a @param {Vector} axis @param {number} radians */
function rotated(a, axis, radians) {
    const cos = Math.cos(radians);
    const swung = addScaled(scaled(a, cos), cross(axis, a), Math.sin(radians));
    return addScaled(swung, axis, dot(axis, a) * (1 - cos));
}
