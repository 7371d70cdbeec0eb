// The front page: how full the cluster is, who fills it, and what needs a person.
import { get } from "./api.js";
import { box } from "./dom.js";
import { counted, elapsed, number, percent } from "./format.js";
import { linkTo } from "./route.js";
import { queueTable, userTable } from "./tallies.js";
import { chosenSpan, spanSwitcher, timeline } from "./timeline.js";
import { badge, card, empty, figure, heading, link, meter } from "./widgets.js";

const BUSIEST_USERS = 6;
const STATES = ["running", "waiting"];
const HOST_TROUBLES = { down: "down", error: "in error", alarm: "in alarm", closed: "closed" };

function hostFigure(hosts) {
    const total = Object.values(hosts).reduce((sum, part) => sum + part, 0);
    const troubles = Object.entries(HOST_TROUBLES)
        .filter(([state]) => hosts[state])
        .map(([state, words]) =>
            link(linkTo("hosts", { state }), badge(state, `${number(hosts[state])} ${words}`)),
        );
    return figure(
        "Hosts up",
        [link(linkTo("hosts"), number(total - hosts.down)), box("small", `of ${number(total)}`)],
        troubles.length ? troubles : "All are well",
    );
}

function taskFigure(label, tasks, state, asides, fallback) {
    const notes = Object.entries(asides)
        .filter(([other]) => tasks[other])
        .map(([other, words]) =>
            link(
                linkTo("jobs", { state: other }),
                badge(other, `${number(tasks[other])} ${words}`),
            ),
        );
    return figure(
        label,
        link(linkTo("jobs", { state }), number(tasks[state])),
        notes.length ? notes : fallback,
    );
}

function figures(overview) {
    const { slots, used_slots: used, tasks, users, oldest_waiting: oldest } = overview;
    const active = users.filter((user) => user.tasks.running).length;
    return box(
        "div.figures",
        figure(
            "Slots in use",
            [percent(used / slots), box("small", `${number(used)} of ${number(slots)}`)],
            meter(slots, ["running", used]),
        ),
        taskFigure(
            "Tasks running",
            tasks,
            "running",
            { suspended: "suspended" },
            active ? `For ${counted(active, "user")}` : "Nothing runs",
        ),
        taskFigure(
            "Tasks waiting",
            tasks,
            "waiting",
            { held: "held", error: "in error" },
            oldest ? `The oldest for ${elapsed(oldest)}` : "Nothing waits",
        ),
        hostFigure(overview.hosts),
    );
}

export async function overviewPage({ parameters }, status) {
    const span = chosenSpan(parameters);
    const [overview, series] = await Promise.all([get("overview"), get("series", { span })]);
    const users = overview.users.slice(0, BUSIEST_USERS);
    return [
        heading("Overview", `${counted(overview.jobs, "job")} in the cluster`, spanSwitcher(span)),
        figures(overview),
        box(
            "div.halves",
            card("Tasks running", timeline(series, span, "running", status)),
            card("Tasks waiting", timeline(series, span, "waiting", status)),
            card(["Queues", link(linkTo("queues"), "More")], queueTable(overview.queues, STATES)),
            card(
                ["Busiest users", link(linkTo("users"), "All")],
                users.length
                    ? userTable(users, overview.slots, STATES)
                    : empty("Nobody has a job", "Try ", box("code", "qsub -b y sleep 60")),
            ),
        ),
    ];
}
