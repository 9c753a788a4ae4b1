/* Where things are at a position: a frame's number, or a fraction between two frames. */

/** @param {number} position @param {(frame: number) => ArrayLike<number>} valuesIn */
function blendFrames(position, valuesIn) {
    const frame = Math.floor(position), share = position - frame;
    const values = Float64Array.from(valuesIn(frame));
    if (!share)
        return values;
    const next = valuesIn(frame + 1);
    return values.map((value, i) => value + share * (next[i] - value));
}

/** @param {Float64Array} series @param {number} size for each frame @param {number} position */
function seriesAt(series, size, position) {
    return blendFrames(position, frame => series.subarray(frame * size, (frame + 1) * size));
}

/** @param {Joint | Mark} point @param {number} position */
function placeAt(point, position) {
    return [...seriesAt(point.places_cm, 3, position)];
}

/** @param {Turntable} table @param {number} position */
function centreAt(table, position) {
    return [...blendFrames(position, frame => table.frames[frame].centre_cm)];
}

/** @param {Mesh} mesh @param {number} position */
function morphedAt(mesh, position) {
    const places = mesh.bind_cm.slice();
    for (const morph of mesh.morphs) {
        const [weight] = blendFrames(position, frame => [morph.weights[frame]]);
        morph.vertices.forEach((vertex, i) => {
            for (let k = 0; k < 3; k++)
                places[3 * vertex + k] += weight * morph.offsets_cm[3 * i + k];
        });
    }
    return places;
}

/** The vertices, as turntable_skin() gives them. @param {Mesh} mesh @param {number} position */
function skinAt(mesh, position) {
    const axes = seriesAt(mesh.axes, 9 * mesh.binding_count, position);
    const origins = seriesAt(mesh.origins, 3 * mesh.binding_count, position);
    const bind = morphedAt(mesh, position), places = new Float64Array(bind.length);
    let influence = 0;
    mesh.influence_counts.forEach((count, vertex) => {
        const x = bind[3 * vertex], y = bind[3 * vertex + 1], z = bind[3 * vertex + 2];
        for (const end = influence + count; influence < end; influence++) {
            const binding = mesh.influence_bindings[influence];
            for (let k = 0, at = 9 * binding; k < 3; k++, at++)
                places[3 * vertex + k] += mesh.influence_weights[influence] *
                    (axes[at] * x + axes[at + 3] * y + axes[at + 6] * z + origins[3 * binding + k]);
        }
    });
    return places;
}
