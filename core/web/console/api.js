// The server's JSON API. Paths are relative, so a proxy can put the console under any prefix.

const TOKEN_KEY = "drover-token";
const PATIENCE_MS = 150000; // longer than the server gives a report

export const UNAUTHORIZED = 401;

export class Refusal extends Error {
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

export function hasToken() {
    return sessionStorage.getItem(TOKEN_KEY) !== null;
}

export function rememberToken(token) {
    sessionStorage.setItem(TOKEN_KEY, encodeHeader(token.trim()));
}

// fetch throws on other characters, and no token has any.
function encodeHeader(text) {
    return text.replace(/[^!-~]/g, "?");
}

// "?a=1&b=2", without the parameters that are empty; or "".
export function queryString(parameters) {
    const text = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
    return String(text) && `?${text}`;
}

// Gives the response, or throws a Refusal. Any other error means that the server is out of reach.
export async function request(path, parameters = {}) {
    const response = await fetch(`api/v1/${path}${queryString(parameters)}`, {
        headers: hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem(TOKEN_KEY)}` } : {},
        // @ts-ignore: TypeScript 4.8 is older than AbortSignal.timeout
        signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response.ok) return response;
    const body = await response.json().catch(() => ({}));
    throw new Refusal(response.status, body.error ?? `the server answered ${response.status}`);
}

export async function get(path, parameters) {
    return (await request(path, parameters)).json();
}
