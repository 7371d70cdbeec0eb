// The map of hosts: a tile for each, filled by the measure that the reader picks.
import { get } from "./api.js";
import { box, element } from "./dom.js";
import { bytes, capitalised, counted, number, percent } from "./format.js";
import { linkTo } from "./route.js";
import { badge, card, empty, field, heading, link, meter, switcher, table } from "./widgets.js";

const STATES = ["ok", "alarm", "closed", "error", "down"];
const MOST_LARGE_TILES = 160;
const MOST_TROUBLES = 100;

const MEASURES = new Map([
    [
        "slots",
        {
            fraction: (host) => host.used_slots / host.slots,
            text: (host) =>
                host.slots ? `${number(host.used_slots)} of ${number(host.slots)}` : "no slots",
        },
    ],
    [
        "load",
        {
            fraction: (host) => host.resources.np_load_avg,
            text: (host) => percent(host.resources.np_load_avg),
        },
    ],
    [
        "memory",
        {
            fraction: (host) => host.resources.mem_used / host.resources.mem_total,
            text: (host) => bytes(host.resources.mem_used),
        },
    ],
]);

const byName = new Intl.Collator(undefined, { numeric: true });

function hostLink(host) {
    return linkTo(`hosts/${encodeURIComponent(host.host)}`);
}

function tile(host, measure, isLarge) {
    const fill = Math.min(1, measure.fraction(host) || 0);
    const reading = measure.text(host);
    return element(
        `a.tile.${host.state}`,
        {
            href: hostLink(host),
            title: `${host.host}: ${host.state}, ${reading}`,
            style: { "--fill": fill.toFixed(2) },
        },
        isLarge && [
            box("strong", host.host),
            box("span", box("span", reading), host.state !== "ok" && box("em", host.state)),
            meter(1, [host.state, fill]),
        ],
    );
}

function hostMap(hosts, measure) {
    if (!hosts.length) return empty("No host matches");
    const isLarge = hosts.length <= MOST_LARGE_TILES;
    return box(
        isLarge ? "div.map" : "div.map.dense",
        hosts.map((host) => tile(host, measure, isLarge)),
    );
}

function troubles(hosts) {
    const troubled = hosts.filter((host) => host.state !== "ok" || host.notes.length);
    const silence = (host) =>
        host.state === "down" ? "It does not answer" : "No reason was given";
    const aside =
        troubled.length > MOST_TROUBLES && box("span.quiet", `The first ${MOST_TROUBLES}`);
    return (
        troubled.length > 0 &&
        card(
            ["Hosts to look at", aside],
            table(
                [
                    { title: "Host", cell: (host) => link(hostLink(host), host.host) },
                    { title: "State", cell: (host) => badge(host.state) },
                    {
                        title: "Why",
                        kind: "wrap",
                        cell: (host) => capitalised(host.notes.join("; ")) || silence(host),
                    },
                ],
                troubled.slice(0, MOST_TROUBLES),
            ),
        )
    );
}

function stateSwitcher(hosts, chosen) {
    const label = (name, size) => [name, box("b", number(size))];
    return switcher("state", chosen, [
        ["", label("All", hosts.length)],
        ...STATES.map((state) => [
            state,
            [
                box(`i.${state}`),
                label(
                    state === "ok" ? "OK" : capitalised(state),
                    hosts.filter((host) => host.state === state).length,
                ),
            ],
        ]),
    ]);
}

export async function hostsPage({ parameters: { q = "", state = "", by } }) {
    const all = (await get("hosts")).sort((a, b) => byName.compare(a.host, b.host));
    const named = all.filter((host) => host.host.toLowerCase().includes(q.trim().toLowerCase()));
    const shown = named.filter((host) => !state || host.state === state);
    const measure = MEASURES.has(by) ? by : "slots";
    const processors = all.reduce((sum, host) => sum + (host.resources.num_proc ?? 0), 0);
    return [
        heading(
            "Hosts",
            `${counted(all.length, "host")}, ${counted(processors, "processor")}`,
            switcher(
                "by",
                measure,
                [...MEASURES.keys()].map((name) => [name, capitalised(name)]),
            ),
        ),
        box("div.filters", field("search", "q", q, "Search hosts"), stateSwitcher(named, state)),
        card(null, hostMap(shown, MEASURES.get(measure))),
        troubles(shown),
    ];
}
