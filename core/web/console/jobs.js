// The list of jobs. The server searches, sorts and pages it.
import { get } from "./api.js";
import { box, element } from "./dom.js";
import { capitalised, number, queueName } from "./format.js";
import { linkWith } from "./route.js";
import { taskTable } from "./task-table.js";
import { card, empty, field, heading, link, switcher } from "./widgets.js";

const PAGE_ROWS = 50;
const FILTERS = ["owner", "queue", "host"];
const ALWAYS_OFFERED = ["running", "waiting", "held", "succeeded", "failed"];

function stateSwitcher(tasks, chosen) {
    const states = Object.keys(tasks).filter(
        (state) => tasks[state] || state === chosen || ALWAYS_OFFERED.includes(state),
    );
    return switcher("state", chosen, [
        ["", "All"],
        ...states.map((state) => [
            state,
            [box(`i.${state}`), capitalised(state), box("b", number(tasks[state]))],
        ]),
    ]);
}

function filterChips(parameters) {
    return FILTERS.filter((name) => parameters[name]).map((name) =>
        element(
            "a.chip",
            { href: linkWith({ [name]: null }), title: "Remove this filter" },
            box("span.quiet", name),
            queueName(parameters[name]),
            box("span.quiet", "×"),
        ),
    );
}

// Clicks go through the usual direction, the other, and the scheduler's own order.
function sortingTitle({ title, sort, kind }, parameters) {
    if (!sort) return title;
    const [usual, other] = kind === "number" ? ["desc", "asc"] : ["asc", "desc"];
    if (parameters.sort !== sort) return link(linkWith({ sort, order: usual }), title);
    const next = parameters.order === usual ? { order: other } : { sort: null, order: null };
    return link(linkWith(next), title, parameters.order === "desc" ? " ↓" : " ↑");
}

function pager(offset, shown, total) {
    const lastPage = Math.floor((total - 1) / PAGE_ROWS) * PAGE_ROWS;
    const step = (label, target) =>
        element("a", { href: target !== offset && linkWith({ offset: target }) }, label);
    return box(
        "footer",
        box(
            "span.quiet",
            shown
                ? `Rows ${number(offset + 1)} to ${number(offset + shown)} of ${number(total)}`
                : `There are only ${number(total)} rows now`,
        ),
        total > shown &&
            box(
                "div.switcher",
                step("First", 0),
                step("Previous", Math.max(0, Math.min(offset - PAGE_ROWS, lastPage))),
                step("Next", Math.min(offset + PAGE_ROWS, lastPage)),
                step("Last", lastPage),
            ),
    );
}

function nothingFound({ q = "", state, owner, queue, host }) {
    if (/^\d+$/.test(q.trim())) {
        return empty(
            "No live or recent job matches",
            link(`#/jobs/${q.trim()}`, `Look for job ${q} in the history`),
        );
    }
    if (q || state || owner || queue || host)
        return empty("No job matches", link("#/jobs", "Show all jobs"));
    return empty("There are no jobs yet", "Try ", box("code", "qsub -b y sleep 60"));
}

export async function jobsPage({ parameters }) {
    const { q = "", state = "", offset = 0 } = parameters;
    const found = await get("jobs", { ...parameters, limit: PAGE_ROWS });
    return [
        heading(
            "Jobs",
            "All that run or wait, and the last 1,000 to end. Open one to see why it waits",
        ),
        box(
            "div.filters",
            field("search", "q", q, "Search by id, name, owner or project"),
            filterChips(parameters),
            stateSwitcher(found.tasks, state),
        ),
        card(
            null,
            found.total
                ? [
                      taskTable(found.rows, (column) => sortingTitle(column, parameters)),
                      pager(Number(offset), found.rows.length, found.total),
                  ]
                : nothingFound(parameters),
        ),
    ];
}
