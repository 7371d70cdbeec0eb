// The tables of queues and of users.
import { box } from "./dom.js";
import { elapsed, number, queueName } from "./format.js";
import { linkTo } from "./route.js";
import { clipped, count, link, meter, table } from "./widgets.js";

const TITLES = {
    running: "Running",
    suspended: "Suspended",
    waiting: "Waiting",
    held: "Held",
    error: "In error",
};

export const ALL_STATES = Object.keys(TITLES);

// `filter` gives the parameters that list a row's jobs.
function stateColumns(states, filter) {
    return states.map((state) => ({
        title: TITLES[state],
        kind: "number",
        cell: (row) => count(row.tasks[state], linkTo("jobs", { ...filter(row), state })),
    }));
}

export function slotMeter(used, slots, label = `${number(used)} of ${number(slots)}`) {
    return box("div.gauge", meter(slots, ["running", used]), box("span", label));
}

export function queueTable(queues, states, ...further) {
    const filter = ({ queue }) => ({ queue });
    const isReal = (row) => queueName(row.queue) === row.queue;
    return table(
        [
            {
                title: "Queue",
                cell: (row) => link(linkTo("jobs", filter(row)), clipped(queueName(row.queue))),
            },
            {
                title: "Slots in use",
                kind: "wide",
                cell: (row) => isReal(row) && slotMeter(row.used_slots, row.slots),
            },
            ...stateColumns(states, filter),
            ...further,
        ],
        queues.filter((row) => isReal(row) || states.some((state) => row.tasks[state])),
    );
}

export function userTable(users, slots, states, ...further) {
    const filter = ({ user }) => ({ owner: user });
    return table(
        [
            { title: "User", cell: (row) => link(linkTo("jobs", filter(row)), clipped(row.user)) },
            {
                title: "Slots in use",
                kind: "wide",
                cell: (row) => slotMeter(row.used_slots, slots, number(row.used_slots)),
            },
            ...stateColumns(states, filter),
            ...further,
        ],
        users,
    );
}

export const longestWait = {
    title: "Longest wait",
    kind: "number",
    cell: (row) => elapsed(row.oldest_waiting),
};
