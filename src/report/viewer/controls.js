/* A scene's controls and captions. Each returns its element, and how to bring that up to date. */

/** @typedef {{node: HTMLElement, update?: () => void}} Control */

/* A smooth turntable with few frames gets about this many stops on its slider. */
const SLIDER_STOPS = 48;
/** @type {[Mode, string][]} */
const MODE_NAMES = [["clay", "Clay"], ["harm", "Harm"], ["weights", "Weights"]];
let radioGroupCount = 0;

/** Leaves the same text alone, which keeps a selection and a screen reader quiet.
 * @param {HTMLElement} node @param {string} text */
function setText(node, text) {
    if (node.textContent !== text)
        node.textContent = text;
}

/** @param {Scene} scene @returns {Control} */
function timeline(scene) {
    const play = button("Play", () => scene.togglePlay(), {class: "play"});
    const slider = element("input", {"type": "range", "aria-label": "Frame"});
    const fault = element("span", {class: "fault-frame", title: "The failing frame"});
    const track = element("span", {class: "track"}, fault, slider);
    const label = element("span", {class: "frame-label"});
    const last = () => scene.table.frames.length - 1;
    const stopsPerFrame = () =>
        scene.table.is_smooth && last() ? Math.ceil(SLIDER_STOPS / last()) : 1;
    slider.addEventListener("input", () => scene.stopAt(slider.valueAsNumber / stopsPerFrame()));
    const update = () => {
        const {table, position} = scene, nearest = Math.round(position);
        const text = (position === nearest ? "" : "≈ ") + (table.frames[nearest].label ?? "");
        play.hidden = track.hidden = !last();
        setText(play, scene.playback ? "Pause" : "Play");
        slider.max = String(last() * stopsPerFrame());
        slider.valueAsNumber = position * stopsPerFrame();
        slider.setAttribute("aria-valuetext",
                            position === table.shown ? `${text}, the failing frame` : text);
        fault.style.setProperty("--share", String(table.shown / (last() || 1)));
        setText(label, label.title = text);
        label.classList.toggle("at-fault", position === table.shown);
    };
    return {node: element("div", {class: "timeline"}, play, track, label), update};
}

/** @param {Scene} scene @returns {Control} */
function modeSwitch(scene) {
    const group = `colours-${++radioGroupCount}`;
    const radios = MODE_NAMES.map(([mode, text]) => {
        const input = element("input", {type: "radio", name: group, value: mode});
        input.addEventListener("change", () => {
            scene.wantedMode = mode;
            scene.changed();
        });
        return {mode, input, label: element("label", {}, input, text)};
    });
    const node = element("span", {"role": "radiogroup", "aria-label": "Colours"},
                         ...radios.map(radio => radio.label));
    const update = () => {
        for (const {mode, input, label} of radios) {
            label.hidden = !scene.offers(mode);
            input.checked = mode === scene.mode;
        }
        node.hidden = !scene.offers("harm") && !scene.offers("weights");
    };
    return {node, update};
}

/** @param {Scene} scene @returns {Control} */
function skeletonSwitch(scene) {
    const input = element("input", {type: "checkbox"});
    const node = element("label", {}, input, "Skeleton");
    input.checked = scene.showsSkeleton;
    input.addEventListener("change", () => {
        scene.showsSkeleton = input.checked;
        scene.changed();
    });
    const update = () => node.hidden = !scene.choice.meshes.some(mesh => mesh.joints.length);
    return {node, update};
}

/** @param {Scene} scene @returns {Control} */
function comparisonMenu(scene) {
    const menu = element("select", {}, ...scene.choices.map(
        ({meshes}) => element("option", {}, meshes[1] ? meshes[1].name : "nothing")));
    const node = element("label", {class: "compare"}, "Compare with", menu);
    node.hidden = scene.choices.length < 2;
    menu.selectedIndex = scene.choices.indexOf(scene.choice);
    menu.addEventListener("change", () => scene.choose(scene.choices[menu.selectedIndex]));
    return {node};
}

/** @param {Scene} scene @returns {Control} */
function cameraButtons(scene) {
    const named = (/** @type {string} */ title) => ({title, "aria-label": title});
    return {node: element("div", {class: "camera"},
        button("+", () => scene.magnify(ZOOM_STEP), named("Zoom in")),
        button("−", () => scene.magnify(1 / ZOOM_STEP), named("Zoom out")),
        button("↺", () => scene.reset(), named("Reset the view")))};
}

/** @param {Scene} scene @returns {Control} */
function paneNames(scene) {
    const names = [element("span", {}), element("span", {})];
    const node = element("div", {class: "panes"}, ...names.map(one => element("div", {}, one)));
    const update = () => {
        const {meshes} = scene.choice;
        node.hidden = meshes.length < 2;
        meshes.forEach((mesh, i) => setText(names[i], mesh.name ?? ""));
    };
    return {node, update};
}

/** @param {Scene} scene @returns {Control} */
function legend(scene) {
    const title = element("span", {class: "legend-title"}), bar = element("span", {class: "scale"});
    const node = element("div", {class: "legend"}, title,
                         element("span", {class: "legend-scale"}, "0", bar, "1"));
    const update = () => {
        const {mode, table} = scene;
        node.hidden = mode === "clay";
        setText(title, mode === "harm" ? table.harm_title ?? "harm"
                                       : `weight of ${table.bone ?? "the bone to blame"}`);
        bar.style.background = cssGradient(mode);
    };
    return {node, update};
}

/** Returns what brings them all up to date.
 * @param {Scene} scene @param {HTMLElement} stage about the canvas @param {HTMLElement} panel */
function addControls(scene, stage, panel) {
    const over = [paneNames(scene), legend(scene), cameraButtons(scene)], time = timeline(scene);
    const options = [modeSwitch(scene), skeletonSwitch(scene), comparisonMenu(scene)];
    stage.append(...over.map(control => control.node));
    panel.append(time.node,
                 element("div", {class: "options"}, ...options.map(control => control.node)));
    return () => [...over, time, ...options].forEach(control => control.update?.());
}
