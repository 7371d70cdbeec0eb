// The parts that pages are made of.
import { box, element } from "./dom.js";
import { number } from "./format.js";
import { linkWith } from "./route.js";

export function link(href, ...children) {
    return element("a", { href }, children);
}

export function heading(title, subtitle, ...tools) {
    return box(
        "div.heading",
        box("div", box("h1", title), subtitle && box("p.quiet", subtitle)),
        box("div.tools", tools),
    );
}

// `title` is text, or text and then something for the far side of it.
export function card(title, ...children) {
    const [text, aside] = [title].flat();
    return box("section.card", text && box("header", box("h2", text), aside), children);
}

export function empty(title, ...advice) {
    return box("div.empty", box("strong", title), advice.length > 0 && box("p", advice));
}

export function figure(label, value, ...notes) {
    return box(
        "div.card.figure",
        box("h2", label),
        box("div.value", value),
        box("div.quiet", notes),
    );
}

// A state's name also names its colour.
export function badge(state, text = state) {
    return box(`span.badge.${state}`, text);
}

// `parts` are pairs of a state and an amount.
export function meter(total, ...parts) {
    const width = (amount) => `${Math.min(100, total ? (100 * amount) / total : 0).toFixed(1)}%`;
    return box(
        "div.meter",
        parts.map(([state, amount]) =>
            element(`span.${state}`, { style: { width: width(amount) } }),
        ),
    );
}

// `items` are pairs of a state and its label.
export function legend(items) {
    return box(
        "div.legend",
        items.map(([state, label]) => box("span", box(`i.${state}`), label)),
    );
}

// Zeros recede, so that the eye finds the rest.
export function count(value, href) {
    if (!value) return box("span.faint", "0");
    return href ? link(href, number(value)) : number(value);
}

// Text of any length, on one line.
export function clipped(text) {
    return element("span.clipped", { title: text }, text);
}

// A column has a `title`, a function `cell` of a row, and perhaps a `kind`: number, wide or wrap.
export function table(columns, rows) {
    const cell = (tag, { kind }, content) => box(kind ? `${tag}.${kind}` : tag, content);
    return box(
        "div.scroller",
        box(
            "table",
            box(
                "thead",
                box(
                    "tr",
                    columns.map((column) => cell("th", column, column.title)),
                ),
            ),
            box(
                "tbody",
                rows.map((row) =>
                    box(
                        "tr",
                        columns.map((column) => cell("td", column, column.cell(row))),
                    ),
                ),
            ),
        ),
    );
}

// `pairs` are of a label and a value. Those with no value are left out.
export function facts(pairs) {
    return box(
        "dl",
        pairs
            .filter(([, value]) => value || value === 0)
            .map(([label, value]) => [box("dt", label), box("dd", value)]),
    );
}

// Links that set one parameter. `choices` are pairs of a value and its label, and
// `further` are other parameters that change with it.
export function switcher(parameter, chosen, choices, further = {}) {
    return box(
        "div.switcher",
        choices.map(([value, label]) =>
            element(
                "a",
                {
                    href: linkWith({ ...further, [parameter]: value }),
                    "aria-current": value === chosen && "true",
                },
                label,
            ),
        ),
    );
}

// What is typed into it becomes the parameter of that name.
export function field(type, name, value, label) {
    return element("input", {
        type,
        name,
        value,
        id: `field-${name}`,
        placeholder: label,
        "aria-label": label,
        autocomplete: "off",
        spellcheck: "false",
        "data-parameter": "true",
    });
}
