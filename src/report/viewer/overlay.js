/* What is drawn over the skin of one pane: the skeleton, the marks and their names. */

const OVERLAY_INK = "#14171c", OVERLAY_HALO = "#fff", BLAME_COLOUR = "#d55e00";
/* Each mark has a shape as well as a colour. No corners make a circle. */
const MARK_STYLES = [{colour: "#0060c0", corners: 0}, {colour: "#007a5a", corners: 3},
                     {colour: "#a0307c", corners: 5}, {colour: OVERLAY_INK, corners: 6}];
const MARK_RADIUS_PX = 11;

/** @param {number[]} at @param {number} radius @param {number} corners @param {number} [heading] */
function shapePath([x, y], radius, corners, heading = -Math.PI / 2) {
    const path = new Path2D();
    if (!corners)
        path.arc(x, y, radius, 0, 2 * Math.PI);
    for (let i = 0; i < corners; i++) {
        const angle = heading + 2 * Math.PI * i / corners;
        path.lineTo(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
    }
    path.closePath();
    return path;
}

/** @param {Path2D} path @param {number[]} from @param {number[]} to */
function addLine(path, from, to) {
    path.moveTo(from[0], from[1]);
    path.lineTo(to[0], to[1]);
}

/** For each step of a trail, whether it is far longer than most.
 * @param {Vector[]} places @param {number} radiusCm */
function jumpsAlong(places, radiusCm) {
    const steps = places.slice(1).map((place, i) => distance(place, places[i]));
    const median = [...steps].sort((a, b) => a - b)[(steps.length - 1) >> 1];
    return steps.map(step => step > Math.max(5 * median, radiusCm / 8));
}

class Overlay {
    /** @param {CanvasRenderingContext2D} context @param {Pane} pane
     * @param {(placeCm: Vector) => number[]} project */
    constructor(context, pane, project) {
        this.context = context;
        context.lineJoin = "round";
        this.pane = pane;
        this.project = project;
        /** @type {{text: string, at: number[], colour: string}[]} */
        this.names = [];
    }

    /** With a halo, to show on any colour.
     * @param {Path2D} path @param {string} colour @param {number} width @param {number[]} dashes */
    stroke(path, colour, width, dashes = []) {
        const {context} = this;
        Object.assign(context, {strokeStyle: OVERLAY_HALO, lineWidth: width + 2});
        context.stroke(path);
        Object.assign(context, {strokeStyle: colour, lineWidth: width});
        context.setLineDash(dashes);
        context.stroke(path);
        context.setLineDash([]);
    }

    /** @param {Path2D} path @param {string} colour */
    fill(path, colour) {
        this.stroke(path, colour, 0.5);
        this.context.fillStyle = colour;
        this.context.fill(path);
    }

    /** @param {Joint[]} joints @param {number} position */
    drawSkeleton(joints, position) {
        const points = joints.map(joint => this.project(placeAt(joint, position)));
        const links = new Path2D(), dots = new Path2D();
        joints.forEach((joint, i) => {
            if (points[joint.parent])
                addLine(links, points[joint.parent], points[i]);
            dots.addPath(shapePath(points[i], 2.5, 0));
        });
        this.stroke(links, OVERLAY_INK, 1.25);
        this.fill(dots, OVERLAY_INK);
        joints.forEach((joint, i) => {
            if (!joint.is_blamed)
                return;
            this.fill(shapePath(points[i], 8, 4), BLAME_COLOUR);
            this.names.push({text: joint.name, at: points[i], colour: BLAME_COLOUR});
        });
    }

    /** A jump is a dashed arrow.
     * @param {Mark} mark @param {Turntable} table @param {string} colour */
    drawTrail(mark, table, colour) {
        const places = table.frames.map((_, frame) => placeAt(mark, frame));
        const points = places.map(this.project);
        const steps = new Path2D(), jumps = new Path2D(), heads = new Path2D();
        jumpsAlong(places, table.radius_cm).forEach((isJump, i) => {
            const from = points[i], to = points[i + 1];
            addLine(isJump ? jumps : steps, from, to);
            if (isJump)
                heads.addPath(shapePath(addScaled(scaled(from, 0.4), to, 0.6), 8, 3,
                                        Math.atan2(to[1] - from[1], to[0] - from[0])));
        });
        this.stroke(steps, colour, 1.5);
        this.stroke(jumps, colour, 3, [7, 4]);
        this.fill(heads, colour);
    }

    /** @param {Turntable} table @param {number} position */
    drawMarks(table, position) {
        table.marks.forEach((mark, i) => {
            const {colour, corners} = MARK_STYLES[i % MARK_STYLES.length];
            const at = this.project(placeAt(mark, position));
            if (mark.has_trail)
                this.drawTrail(mark, table, colour);
            this.stroke(shapePath(at, MARK_RADIUS_PX + (corners ? 2 : 0), corners), colour, 2);
            this.names.push({text: mark.name, at, colour});
        });
    }

    drawNames() {
        const {context, pane} = this;
        const names = this.names.filter(({text, at}) => text && isInPane(boxAbout(at, 0, 0), pane));
        const taken = names.map(({at}) => boxAbout(at, 2 * MARK_RADIUS_PX, 2 * MARK_RADIUS_PX));
        taken.push(legendBox(pane));
        Object.assign(context, {font: "600 12px system-ui, sans-serif", textBaseline: "middle"});
        for (const {text, at, colour} of names) {
            const box = placeName(at, context.measureText(text).width + 10, pane, taken);
            taken.push(box);
            const leader = new Path2D(), frame = new Path2D();
            const end = [clamp(at[0], box.x, box.x + box.width),
                         clamp(at[1], box.y, box.y + box.height)];
            const heading = unitOr(addScaled(end, at, -1), [0, 0]);
            addLine(leader, addScaled(at, heading, MARK_RADIUS_PX), end);
            frame.rect(box.x, box.y, box.width, box.height);
            this.stroke(leader, colour, 1);
            this.fill(frame, OVERLAY_HALO);
            this.stroke(frame, colour, 1);
            context.fillStyle = OVERLAY_INK;
            context.fillText(text, box.x + 5, box.y + box.height / 2 + 0.5, box.width - 10);
        }
    }
}
