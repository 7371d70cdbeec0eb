// Numbers and times for people.

export const NOTHING = "–";
export const MS_PER_SECOND = 1000;

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
const KIB = 1024;
/** @type {[string, number][]} */
const TIME_UNITS = [
    ["d", 86400],
    ["h", 3600],
    ["min", 60],
    ["s", 1],
];
const ANY_QUEUE = "*";

const momentFormat = new Intl.DateTimeFormat(undefined, {
    dateStyle: "medium",
    timeStyle: "medium",
});
let clockOffset = 0;

// Ages are measured by the server's clock, since a browser's may be wrong.
export function setServerTime(time) {
    clockOffset = Date.parse(time) - Date.now();
}

export function now() {
    return Date.now() + clockOffset;
}

export function number(value, decimals = 0) {
    if (value === null || value === undefined) return NOTHING;
    return value.toLocaleString(undefined, {
        minimumFractionDigits: decimals,
        maximumFractionDigits: decimals,
    });
}

export function counted(count, noun) {
    return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(fraction, decimals = 0) {
    return Number.isFinite(fraction) ? `${number(fraction * 100, decimals)}%` : NOTHING;
}

export function bytes(size) {
    if (!size) return NOTHING;
    const power = Math.max(
        0,
        Math.min(Math.floor(Math.log(size) / Math.log(KIB)), BYTE_UNITS.length - 1),
    );
    return `${number(size / KIB ** power, power > 1 ? 1 : 0)} ${BYTE_UNITS[power]}`;
}

// In its two largest units, as in "2 h 5 min".
export function duration(seconds) {
    if (seconds === null || seconds === undefined) return NOTHING;
    const first = TIME_UNITS.findIndex(([, length]) => seconds >= length);
    if (first < 0) return seconds > 0 ? "<1 s" : "0 s";
    const [[unit, length], next] = TIME_UNITS.slice(first);
    const rest = next ? Math.floor((seconds % length) / next[1]) : 0;
    return `${number(Math.floor(seconds / length))} ${unit}${rest ? ` ${rest} ${next[0]}` : ""}`;
}

// The time from one moment to another, or until now.
export function elapsed(from, until) {
    if (!from) return NOTHING;
    return duration(((until ? Date.parse(until) : now()) - Date.parse(from)) / MS_PER_SECOND);
}

export function moment(text) {
    return text ? momentFormat.format(new Date(text)) : NOTHING;
}

export function taskRange({ first, last, step }) {
    if (first === last) return `${first}`;
    return `${first}-${last}${step > 1 ? `:${step}` : ""}`;
}

export function queueName(queue) {
    return queue === ANY_QUEUE ? "any queue" : queue;
}

export function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}
