/* Makes elements. Strings become text nodes, so a name is never read as markup. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
    const made = document.createElement(tag);
    for (const [key, value] of Object.entries(attributes))
        made.setAttribute(key, value);
    made.append(...children);
    return made;
}

/** @param {string} text @param {() => void} press @param {Record<string, string>} attributes */
function button(text, press, attributes) {
    const made = element("button", {type: "button", ...attributes}, text);
    made.addEventListener("click", press);
    return made;
}
