// The chart of tasks in each queue over time.
import { chart, seriesColour, themeColour } from "./charts.js";
import { MS_PER_SECOND, moment, now, number, queueName } from "./format.js";
import { switcher } from "./widgets.js";

const MINUTE = 60 * MS_PER_SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const SPANS = new Map([
    ["10m", { label: "10 min", length: 10 * MINUTE, tick: 2 * MINUTE, style: CLOCK }],
    ["1h", { label: "Hour", length: HOUR, tick: 10 * MINUTE, style: CLOCK }],
    ["1d", { label: "Day", length: DAY, tick: 4 * HOUR, style: CLOCK }],
    [
        "1w",
        { label: "Week", length: 7 * DAY, tick: DAY, style: { weekday: "short", day: "numeric" } },
    ],
]);
// Readings that are further apart than this many steps or rests had an outage between them.
const GAP_FACTOR = 4;
const FILL_OPACITY = "55";
const LEAST_TOP = 4;

export function chosenSpan({ span }) {
    return SPANS.has(span) ? span : "10m";
}

export function spanSwitcher(span) {
    return switcher(
        "span",
        span,
        [...SPANS].map(([name, { label }]) => [name, label]),
    );
}

// Round times by the reader's clock.
function roundTimes(from, until, tick) {
    const zone = new Date(until).getTimezoneOffset() * MINUTE;
    const ticks = [];
    for (let value = Math.ceil((from - zone) / tick) * tick + zone; value <= until; value += tick) {
        ticks.push({ value });
    }
    return ticks;
}

function scales({ length, tick, style }) {
    const until = now();
    return {
        x: {
            type: "linear",
            min: until - length,
            max: until,
            grid: { display: false },
            afterBuildTicks: (axis) => {
                axis.ticks = roundTimes(axis.min, axis.max, tick);
            },
            ticks: {
                maxRotation: 0,
                callback: (time) => new Date(time).toLocaleString(undefined, style),
            },
        },
        y: {
            stacked: true,
            min: 0,
            suggestedMax: LEAST_TOP,
            ticks: { precision: 0, maxTicksLimit: 6 },
            grid: { color: themeColour("line"), drawBorder: false },
        },
    };
}

function datasets(series, measure, restSeconds) {
    const times = series.times.map(Date.parse);
    const gap = GAP_FACTOR * Math.max(series.step_seconds, restSeconds) * MS_PER_SECOND;
    return series.queues
        .map((queue, index) => ({ queue, colour: seriesColour(index) }))
        .filter(({ queue }) => queue[measure].some(Boolean))
        .map(({ queue, colour }, place) => ({
            label: queueName(queue.queue),
            data: queue[measure].map((y, i) => ({ x: times[i], y })),
            borderColor: colour,
            backgroundColor: colour + FILL_OPACITY,
            borderWidth: 1.5,
            pointRadius: 0,
            fill: place ? "-1" : "origin",
            spanGaps: gap,
        }));
}

// `measure` is "running" or "waiting".
export function timeline(series, span, measure, status) {
    const settings = {
        type: "line",
        data: { datasets: datasets(series, measure, status.interval_seconds) },
        options: {
            parsing: false,
            interaction: { mode: "index", intersect: false },
            scales: scales(SPANS.get(span)),
            plugins: {
                legend: { position: "bottom", labels: { boxWidth: 10, boxHeight: 10 } },
                tooltip: {
                    callbacks: {
                        title: ([point]) => moment(point.parsed.x),
                        label: (point) => `${point.dataset.label}: ${number(point.parsed.y)}`,
                    },
                },
            },
        },
    };
    const description = `Tasks ${measure} in each queue over time`;
    return chart(`${measure}-chart`, description, settings, `No task was seen ${measure}`);
}
