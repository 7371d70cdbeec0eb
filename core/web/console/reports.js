// The reports of `drover report`: a chart of the largest rows, and a table.
import { Refusal, get, request } from "./api.js";
import { chart, seriesColour } from "./charts.js";
import { box, element } from "./dom.js";
import { bytes, capitalised, counted, duration, number, percent, NOTHING } from "./format.js";
import { card, clipped, empty, field, heading, switcher, table } from "./widgets.js";

const CHART_ROWS = 12;
const TABLE_ROWS = 500;
const LABEL_LENGTH = 24;
const GIB = 2 ** 30;
const SECONDS_PER_MINUTE = 60;
const KEYS = ["user", "project", "queue", "host", "department"];
const PERIODS = [
    ["24h", "Day"],
    ["7d", "Week"],
    ["30d", "30 days"],
    ["365d", "Year"],
    ["all", "All"],
];
const USUAL_PERIOD = "30d";

const tenths = (value) => number(value, 1);
const percentage = (value) => (value === null ? NOTHING : percent(value / 100, 1));
const gigabytes = (value) => bytes(value * GIB);
const runs = ["runs", "Runs", number];

// A column is a member, a title and a format. A bar is a member, a label, and perhaps a divisor.
const REPORTS = new Map([
    [
        "usage",
        {
            title: "Usage",
            by: "user",
            about: "What the runs that ended in the period held and used",
            columns: [
                runs,
                ["slot_hours", "Slot hours", tenths],
                ["cpu_hours", "CPU hours", tenths],
                ["wall_hours", "Wall hours", tenths],
                ["memory_gb_hours", "Memory GiB hours", tenths],
                ["io_gb", "I/O", gigabytes],
            ],
            bars: [
                ["slot_hours", "Slot hours"],
                ["cpu_hours", "CPU hours"],
            ],
        },
    ],
    [
        "waits",
        {
            title: "Waiting",
            by: "queue",
            about: "The time from submission to start, holds included",
            columns: [
                runs,
                ["mean_seconds", "Mean", duration],
                ["max_seconds", "Longest", duration],
                ["within_minute_percent", "Within a minute", percentage],
                ["within_hour_percent", "Within an hour", percentage],
            ],
            bars: [["mean_seconds", "Mean wait in minutes", SECONDS_PER_MINUTE]],
        },
    ],
    [
        "failures",
        {
            title: "Failures",
            by: "host",
            about: "The runs that did not succeed, and how they ended",
            columns: [
                runs,
                ["exited", "Exit status not 0", number],
                ["killed", "Killed", number],
                ["over_limit", "Over a limit", number],
                ["faults", "Faults", number],
                ["failure_percent", "Failure rate", percentage],
            ],
            bars: [["failure_percent", "Failure rate in %"]],
        },
    ],
    [
        "efficiency",
        {
            title: "Efficiency",
            by: "user",
            about: "What the mean run asked for, against what it used",
            columns: [
                runs,
                ["requested_gb", "Memory asked", gigabytes],
                ["used_gb", "Memory used", gigabytes],
                ["memory_percent", "Part used", percentage],
                ["requested_seconds", "Time asked", duration],
                ["used_seconds", "Time used", duration],
                ["time_percent", "Part used", percentage],
            ],
            bars: [
                ["memory_percent", "Memory used, in % of the request"],
                ["time_percent", "Time used, in % of the request"],
            ],
        },
    ],
    [
        "licenses",
        {
            title: "Licences",
            onlyBy: "license",
            about: "The seats that runs were granted",
            columns: [
                runs,
                ["seat_hours", "Seat hours", tenths],
                ["largest_grant", "Largest grant", number],
            ],
            bars: [["seat_hours", "Seat hours"]],
        },
    ],
]);

function choose({ report: wanted, by, since = USUAL_PERIOD, month }) {
    const name = REPORTS.has(wanted) ? wanted : "usage";
    const report = REPORTS.get(name);
    const key = report.onlyBy ?? (KEYS.includes(by) ? by : report.by);
    const period = month ? { month } : { since };
    return { name, report, key, period, query: { ...period, by: !report.onlyBy && key } };
}

function barChart(rows, { name, report, key }) {
    const shown = rows.slice(0, CHART_ROWS);
    return chart(`${name}-chart`, `${report.title} by ${key}`, {
        type: "bar",
        data: {
            labels: shown.map((row) => (row[key] ?? "none").slice(0, LABEL_LENGTH)),
            datasets: report.bars.map(([member, label, divisor = 1], index) => ({
                label,
                data: shown.map((row) => (row[member] === null ? null : row[member] / divisor)),
                backgroundColor: seriesColour(index),
                borderRadius: 3,
                maxBarThickness: 36,
                categoryPercentage: 0.6,
            })),
        },
        options: {
            interaction: { mode: "index", intersect: false },
            scales: {
                x: { grid: { display: false } },
                y: { grid: { drawBorder: false }, ticks: { maxTicksLimit: 6 } },
            },
            plugins: { legend: { position: "bottom", labels: { boxWidth: 10, boxHeight: 10 } } },
        },
    });
}

function results(rows, choice) {
    const { report, key } = choice;
    if (!rows.length)
        return card(null, empty("Nothing to report", "No run of this kind ended in the period."));
    const noun = report.onlyBy ? "licence" : key;
    const size =
        rows.length > TABLE_ROWS
            ? `The first ${TABLE_ROWS} of ${counted(rows.length, noun)}`
            : counted(rows.length, noun);
    return [
        card(
            [
                `${report.onlyBy ? "Use" : report.title} by ${noun}`,
                rows.length > CHART_ROWS && box("span.quiet", `The first ${CHART_ROWS}`),
            ],
            barChart(rows, choice),
        ),
        card(
            [size, element("button", { id: "download", type: "button" }, "Download CSV")],
            table(
                [
                    {
                        title: capitalised(noun),
                        cell: (row) =>
                            row[key] === null ? box("span.faint", "none") : clipped(row[key]),
                    },
                    ...report.columns.map(([member, title, format]) => ({
                        title,
                        kind: "number",
                        cell: (row) => format(row[member]),
                    })),
                ],
                rows.slice(0, TABLE_ROWS),
            ),
        ),
    ];
}

// A refusal leaves the controls on the page, since they are how to mend it.
async function outcome(choice) {
    try {
        return results(await get(`reports/${choice.name}`, choice.query), choice);
    } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return card(null, empty("No report", capitalised(error.message)));
    }
}

// A plain link could not carry the token.
export async function downloadReport({ parameters }) {
    const { name, query } = choose(parameters);
    const response = await request(`reports/${name}`, { ...query, format: "csv" });
    const href = URL.createObjectURL(await response.blob());
    element("a", { href, download: `${name}.csv` }).click();
    URL.revokeObjectURL(href);
}

export async function reportsPage({ parameters }) {
    const choice = choose(parameters);
    const { name, report, key, period } = choice;
    return [
        heading(
            "Reports",
            report.about,
            switcher(
                "report",
                name,
                [...REPORTS].map(([value, { title }]) => [value, title]),
                { by: null },
            ),
        ),
        box(
            "div.filters",
            switcher("since", period.since, PERIODS, { month: null }),
            box(
                "label",
                box("span.quiet", "or the month "),
                field("month", "month", period.month ?? "", "YYYY-MM"),
            ),
            !report.onlyBy &&
                box(
                    "div.far",
                    switcher(
                        "by",
                        key,
                        KEYS.map((value) => [value, `By ${value}`]),
                    ),
                ),
        ),
        await outcome(choice),
    ];
}
