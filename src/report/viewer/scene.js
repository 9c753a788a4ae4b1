/* What one view shows, and its drawing on the view's canvas. */

/** @typedef {{table: Turntable, meshes: Mesh[]}} Choice one mesh, or two to compare */

class Scene {
    /** @param {Turntable[]} tables @param {HTMLCanvasElement} canvas @param {boolean} isCompared
     * @param {() => void} changed asks for a drawing */
    constructor(tables, canvas, isCompared, changed) {
        this.canvas = canvas;
        this.changed = changed;
        /** @type {Choice[]} */
        this.choices = [{table: tables[0], meshes: [tables[0].meshes[0]]}];
        for (const table of tables)
            for (const other of table.meshes.slice(1))
                this.choices.push({table, meshes: [table.meshes[0], other]});
        this.choice = (isCompared && this.choices[1]) || this.choices[0];
        const {table, meshes} = this.choice;
        this.surfaces = meshes.map(mesh => new Surface(mesh));
        this.camera = new Camera(table);
        this.position = table.shown;
        /** @type {Playback | null} */
        this.playback = null;
        /** @type {Mode} */
        this.wantedMode = "harm";
        this.showsSkeleton = !meshes[0].weights && meshes[0].joints.some(joint => joint.is_blamed);
    }

    get table() {
        return this.choice.table;
    }

    get mode() {
        return this.offers(this.wantedMode) ? this.wantedMode : "clay";
    }

    /** @param {Mode} mode */
    offers(mode) {
        return mode === "clay" || this.choice.meshes.some(mesh => amountsOf(mesh, mode));
    }

    /** @param {Choice} choice */
    choose(choice) {
        const isSameTable = choice.table === this.table;
        this.choice = choice;
        this.surfaces = choice.meshes.map(mesh => new Surface(mesh));
        if (!isSameTable)
            this.reset();
        this.changed();
    }

    /** @param {number} position */
    stopAt(position) {
        this.playback = null;
        this.position = position;
        this.changed();
    }

    togglePlay() {
        this.playback = this.playback ? null : new Playback(this.table, this.position);
        this.changed();
    }

    /** @param {number} factor */
    magnify(factor) {
        this.camera.magnify(factor);
        this.changed();
    }

    reset() {
        this.camera = new Camera(this.table);
        this.stopAt(this.table.shown);
    }

    /** @returns {Pane[]} */
    panes() {
        const width = this.canvas.clientWidth / this.surfaces.length;
        const height = this.canvas.clientHeight;
        return this.surfaces.map((_, i) => ({left: i * width, width, height}));
    }

    /** @param {Painter} painter */
    draw(painter) {
        const {canvas} = this, context = canvas.getContext("2d"), panes = this.panes();
        /* Setting the size also clears it, and its backdrop is the style sheet's. */
        canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
        canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
        if (!context || !canvas.width || !canvas.height)
            return;
        const centre = centreAt(this.table, this.position);
        painter.clear(canvas.width, canvas.height);
        this.surfaces.forEach((surface, i) => {
            surface.pose(this.position, centre);
            painter.paint(surface, this.mode, this.camera, panes[i]);
        });
        context.drawImage(painter.canvas, 0, 0, canvas.width, canvas.height);
        context.scale(canvas.width / canvas.clientWidth, canvas.height / canvas.clientHeight);
        this.choice.meshes.forEach((mesh, i) => this.annotate(context, mesh, panes[i], centre));
    }

    /** @param {CanvasRenderingContext2D} context @param {Mesh} mesh @param {Pane} pane
     * @param {Vector} centre */
    annotate(context, mesh, pane, centre) {
        const overlay = new Overlay(
            context, pane, placeCm => this.camera.project(addScaled(placeCm, centre, -1), pane));
        context.save();
        context.beginPath();
        context.rect(pane.left, 0, pane.width, pane.height);
        context.clip();
        if (this.showsSkeleton)
            overlay.drawSkeleton(mesh.joints, this.position);
        overlay.drawMarks(this.table, this.position);
        /* Beside it, the same shapes need no names. */
        if (!pane.left)
            overlay.drawNames();
        context.restore();
    }
}
