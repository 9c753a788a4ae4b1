/* An orthographic camera that orbits the centre of a turntable's frame. */

/** @typedef {{left: number, width: number, height: number}} Pane a part of the canvas, in CSS px */

const LEAST_ZOOM = 1 / 16, MOST_ZOOM = 32;

class Camera {
    /** @param {Turntable} table */
    constructor(table) {
        const forward = unitOr(table.forward, [0, 0, -1]), up = unitOr(table.up, [0, 1, 0]);
        this.forward = forward;
        this.right = unitOr(cross(forward, up), unitOr(cross(forward, [0, 0, 1]), [1, 0, 0]));
        this.up = cross(this.right, forward);
        /* Seen from above or below, a turn about `up` would only roll the picture. */
        this.axis = Math.abs(dot(forward, up)) < 0.8 ? up : this.up;
        this.radiusCm = table.radius_cm;
        this.zoom = 1;
        this.panCm = [0, 0, 0];
    }

    /** The near side follows a drag. @param {number} across @param {number} down in radians */
    turn(across, down) {
        const yaw = dot(this.up, this.axis) < 0 ? across : -across;
        this.forward = rotated(rotated(this.forward, this.right, -down), this.axis, yaw);
        this.right = rotated(this.right, this.axis, yaw);
        this.up = cross(this.right, this.forward);
    }

    /** @param {number} across @param {number} down in px @param {Pane} pane */
    pan(across, down, pane) {
        const move = addScaled(scaled(this.right, -across), this.up, down);
        this.panCm = addScaled(this.panCm, move, 1 / this.pxPerCm(pane));
    }

    /** @param {number} factor */
    magnify(factor) {
        this.zoom = clamp(this.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    }

    /** @param {Pane} pane */
    pxPerCm(pane) {
        return this.zoom * Math.min(pane.width, pane.height) / (2 * this.radiusCm);
    }

    /** To x and y on the canvas. @param {Vector} offsetCm from the centre @param {Pane} pane */
    project(offsetCm, pane) {
        const offset = scaled(addScaled(offsetCm, this.panCm, -1), this.pxPerCm(pane));
        return [pane.left + pane.width / 2 + dot(offset, this.right),
                pane.height / 2 - dot(offset, this.up)];
    }
}
