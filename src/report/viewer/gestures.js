/* Moves a scene's camera by pointer, wheel and keys. */

const ZOOM_STEP = 1.25, KEY_STEP_PX = 24, RADIANS_PER_PX = Math.PI / 288;
const GESTURES_HELP = "Drag or press the arrow keys to turn, with Shift to pan. " +
    "Plus and minus zoom, and Home resets.";

/** @param {Scene} scene @param {number} across @param {number} down in px @param {boolean} pans */
function dragCamera(scene, across, down, pans) {
    if (pans)
        scene.camera.pan(across, down, scene.panes()[0]);
    else
        scene.camera.turn(across * RADIANS_PER_PX, down * RADIANS_PER_PX);
    scene.changed();
}

/** One pointer drags; two pinch and pan. @param {Scene} scene */
function followPointers(scene) {
    const {canvas} = scene;
    /** @type {Map<number, number[]>} */
    const pointers = new Map();
    let before = {...scene.camera};
    canvas.addEventListener("pointerdown", event => {
        if (event.button > 1)
            return;
        canvas.setPointerCapture(event.pointerId);
        pointers.set(event.pointerId, [event.clientX, event.clientY]);
        before = {...scene.camera};
    });
    canvas.addEventListener("pointermove", event => {
        const from = pointers.get(event.pointerId), to = [event.clientX, event.clientY];
        if (!from)
            return;
        pointers.set(event.pointerId, to);
        const other = [...pointers.values()].find(place => place !== to);
        if (other)
            scene.camera.magnify((distance(to, other) + 1) / (distance(from, other) + 1));
        const [across, down] = scaled(addScaled(to, from, -1), 1 / pointers.size);
        dragCamera(scene, across, down, event.shiftKey || event.buttons === 4 || Boolean(other));
    });
    canvas.addEventListener("pointerup", event => pointers.delete(event.pointerId));
    /* The browser has taken the swipe to scroll the page, so its start was no turn. */
    canvas.addEventListener("pointercancel", event => {
        pointers.delete(event.pointerId);
        Object.assign(scene.camera, before);
        scene.changed();
    });
}

/** @param {Scene} scene */
function followKeys(scene) {
    scene.canvas.addEventListener("keydown", event => {
        /** @type {(across: number, down: number) => () => void} */
        const drag = (across, down) => () =>
            dragCamera(scene, across * KEY_STEP_PX, down * KEY_STEP_PX, event.shiftKey);
        const action = {
            "ArrowLeft": drag(-1, 0), "ArrowRight": drag(1, 0),
            "ArrowUp": drag(0, -1), "ArrowDown": drag(0, 1),
            "+": () => scene.magnify(ZOOM_STEP), "=": () => scene.magnify(ZOOM_STEP),
            "-": () => scene.magnify(1 / ZOOM_STEP), "Home": () => scene.reset(),
        }[event.key];
        if (!action || event.ctrlKey || event.metaKey || event.altKey)
            return;
        event.preventDefault();
        action();
    });
}

/** A plain wheel scrolls the page. A trackpad's pinch comes with Ctrl. @param {Scene} scene */
function followWheel(scene) {
    scene.canvas.addEventListener("wheel", event => {
        if (!event.ctrlKey && !event.metaKey)
            return;
        event.preventDefault();
        scene.magnify(ZOOM_STEP ** clamp(-event.deltaY / 25, -1, 1));
    }, {passive: false});
}
