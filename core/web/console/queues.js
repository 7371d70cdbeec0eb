// Each queue, now and over time.
import { get } from "./api.js";
import { ALL_STATES, longestWait, queueTable } from "./tallies.js";
import { chosenSpan, spanSwitcher, timeline } from "./timeline.js";
import { card, count, heading } from "./widgets.js";

const freeSlots = {
    title: "Free slots",
    kind: "number",
    cell: (row) => row.slots > 0 && count(row.free_slots),
};

export async function queuesPage({ parameters }, status) {
    const span = chosenSpan(parameters);
    const [overview, series] = await Promise.all([get("overview"), get("series", { span })]);
    return [
        heading(
            "Queues",
            "A job that could run in several queues waits under “any queue”",
            spanSwitcher(span),
        ),
        card(null, queueTable(overview.queues, ALL_STATES, freeSlots, longestWait)),
        card("Tasks running", timeline(series, span, "running", status)),
        card("Tasks waiting", timeline(series, span, "waiting", status)),
    ];
}
