// Charts, drawn by Chart.js. A page only places canvases; drawCharts then brings them to life.
import { box, element } from "./dom.js";
import { empty } from "./widgets.js";

const SERIES_COLOURS = 8;
const charts = new Map();

export function themeColour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function seriesColour(index) {
    return themeColour(`series-${index % SERIES_COLOURS}`);
}

// A canvas keeps its chart for as long as its `id` stays. `blank` is said over one with no data.
export function chart(id, description, settings, blank) {
    if (!window.Chart) {
        return empty("Charts need Chart.js", "Install libjs-chart.js where drover web runs.");
    }
    const canvas = element("canvas", { id, role: "img", "aria-label": description });
    canvas.chartSettings = settings;
    return box("div.chart", canvas, !settings.data.datasets.length && box("p", blank));
}

function applyTheme() {
    const { defaults } = window.Chart;
    defaults.color = themeColour("quiet");
    defaults.borderColor = themeColour("line");
    defaults.font.family = getComputedStyle(document.body).fontFamily;
    defaults.animation = false;
    defaults.maintainAspectRatio = false;
}

// A dataset that the reader has hidden stays so, since Chart.js knows it by its object.
function update(drawn, { data, options }) {
    const known = new Map(drawn.data.datasets.map((dataset) => [dataset.label, dataset]));
    drawn.data.labels = data.labels;
    drawn.data.datasets = data.datasets.map((dataset) =>
        Object.assign(known.get(dataset.label) ?? {}, dataset),
    );
    drawn.options = options;
    drawn.update();
}

export function drawCharts() {
    for (const [canvas, drawn] of charts) {
        if (canvas.isConnected) continue;
        drawn.destroy();
        charts.delete(canvas);
    }
    for (const canvas of document.querySelectorAll("canvas")) {
        applyTheme();
        if (charts.has(canvas)) update(charts.get(canvas), canvas.chartSettings);
        else charts.set(canvas, new window.Chart(canvas, canvas.chartSettings));
    }
}
