// Building elements, and bringing those on the screen up to date. Strings only ever become text.

function isShown(child) {
    return child !== null && child !== undefined && child !== false && child !== "";
}

// `tag` may carry classes, as in "div.card". The attribute `style` is an object of CSS properties.
// Children are nodes, strings and arrays of those; null, false and "" are left out.
export function element(tag, attributes = {}, ...children) {
    const [name, ...classes] = tag.split(".");
    const node = document.createElement(name);
    const { style = {}, ...others } = attributes;
    if (classes.length) node.className = classes.join(" ");
    for (const [property, value] of Object.entries(style)) node.style.setProperty(property, value);
    for (const [key, value] of Object.entries(others)) {
        if (isShown(value)) node.setAttribute(key, value);
    }
    for (const child of children.flat(Infinity).filter(isShown)) node.append(child);
    return node;
}

// The same, with no attributes.
export function box(tag, ...children) {
    return element(tag, {}, children);
}

function copyAttributes(shown, wanted) {
    for (const name of shown.getAttributeNames()) {
        if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
    }
    for (const { name, value } of wanted.attributes) {
        if (shown.getAttribute(name) === value) continue;
        // The server's policy forbids the style attribute, but not the object behind it.
        if (name === "style") shown.style.cssText = value;
        else shown.setAttribute(name, value);
    }
}

function patchNode(shown, wanted) {
    if (shown.nodeName !== wanted.nodeName || shown.id !== wanted.id) {
        shown.replaceWith(wanted);
    } else if (shown.nodeType === Node.TEXT_NODE) {
        if (shown.data !== wanted.data) shown.data = wanted.data;
    } else if (shown instanceof HTMLCanvasElement) {
        shown.chartSettings = wanted.chartSettings;
    } else {
        const value = wanted.value;
        copyAttributes(shown, wanted);
        patch(shown, [...wanted.childNodes]);
        if (shown.matches("input, select") && shown !== document.activeElement) shown.value = value;
    }
}

// Makes `parent` show `children`. Nodes that can stay do, so focus and selections outlast updates.
export function patch(parent, children) {
    const wanted = [...box("div", children).childNodes];
    const shown = [...parent.childNodes];
    wanted.forEach((node, i) => (shown[i] ? patchNode(shown[i], node) : parent.append(node)));
    shown.slice(wanted.length).forEach((node) => node.remove());
}
