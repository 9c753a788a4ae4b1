/* A button beside each command copies it. */

const COPY_NOTICE_MS = 1500;

/** @param {Element} command */
function addCopyButton(command) {
    const copy = button("Copy", async () => {
        copy.textContent = await navigator.clipboard.writeText(command.textContent ?? "")
            .then(() => "Copied", () => "Not copied");
        setTimeout(() => copy.textContent = "Copy", COPY_NOTICE_MS);
    }, {"class": "copy", "title": "Copy the command", "aria-live": "polite"});
    command.after(copy);
    if (command instanceof HTMLPreElement) {
        const row = element("div", {class: "copyable"});
        command.before(row);
        row.append(command, copy);
    }
}
