/* The colours of the skin. The scales are those of src/render/heat.c, so the stills match. */

/** @typedef {"clay" | "harm" | "weights"} Mode */

/** @type {Record<Mode, Vector[]>} */
const COLOUR_STOPS = {
    clay: [[0.87, 0.78, 0.68], [0.87, 0.78, 0.68]],
    harm: [[0.93, 0.93, 0.90], [0.98, 0.80, 0.36], [0.95, 0.50, 0.18], [0.74, 0.18, 0.32],
           [0.33, 0.07, 0.45]],
    weights: [[0.93, 0.93, 0.90], [0.55, 0.78, 0.87], [0.16, 0.50, 0.73], [0.03, 0.19, 0.42]],
};

/** @param {Mesh} mesh @param {Mode} mode */
function amountsOf(mesh, mode) {
    return mode === "clay" ? undefined : mesh[mode];
}

/** @param {Mode} mode */
function cssGradient(mode) {
    const stops = COLOUR_STOPS[mode].map(stop => `rgb(${scaled(stop, 255).join(" ")})`);
    return `linear-gradient(to right, ${stops.join()})`;
}
