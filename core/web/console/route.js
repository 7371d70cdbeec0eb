// The address of what is shown, as in "#/jobs/7" and "#/jobs?owner=ann". It holds all of a page's
// state, so links, bookmarks and the back button work.
import { queryString } from "./api.js";

export function currentRoute() {
    const [, path, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
    const [page, operand] = path.split("/");
    return { path, page, operand, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function linkTo(path, parameters = {}) {
    return `#/${path}${queryString(parameters)}`;
}

// This page with some parameters changed. A list starts from its top again, unless they say where.
export function linkWith(changes) {
    const { path, parameters } = currentRoute();
    return linkTo(path, { ...parameters, offset: null, ...changes });
}
