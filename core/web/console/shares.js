// Each share tree in force, with what every node should have had against what it has had.
import { get } from "./api.js";
import { box, element } from "./dom.js";
import { NOTHING, number, percent } from "./format.js";
import { card, clipped, count, empty, heading, legend, meter, table } from "./widgets.js";

const POLICY_NAMES = new Map([
    ["sharetree", "Share tree"],
    ["fairshare", "Fair share"],
]);
const TOLERANCE = 0.02; // a node this near its target counts as on it

function nameCell({ path }) {
    const levels = path.split("/").slice(1);
    return element(
        "div.branch",
        { style: { "--depth": levels.length - 1 }, "data-top": levels.length === 1 },
        clipped(levels.at(-1)),
    );
}

function comparison({ target, actual }) {
    return element(
        "div.bullet",
        { style: { "--target": target } },
        meter(1, [actual > target + TOLERANCE ? "alarm" : "running", actual]),
    );
}

const COLUMNS = [
    { title: "Node", cell: nameCell },
    { title: "Shares", kind: "number", cell: (node) => number(node.shares) },
    { title: "Actual against target", kind: "wide", cell: comparison },
    { title: "Target", kind: "number", cell: (node) => percent(node.target, 1) },
    { title: "Actual", kind: "number", cell: (node) => percent(node.actual, 1) },
    { title: "Due now", kind: "number", cell: (node) => percent(node.due, 1) },
    { title: "Slots", kind: "number", cell: (node) => count(node.running_slots) },
    { title: "Jobs ready", kind: "number", cell: (node) => count(node.ready_jobs) },
    { title: "Turn", kind: "number", cell: (node) => (node.rank ? number(node.rank) : NOTHING) },
];

// Each tree starts with its root.
function splitTrees(nodes) {
    const trees = [];
    for (const node of nodes) {
        if (node.path === "/") trees.push({ root: node, branches: [] });
        else trees.at(-1).branches.push(node);
    }
    return trees;
}

function treeCard({ root, branches }) {
    const name = POLICY_NAMES.get(root.policy) ?? root.policy;
    const key = legend([
        ["running", "Actual"],
        ["alarm", "Over its target"],
        ["marker", "Target"],
    ]);
    return card(
        [root.scope === "global" ? name : `${name} in ${root.scope}`, key],
        branches.length ? table(COLUMNS, branches) : empty("Nobody has used anything yet"),
    );
}

export async function sharesPage() {
    const trees = splitTrees(await get("shares"));
    return [
        heading(
            "Shares",
            "What each project and user is entitled to, and its part of recent usage",
        ),
        trees.length
            ? trees.map(treeCard)
            : card(
                  null,
                  empty(
                      "No shares are in force",
                      "Give every user an equal one with ",
                      box("code", "qconf -aattr scheduler policies fairshare global"),
                  ),
              ),
    ];
}
