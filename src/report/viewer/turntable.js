/* Reads what src/picture/turntable_pack.c writes. src/picture/turntable.h explains the keys. */

/**
 * @typedef {{vertices: Float64Array, offsets_cm: Float64Array, weights: number[]}} Morph
 * @typedef {{name: string, parent: number, is_blamed: boolean, places_cm: Float64Array}} Joint
 * @typedef {{name: string, has_trail: boolean, places_cm: Float64Array}} Mark
 * @typedef {{label: string, time_s: number, centre_cm: Vector}} Frame
 *
 * @typedef {object} Mesh
 * @property {string} name
 * @property {Float64Array} bind_cm
 * @property {Float64Array} triangles
 * @property {Float64Array} influence_counts
 * @property {Float64Array} influence_bindings
 * @property {Float64Array} influence_weights
 * @property {number} binding_count
 * @property {Float64Array} axes
 * @property {Float64Array} origins
 * @property {Float64Array} [harm]
 * @property {Float64Array} [weights]
 * @property {Morph[]} morphs
 * @property {Joint[]} joints
 *
 * @typedef {object} Turntable
 * @property {number} version
 * @property {Frame[]} frames
 * @property {number} shown
 * @property {boolean} is_smooth
 * @property {Vector} forward
 * @property {Vector} up
 * @property {number} radius_cm
 * @property {string | null} harm_title
 * @property {string | null} bone
 * @property {Mesh[]} meshes
 * @property {Mark[]} marks
 */

const TURNTABLE_VERSION = 1;

/** @param {{stride: number, step: number, values: number[]}} series */
function seriesValues({stride, step, values}) {
    const sums = Float64Array.from(values);
    if (stride)
        for (let i = stride; i < sums.length; i++)
            sums[i] += sums[i - stride];
    return sums.map(sum => sum * step);
}

/** Replaces each series, at any depth, with its values. @param {Record<string, any>} json */
function expandSeries(json) {
    for (const [key, value] of Object.entries(json))
        if (value && typeof value === "object")
            json[key] = "stride" in value ? seriesValues(value) : expandSeries(value);
    return json;
}

/** @param {Mesh} mesh @param {number} frameCount */
function isWholeMesh(mesh, frameCount) {
    const vertexCount = mesh.influence_counts.length;
    return mesh.bind_cm.length === 3 * vertexCount &&
        mesh.axes.length === 9 * mesh.binding_count * frameCount &&
        mesh.triangles.every(vertex => vertex < vertexCount) &&
        mesh.influence_bindings.every(binding => binding < mesh.binding_count);
}

/** Rejects if the data are damaged, or of a later version. @param {string} base64 */
async function unpackTurntable(base64) {
    const bytes = Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));
    const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("deflate"));
    const table = /** @type {Turntable} */ (expandSeries(await new Response(stream).json()));
    if (table.version !== TURNTABLE_VERSION || !table.frames[table.shown] ||
        !(table.radius_cm > 0) || !table.meshes.length ||
        !table.meshes.every(mesh => isWholeMesh(mesh, table.frames.length)))
        throw new Error("not a turntable that this page can show");
    return table;
}
