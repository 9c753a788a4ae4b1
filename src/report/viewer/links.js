/* A link within the page unfolds its target. */

/** Returns the target, if there is one. @param {string} hash */
function unfoldTarget(hash) {
    const target = document.getElementById(hash.slice(1));
    for (let part = target; part; part = part.parentElement)
        if (part instanceof HTMLDetailsElement)
            part.open = true;
    return target;
}

function followLinks() {
    /* A click on a link to the present target changes no hash. */
    document.addEventListener("click", ({target}) => {
        const link = target instanceof Element ? target.closest('a[href^="#"]') : null;
        unfoldTarget(link?.getAttribute("href") ?? "");
    });
    addEventListener("hashchange", () => unfoldTarget(location.hash));
    unfoldTarget(location.hash)?.scrollIntoView();
}
