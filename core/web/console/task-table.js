// The table of tasks, as the pages of jobs, of one job and of one host show it.
import { box, element } from "./dom.js";
import { NOTHING, bytes, duration, elapsed, number, taskRange } from "./format.js";
import { linkTo } from "./route.js";
import { badge, clipped, link, table } from "./widgets.js";

export function cpuSeconds({ usage }) {
    return usage.user_seconds + usage.system_seconds;
}

function jobCell(row) {
    return link(
        linkTo(`jobs/${row.job}`),
        `${row.job}`,
        row.array && box("span.quiet", `.${taskRange(row.tasks)}`),
    );
}

function stateCell(row) {
    const text = row.exit_status ? `exit ${row.exit_status}` : row.state;
    return element("span", { title: `qstat: ${row.letters}` }, badge(row.state, text));
}

function placeCell({ queue, host }) {
    if (!queue) return NOTHING;
    return [
        queue,
        host && [box("span.faint", "@"), link(linkTo(`hosts/${encodeURIComponent(host)}`), host)],
    ];
}

// Those with a `sort` can be sorted by that key of the API.
const COLUMNS = [
    { title: "Job", sort: "job", cell: jobCell },
    {
        title: "Name",
        sort: "name",
        kind: "wide",
        cell: (row) => link(linkTo(`jobs/${row.job}`), clipped(row.name)),
    },
    {
        title: "Owner",
        sort: "owner",
        cell: (row) => link(linkTo("jobs", { owner: row.owner }), row.owner),
    },
    { title: "State", cell: stateCell },
    { title: "Where", cell: placeCell },
    { title: "Slots", sort: "slots", kind: "number", cell: (row) => number(row.slots) },
    {
        title: "Waited",
        kind: "number",
        cell: (row) => elapsed(row.submit_time, row.start_time ?? row.end_time),
    },
    { title: "Ran", kind: "number", cell: (row) => elapsed(row.start_time, row.end_time) },
    {
        title: "CPU",
        sort: "cpu",
        kind: "number",
        cell: (row) => (row.start_time ? duration(cpuSeconds(row)) : NOTHING),
    },
    {
        title: "Peak memory",
        sort: "memory",
        kind: "number",
        cell: (row) => bytes(row.usage.max_resident_bytes),
    },
];

// `titleOf` gives a column's heading.
export function taskTable(rows, titleOf = (column) => column.title) {
    return box(
        "div.tasks",
        table(
            COLUMNS.map((column) => ({ ...column, title: titleOf(column) })),
            rows,
        ),
    );
}
