/* Plays a turntable's frames by their times, in a loop. */

/** The last frame lasts as long as the others do on average. @param {Frame[]} frames */
function loopSeconds(frames) {
    const span = frames[frames.length - 1].time_s - frames[0].time_s;
    return span * frames.length / (frames.length - 1) || 1;
}

/** @param {Turntable} table @param {number} seconds */
function positionAtTime({frames, is_smooth}, seconds) {
    const next = frames.findIndex(frame => frame.time_s > seconds);
    if (next < 1)
        return next ? frames.length - 1 : 0;
    const from = frames[next - 1].time_s;
    return next - 1 + (is_smooth ? (seconds - from) / (frames[next].time_s - from) : 0);
}

class Playback {
    /** @param {Turntable} table @param {number} position at which it starts */
    constructor(table, position) {
        this.table = table;
        /** @type {number} */
        this.seconds = blendFrames(position, frame => [table.frames[frame].time_s])[0];
        this.clockMs = performance.now();
    }

    /** The position now. The failing frame is never skipped, however slow the display. */
    advance() {
        const {frames, shown} = this.table, nowMs = performance.now();
        const later = this.seconds + (nowMs - this.clockMs) / 1000, fault = frames[shown].time_s;
        const start = frames[0].time_s;
        this.clockMs = nowMs;
        if (this.seconds < fault && fault < later)
            this.seconds = fault;
        else
            this.seconds = later < start + loopSeconds(frames) ? later : start;
        return positionAtTime(this.table, this.seconds);
    }
}
