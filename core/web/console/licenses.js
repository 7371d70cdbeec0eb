// Each licence: where its seats are, and who holds them.
import { get } from "./api.js";
import { box } from "./dom.js";
import { capitalised, number } from "./format.js";
import { badge, card, clipped, count, empty, heading, legend, meter, table } from "./widgets.js";

const HEALTH = { counted: "ok", fresh: "ok", unread: "alarm", stale: "error", unknown: "error" };
const USES = [
    { member: "used_inside", state: "running", label: "In jobs" },
    { member: "promised", state: "waiting", label: "Promised" },
    { member: "used_outside", state: "suspended", label: "Outside" },
];

function holderTable({ holders, outsiders }) {
    const rows = [
        ...(holders ?? []).map((holder) => ({
            ...holder,
            name: [holder.cluster, holder.project].filter(Boolean).join(" / "),
        })),
        ...Object.entries(outsiders ?? {}).map(([name, seats]) => ({ name, used_outside: seats })),
    ];
    return (
        rows.length > 0 &&
        table(
            [
                { title: "Holder", kind: "wide", cell: (row) => clipped(row.name) },
                ...[...USES, { member: "waiting", label: "Wanted" }].map(({ member, label }) => ({
                    title: label,
                    kind: "number",
                    cell: (row) => count(row[member]),
                })),
            ],
            rows,
        )
    );
}

function licenseCard(license) {
    const taken = USES.reduce((sum, { member }) => sum + (license[member] ?? 0), 0);
    const isCounted = license.total > 0;
    const state = badge(
        HEALTH[license.state] ?? "closed",
        `${license.state}${license.remote ? ", remote" : ""}`,
    );
    return card(
        [license.name, state],
        box(
            "div.seats",
            box(
                "div.value",
                number(taken),
                box("small", isCounted ? `of ${number(license.total)} seats taken` : "seats taken"),
            ),
            license.waiting > 0 && badge("alarm", `${number(license.waiting)} more wanted`),
        ),
        meter(
            Math.max(license.total ?? 0, taken),
            ...USES.map((use) => [use.state, license[use.member] ?? 0]),
        ),
        legend([
            ...USES.map((use) => [use.state, `${use.label} ${number(license[use.member])}`]),
            ["free", `Free ${number(license.free)}`],
        ]),
        license.fault && box("div.finding.error", box("p", capitalised(license.fault))),
        holderTable(license),
    );
}

export async function licensesPage() {
    const licenses = await get("licenses");
    return [
        heading(
            "Licences",
            "Seats in use by jobs, promised to them, and taken outside the cluster",
        ),
        licenses.length
            ? box("div.halves.licenses", licenses.map(licenseCard))
            : card(
                  null,
                  empty(
                      "There are no licences",
                      "Add one with ",
                      box("code", "drover license add NAME --count 4"),
                  ),
              ),
    ];
}
