// One job: why it waits or how it ended, what it asked for, and what it has used.
import { get } from "./api.js";
import { box } from "./dom.js";
import {
    MS_PER_SECOND,
    NOTHING,
    bytes,
    counted,
    duration,
    moment,
    now,
    number,
    percent,
    taskRange,
} from "./format.js";
import { linkTo } from "./route.js";
import { cpuSeconds, taskTable } from "./task-table.js";
import { badge, card, facts, figure, heading, link } from "./widgets.js";

const BLOCK_BYTES = 512;
const SHOWN_FINDINGS = 6;
const FINDING_STATES = { ended: "succeeded" };

function finding({ tasks, state, summary, reasons }, isArray) {
    const subject = isArray
        ? `${tasks.first === tasks.last ? "Task" : "Each of tasks"} ${taskRange(tasks)}`
        : "It";
    return box(
        `div.finding.${FINDING_STATES[state] ?? state}`,
        box("p", `${subject} ${summary}${reasons.length ? ":" : "."}`),
        reasons.length > 0 &&
            box(
                "ul",
                reasons.map((reason) => box("li", reason)),
            ),
    );
}

function why({ findings, succeeded, left_out: leftOut, rows }) {
    const isWaiting = findings.some(({ state }) => state === "waiting");
    const size = ({ tasks }) => (tasks.last - tasks.first) / tasks.step + 1;
    // The table of tasks already says where each of an array's runs.
    const notable = findings.filter(({ state, reasons }) => state !== "running" || reasons.length);
    const shown = (notable.length ? notable : findings).slice(0, SHOWN_FINDINGS);
    const untold = findings
        .filter((item) => !shown.includes(item))
        .reduce((sum, item) => sum + size(item), leftOut);
    return card(
        isWaiting ? "Why is it waiting?" : "What has become of it?",
        shown.map((item) => finding(item, rows[0].array)),
        succeeded > 0 &&
            box(
                "div.finding.succeeded",
                box("p", `${counted(succeeded, "task")} ended with status 0.`),
            ),
        untold > 0 && box("p.quiet", `See below for its ${counted(untold, "other task")}.`),
    );
}

function wallSeconds({ start_time: start, end_time: end }) {
    return ((end ? Date.parse(end) : now()) - Date.parse(start)) / MS_PER_SECOND;
}

function usage({ rows, more_rows: isCut }) {
    const started = rows.filter((row) => row.start_time);
    if (!started.length) return null;
    const sum = (measure) => started.reduce((total, row) => total + measure(row), 0);
    const most = (measure) => Math.max(...started.map(measure));
    const scope = rows[0].array
        ? `Over ${isCut ? "the " : ""}${counted(started.length, "task")}${isCut ? " below" : ""}`
        : "";
    const busy = sum(cpuSeconds) / sum((row) => wallSeconds(row) * row.slots);
    const virtual = most((row) => row.usage.max_virtual_bytes);
    return box(
        "div.figures",
        figure(
            "Run time",
            duration(sum(wallSeconds)),
            scope || `On ${counted(started[0].slots, "slot")}`,
        ),
        figure("Processor time", duration(sum(cpuSeconds)), `${percent(busy)} of its slots' time`),
        figure(
            "Peak memory",
            bytes(most((row) => row.usage.max_resident_bytes)),
            virtual > 0 && `${bytes(virtual)} virtual`,
        ),
        figure(
            "Disk traffic",
            bytes(BLOCK_BYTES * sum((row) => row.usage.blocks_in + row.usage.blocks_out)),
            "Read and written",
        ),
    );
}

function resourceList(resources) {
    return Object.entries(resources)
        .map(([name, value]) => (value === null ? name : `${name}=${value}`))
        .join(", ");
}

function requestFacts(options) {
    const { request } = options;
    const code = (text) => text && box("code", text);
    const slots =
        request.max_slots > request.min_slots ? `${request.min_slots} or more` : request.min_slots;
    return [
        ["Submitted from", options.submit_host],
        ["Tasks", options.tasks.first > 0 && taskRange(options.tasks)],
        ["At most at once", options.max_running > 0 && number(options.max_running)],
        ["Resources", code(resourceList(request.hard))],
        ["If possible", code(resourceList(request.soft))],
        ["Selection", code(request.select.join(" && "))],
        ["Queues", request.hard_queues.join(", ")],
        ["Parallel", request.pe && `${request.pe}, with ${slots} slots`],
        ["Binding", code(request.binding)],
        ["After jobs", options.hold_jobs.join(", ")],
        ["Condition", code(options.depend)],
        ["Not before", options.not_before && moment(options.not_before)],
        ["Deadline", options.deadline && moment(options.deadline)],
        ["Reservation", options.reservation > 0 && `${options.reservation}`],
        ["Class", options.job_class],
        ["Account", options.account],
    ];
}

function details({ rows: [first], options, category }) {
    return card(
        "Request",
        facts([
            ["Owner", link(linkTo("jobs", { owner: first.owner }), first.owner)],
            ["Project", first.project ?? NOTHING],
            ["Submitted", moment(first.submit_time)],
            ...(options ? requestFacts(options) : [["Options", category && box("code", category)]]),
        ]),
    );
}

export async function jobPage({ operand }) {
    const job = await get(`jobs/${operand}`);
    const states = [...new Set(job.rows.map((row) => row.state))];
    return [
        heading([box("bdi", job.name), states.map((state) => badge(state))], `Job ${job.job}`),
        usage(job),
        box("div.halves.uneven", why(job), details(job)),
        card(
            ["Tasks", job.more_rows && box("span.quiet", "Only the first are listed")],
            taskTable(job.rows),
        ),
    ];
}
