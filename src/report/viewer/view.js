/* The life of one view. It takes its space at once, and does its work only near the viewport. */

class View {
    /** @param {Element} host a `.views` with turntables @param {Painter} painter */
    constructor(host, painter) {
        this.host = host;
        this.painter = painter;
        this.canvas = element("canvas", {
            "tabindex": "0", "role": "application", "aria-label": `3D view. ${GESTURES_HELP}`,
            "width": "0", "height": "0"});
        this.stage = element("div", {class: "stage"}, this.canvas);
        this.panel = element("div", {class: "panel"});
        /** Busy while the canvas is behind the scene. */
        this.node = element("div", {"class": "viewer", "aria-busy": "true"},
                            this.stage, this.panel);
        /** @type {Scene | null} */
        this.scene = null;
        /** @type {Promise<void> | null} */
        this.loading = null;
        this.updateControls = () => {};
        this.isNear = false;
        this.isDue = false;
        host.prepend(this.node);
        host.classList.add("live");
        new ResizeObserver(() => this.redraw()).observe(this.canvas);
        new IntersectionObserver(seen => seen.forEach(one => this.setNear(one.isIntersecting)),
                                 {rootMargin: "300px"}).observe(this.node);
    }

    /** @param {boolean} isNear */
    setNear(isNear) {
        this.isNear = isNear;
        if (isNear) {
            this.loading ??= this.load().catch(() => this.leaveStills());
            this.redraw();
        } else {
            this.scene?.stopAt(this.scene.position);
            /* A hundred canvases' pixels would take hundreds of megabytes. */
            this.canvas.width = 0;
            this.node.setAttribute("aria-busy", "true");
        }
    }

    async load() {
        const tables = await Promise.all([...this.host.querySelectorAll(".turntable")].map(
            data => unpackTurntable(data.textContent ?? "")));
        const scene = new Scene(tables, this.canvas, this.host.classList.contains("compared"),
                                () => this.redraw());
        this.updateControls = addControls(scene, this.stage, this.panel);
        followPointers(scene);
        followKeys(scene);
        followWheel(scene);
        this.scene = scene;
        this.redraw();
    }

    redraw() {
        const {scene} = this;
        if (!scene || !this.isNear)
            return;
        this.updateControls();
        if (this.isDue)
            return;
        this.isDue = true;
        this.node.setAttribute("aria-busy", "true");
        requestAnimationFrame(() => this.draw(scene));
    }

    /** @param {Scene} scene */
    draw(scene) {
        this.isDue = false;
        if (!this.isNear)
            return;
        if (scene.playback) {
            scene.position = scene.playback.advance();
            this.redraw();
        }
        try {
            scene.draw(this.painter);
        } catch {
            this.leaveStills();
        }
        this.node.setAttribute("aria-busy", "false");
    }

    leaveStills() {
        this.scene = null;
        this.node.remove();
        this.host.classList.remove("live");
    }
}
