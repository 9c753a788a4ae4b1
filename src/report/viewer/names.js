/* Finds room on the canvas for the name of a point. */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const NAME_HEIGHT_PX = 18, NAME_MARGIN_PX = 3, LEGEND_PX = 28;
const NAME_GAPS_PX = [36, 60, 84];
/* In eighths of a turn from the best. */
const NAME_SWERVES = [0, 1, -1, 2, -2, 3, -3, 4];

/** @param {number[]} middle @param {number} width @param {number} height @returns {Box} */
function boxAbout([x, y], width, height) {
    return {x: x - width / 2, y: y - height / 2, width, height};
}

/** The legend lies over the foot of the canvas. @param {Pane} pane @returns {Box} */
function legendBox({left, width, height}) {
    return {x: left, y: height - LEGEND_PX, width, height: LEGEND_PX};
}

/** @param {Box} box @param {Pane} pane */
function isInPane({x, y, width, height}, pane) {
    return x >= pane.left && x + width <= pane.left + pane.width &&
        y >= 0 && y + height <= pane.height;
}

/** @param {Box} a @param {Box} b */
function boxesTouch(a, b) {
    return a.x < b.x + b.width + NAME_MARGIN_PX && b.x < a.x + a.width + NAME_MARGIN_PX &&
        a.y < b.y + b.height + NAME_MARGIN_PX && b.y < a.y + a.height + NAME_MARGIN_PX;
}

/** Clear of what is taken, and if it can be, away from the middle, where the fault is.
 * @param {number[]} at @param {number} wanted width @param {Pane} pane @param {Box[]} taken */
function placeName([x, y], wanted, pane, taken) {
    const width = Math.min(wanted, pane.width - 2 * NAME_MARGIN_PX);
    const insetX = width / 2 + NAME_MARGIN_PX, insetY = NAME_HEIGHT_PX / 2 + NAME_MARGIN_PX;
    /* The bias keeps the name of a point at the very middle from wandering. */
    const outward = Math.atan2(y - pane.height / 2 - 8, x - pane.left - pane.width / 2 + 8);
    const boxes = NAME_GAPS_PX.flatMap(gap => NAME_SWERVES.map(swerve => {
        const angle = outward + swerve * Math.PI / 4;
        const middle = [clamp(x + Math.cos(angle) * (gap + width / 2),
                              pane.left + insetX, pane.left + pane.width - insetX),
                        clamp(y + Math.sin(angle) * (gap + insetY), insetY, pane.height - insetY)];
        return boxAbout(middle, width, NAME_HEIGHT_PX);
    }));
    return boxes.find(box => !taken.some(other => boxesTouch(box, other))) ?? boxes[0];
}
