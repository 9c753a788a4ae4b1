/* A mesh as separate triangles, shaded smoothly except across creases. */

const CREASE_COSINE = Math.cos(65 * Math.PI / 180);
/* A corner that more triangles share is shaded flat, which keeps the work linear. */
const MOST_NEIGHBOURS = 48;

/** For each vertex, the triangles that touch its place, so that UV seams do not show.
 * @param {Mesh} mesh */
function trianglesAround(mesh) {
    /** @type {Map<string, number[]>} */
    const byPlace = new Map();
    const around = Array.from(mesh.influence_counts, (_, vertex) => {
        const place = pointAt(mesh.bind_cm, vertex).join(), list = byPlace.get(place) ?? [];
        byPlace.set(place, list);
        return list;
    });
    mesh.triangles.forEach((vertex, corner) => around[vertex].push(Math.floor(corner / 3)));
    return around;
}

/** Of unit length, or 0 without an area. @param {Float32Array} corners */
function faceNormals(corners) {
    const normals = new Float32Array(corners.length / 3);
    for (let at = 0; at < corners.length; at += 9) {
        const edge = (/** @type {number} */ to) => [corners[to] - corners[at],
            corners[to + 1] - corners[at + 1], corners[to + 2] - corners[at + 2]];
        const normal = cross(edge(at + 3), edge(at + 6));
        const size = Math.sqrt(dot(normal, normal)) || 1;
        for (let k = 0; k < 3; k++)
            normals[at / 3 + k] = normal[k] / size;
    }
    return normals;
}

class Surface {
    /** @param {Mesh} mesh */
    constructor(mesh) {
        this.mesh = mesh;
        this.around = trianglesAround(mesh);
        this.position = NaN;
        /** From the view's centre, since floats are too coarse far from the origin. */
        this.corners = new Float32Array(3 * mesh.triangles.length);
        this.normals = new Float32Array(3 * mesh.triangles.length);
        /** No coordinate of a corner is larger. */
        this.extentCm = 0;
    }

    /** @param {number} position @param {Vector} centre */
    pose(position, centre) {
        if (position === this.position)
            return;
        this.position = position;
        const places = skinAt(this.mesh, position);
        this.mesh.triangles.forEach((vertex, corner) => {
            for (let k = 0; k < 3; k++)
                this.corners[3 * corner + k] = places[3 * vertex + k] - centre[k];
        });
        this.extentCm = this.corners.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
        this.smoothNormals();
    }

    smoothNormals() {
        const faces = faceNormals(this.corners), normals = this.normals.fill(0);
        this.mesh.triangles.forEach((vertex, corner) => {
            const own = Math.floor(corner / 3), around = this.around[vertex];
            for (const other of around.length > MOST_NEIGHBOURS ? [own] : around) {
                const x = faces[3 * other], y = faces[3 * other + 1], z = faces[3 * other + 2];
                const cosine = x * faces[3 * own] + y * faces[3 * own + 1] + z * faces[3 * own + 2];
                if (cosine > CREASE_COSINE) {
                    normals[3 * corner] += x;
                    normals[3 * corner + 1] += y;
                    normals[3 * corner + 2] += z;
                }
            }
        });
    }

    /** @param {Float64Array | undefined} amounts for each vertex */
    atCorners(amounts) {
        const values = new Float32Array(this.mesh.triangles.length);
        return amounts ? values.map((_, corner) => amounts[this.mesh.triangles[corner]]) : values;
    }
}
