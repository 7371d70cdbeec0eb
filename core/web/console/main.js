// Shows the page that the address names, and keeps it up to date.
import { Refusal, UNAUTHORIZED, get, rememberToken } from "./api.js";
import { drawCharts } from "./charts.js";
import { box, element, patch } from "./dom.js";
import { MS_PER_SECOND, capitalised, duration, moment, setServerTime } from "./format.js";
import { hostPage } from "./host.js";
import { hostsPage } from "./hosts.js";
import { jobPage } from "./job.js";
import { jobsPage } from "./jobs.js";
import { licensesPage } from "./licenses.js";
import { overviewPage } from "./overview.js";
import { queuesPage } from "./queues.js";
import { downloadReport, reportsPage } from "./reports.js";
import { currentRoute, linkTo, linkWith } from "./route.js";
import { sharesPage } from "./shares.js";
import { signInForm } from "./sign-in.js";
import { usersPage } from "./users.js";
import { card, empty, link } from "./widgets.js";

// `list` and `item` take the route and the server's status, and give the nodes to show.
const PAGES = new Map([
    ["", { title: "Overview", list: overviewPage }],
    ["jobs", { title: "Jobs", list: jobsPage, item: jobPage }],
    ["queues", { title: "Queues", list: queuesPage }],
    ["hosts", { title: "Hosts", list: hostsPage, item: hostPage }],
    ["users", { title: "Users", list: usersPage }],
    ["shares", { title: "Shares", list: sharesPage }],
    ["licenses", { title: "Licences", list: licensesPage }],
    ["reports", { title: "Reports", list: reportsPage }],
]);
const LEAST_PAUSE_MS = 500;
const MOST_PAUSE_MS = 3000;
const TYPING_PAUSE_MS = 150;

const main = document.getElementById("page");
let latestUpdate = 0;
let timer;

function showNavigation(route) {
    patch(
        document.getElementById("navigation"),
        [...PAGES].map(([name, { title }]) =>
            element(
                "a",
                { href: linkTo(name), "aria-current": name === route.page && "page" },
                title,
            ),
        ),
    );
    document.title = [route.operand, PAGES.get(route.page)?.title, "Drover"]
        .filter(Boolean)
        .join(" · ");
}

function showPulse(state, text, hint, warning) {
    patch(
        document.getElementById("pulse"),
        text && element("span", { title: hint }, box(`i.${state}`), text),
    );
    patch(document.getElementById("banner"), warning && box("p", warning));
}

function showStatus(status) {
    const age = status.read_time ? ` This is the cluster as of ${moment(status.read_time)}.` : "";
    if (!status.up) showPulse("down", "Master away", null, `${capitalised(status.fault)}.${age}`);
    else if (status.fault) showPulse("error", "Master at fault", null, capitalised(status.fault));
    else
        showPulse(
            "ok",
            `Live · ${status.master}`,
            `Read every ${duration(status.interval_seconds)}`,
        );
}

function showPage(route, nodes) {
    if (main.dataset.path !== route.path) {
        main.replaceChildren();
        scrollTo(0, 0);
    }
    patch(main, nodes);
    main.dataset.path = route.path;
    main.dataset.shown = location.hash;
    drawCharts();
}

function problem(text) {
    return card(null, empty(capitalised(text), link(linkTo(""), "Back to the overview")));
}

async function render(route, status) {
    const view = PAGES.get(route.page)?.[route.operand ? "item" : "list"];
    if (!view) return problem("there is no such page");
    try {
        return await view(route, status);
    } catch (error) {
        if (error instanceof Refusal) return problem(error.message);
        throw error;
    }
}

// Gives the pause before the next update, or null for none.
function showFailure(route, error) {
    if (error.status === UNAUTHORIZED) {
        showPulse();
        showPage(route, signInForm());
        main.querySelector("input").select();
        return null;
    }
    showPulse(
        "down",
        "Offline",
        null,
        `No answer from drover web (${error.message}). Trying again.`,
    );
    return MOST_PAUSE_MS;
}

// An update that a later one overtakes shows nothing.
async function update() {
    const turn = ++latestUpdate;
    const route = currentRoute();
    let pause;
    clearTimeout(timer);
    showNavigation(route);
    main.ariaBusy = String(main.dataset.shown !== location.hash);
    try {
        const status = await get("status");
        setServerTime(status.time);
        const nodes = await render(route, status);
        if (turn !== latestUpdate) return;
        showStatus(status);
        showPage(route, nodes);
        pause = Math.min(
            Math.max(status.interval_seconds * MS_PER_SECOND, LEAST_PAUSE_MS),
            MOST_PAUSE_MS,
        );
    } catch (error) {
        if (turn !== latestUpdate) return;
        pause = showFailure(route, error);
    }
    main.ariaBusy = "false";
    if (pause && !document.hidden) timer = setTimeout(update, pause);
}

function followTyping({ target }) {
    if (!target.dataset.parameter) return;
    history.replaceState(null, "", linkWith({ [target.name]: target.value }));
    latestUpdate++;
    clearTimeout(timer);
    timer = setTimeout(update, TYPING_PAUSE_MS);
}

function signIn(event) {
    event.preventDefault();
    rememberToken(event.target.elements.token.value);
    update();
}

function download({ target }) {
    if (target.id !== "download") return;
    downloadReport(currentRoute()).catch((error) => alert(capitalised(error.message)));
}

main.addEventListener("click", download);
main.addEventListener("input", followTyping);
main.addEventListener("submit", signIn);
window.addEventListener("hashchange", update);
document.addEventListener("visibilitychange", () => document.hidden || update());
update();
