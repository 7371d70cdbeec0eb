// What the console's scripts use beyond what TypeScript knows of a browser. Only the linter reads this.
interface Window {
    Chart?: any;
}

interface HTMLCanvasElement {
    chartSettings?: any;
}
