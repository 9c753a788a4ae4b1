/* Starts the page's script. The files of this folder are joined in the order of their names, and
 * share one scope; this one is the last, and the only one that acts as it loads. */

function startViews() {
    const hosts = [...document.querySelectorAll(".views")]
        .filter(host => host.querySelector(".turntable"));
    const painter = hosts.length && "DecompressionStream" in window ? Painter.create() : null;
    if (!painter)
        return;
    const views = hosts.map(host => new View(host, painter));
    painter.canvas.addEventListener("webglcontextlost",
                                    () => views.forEach(view => view.leaveStills()));
}

startViews();
if (navigator.clipboard)
    document.querySelectorAll(".command").forEach(addCopyButton);
/* Last, since the others move the target. */
followLinks();
