// One host: its queues, its jobs and its resources.
import { get } from "./api.js";
import { box } from "./dom.js";
import { NOTHING, bytes, counted, number, percent } from "./format.js";
import { linkTo } from "./route.js";
import { slotMeter } from "./tallies.js";
import { taskTable } from "./task-table.js";
import { badge, card, empty, facts, figure, heading, link, meter, table } from "./widgets.js";

const SHOWN_TASKS = 15;
const SIZES = /^(mem|swap|virtual|m_mem|tmp|swp)(_|$)/;

function resourceText(name, value) {
    if (typeof value !== "number") return value;
    if (SIZES.test(name)) return value ? bytes(value) : "0";
    return number(value, Number.isInteger(value) ? 0 : 2);
}

function figures({ slots, used_slots: used, tasks, resources }) {
    const {
        np_load_avg: load,
        num_proc: processors,
        mem_used: memory,
        mem_total: total,
    } = resources;
    return box(
        "div.figures",
        figure(
            "Slots in use",
            [number(used), box("small", `of ${number(slots)}`)],
            meter(slots, ["running", used]),
        ),
        figure(
            "Tasks running",
            number(tasks.running),
            `${tasks.suspended ? number(tasks.suspended) : "None"} suspended`,
        ),
        figure(
            "Load",
            [percent(load), processors && box("small", `of ${counted(processors, "processor")}`)],
            meter(1, ["running", load ?? 0]),
        ),
        figure(
            "Memory in use",
            [bytes(memory), total && box("small", `of ${bytes(total)}`)],
            meter(total, ["running", memory ?? 0]),
        ),
    );
}

function queueTable(queues) {
    const reasons = (queue) =>
        [
            queue.state.includes("u") && "the host does not answer",
            queue.error_reason,
            queue.disabled_reason,
            queue.alarm,
            queue.suspend_alarm,
            queue.subordinate_reason,
            queue.calendar_reason,
            ...queue.maintenance,
        ]
            .filter(Boolean)
            .join("; ");
    return table(
        [
            {
                title: "Queue",
                cell: (queue) => link(linkTo("jobs", { queue: queue.queue }), queue.queue),
            },
            {
                title: "Slots in use",
                kind: "wide",
                cell: (queue) => slotMeter(queue.used, queue.slots),
            },
            {
                title: "State",
                cell: (queue) => (queue.state ? box("code", queue.state) : badge("ok")),
            },
            { title: "Why", kind: "wrap", cell: (queue) => reasons(queue) || NOTHING },
        ],
        queues,
    );
}

export async function hostPage({ operand }) {
    const host = await get(`hosts/${operand}`);
    const jobs = await get("jobs", { host: host.host, limit: SHOWN_TASKS });
    const { arch, os_vendor: vendor, os_version: version, cpu_model: model } = host.resources;
    const resources = Object.entries(host.resources).sort(([a], [b]) => a.localeCompare(b));
    return [
        heading(
            [host.host, badge(host.state)],
            [arch, vendor && `${vendor} ${version ?? ""}`, model].filter(Boolean).join(" · "),
        ),
        figures(host),
        card("Queues", host.queues.length ? queueTable(host.queues) : empty("It is in no queue")),
        card(
            ["Jobs", link(linkTo("jobs", { host: host.host }), "All")],
            jobs.total ? taskTable(jobs.rows) : empty("Nothing has run here lately"),
        ),
        card(
            "Resources",
            box(
                "div.columns",
                facts(resources.map(([name, value]) => [name, resourceText(name, value)])),
            ),
        ),
    ];
}
