/* Shades surfaces with WebGL. Browsers allow a page few contexts, so all views share this one. */

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in float amount;
uniform mat3 basis;
uniform vec3 pan, scale;
centroid out vec3 facing;
centroid out float share;
void main() {
    gl_Position = vec4((corner - pan) * basis * scale, 1);
    facing = normal * basis;
    share = amount;
}`;

/* The sheen is added, not multiplied, so that the darkest colours still show form. */
const FRAGMENT_SHADER = `#version 300 es
precision highp float;
uniform vec3 stops[5];
uniform int last;
centroid in vec3 facing;
centroid in float share;
out vec4 colour;
void main() {
    float place = clamp(share, 0., 1.) * float(last);
    int below = min(int(place), last - 1);
    vec3 base = mix(stops[below], stops[below + 1], place - float(below));
    vec3 normal = normalize(facing + vec3(0, 0, 1e-6)) * (gl_FrontFacing ? 1. : -1.);
    float key = max(dot(normal, normalize(vec3(-.4, .5, .77))), 0.);
    float light = .36 + .34 * key + .3 * sqrt(abs(normal.z));
    vec3 lit = base * light + .16 * pow(key, 6.) * (1. - base);
    colour = vec4(lit * (gl_FrontFacing ? 1. : .62), 1);
}`;

/* A vertex flung farther than this many radii must not use up the depth buffer's precision. */
const MOST_DEPTH_RADII = 2000;

class Painter {
    /** Null without WebGL. */
    static create() {
        const gl = document.createElement("canvas").getContext("webgl2");
        if (!gl)
            return null;
        const program = gl.createProgram();
        for (const [kind, source] of /** @type {const} */ (
            [[gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]])) {
            const shader = gl.createShader(kind);
            if (!shader)
                return null;
            gl.shaderSource(shader, source);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
        }
        gl.linkProgram(program);
        return gl.getProgramParameter(program, gl.LINK_STATUS) ? new Painter(gl, program) : null;
    }

    /** @param {WebGL2RenderingContext} gl @param {WebGLProgram} program */
    constructor(gl, program) {
        this.gl = gl;
        this.canvas = gl.canvas;
        this.uniform = (/** @type {string} */ key) => gl.getUniformLocation(program, key);
        this.buffers = [3, 3, 1].map((size, location) => {
            const buffer = gl.createBuffer();
            gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
            gl.enableVertexAttribArray(location);
            gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
            return buffer;
        });
        gl.useProgram(program);
        gl.enable(gl.DEPTH_TEST);
    }

    /** Starts a transparent picture. @param {number} width @param {number} height in device px */
    clear(width, height) {
        if (this.canvas.width !== width || this.canvas.height !== height)
            Object.assign(this.canvas, {width, height});
        this.gl.clear(this.gl.COLOR_BUFFER_BIT | this.gl.DEPTH_BUFFER_BIT);
    }

    /** @param {Camera} camera @param {Pane} pane @param {number} extentCm */
    aim(camera, pane, extentCm) {
        const {gl, uniform} = this, ratio = gl.drawingBufferHeight / pane.height;
        const scale = 2 * camera.pxPerCm(pane);
        const depthCm = 2 * clamp(extentCm, camera.radiusCm, MOST_DEPTH_RADII * camera.radiusCm) +
            Math.hypot(...camera.panCm);
        gl.viewport(Math.round(pane.left * ratio), 0, Math.round(pane.width * ratio),
                    gl.drawingBufferHeight);
        gl.uniformMatrix3fv(uniform("basis"), false,
                            [...camera.right, ...camera.up, ...scaled(camera.forward, -1)]);
        gl.uniform3fv(uniform("pan"), camera.panCm);
        gl.uniform3f(uniform("scale"), scale / pane.width, scale / pane.height, -1 / depthCm);
    }

    /** A mesh that lacks the mode's amounts is clay.
     * @param {Surface} surface @param {Mode} mode @param {Camera} camera @param {Pane} pane */
    paint(surface, mode, camera, pane) {
        const {gl, uniform} = this, amounts = amountsOf(surface.mesh, mode);
        const stops = COLOUR_STOPS[amounts ? mode : "clay"];
        this.aim(camera, pane, surface.extentCm);
        gl.uniform3fv(uniform("stops"), stops.flat());
        gl.uniform1i(uniform("last"), stops.length - 1);
        [surface.corners, surface.normals, surface.atCorners(amounts)].forEach((values, i) => {
            gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[i]);
            gl.bufferData(gl.ARRAY_BUFFER, values, gl.STREAM_DRAW);
        });
        gl.drawArrays(gl.TRIANGLES, 0, surface.mesh.triangles.length);
    }
}
