// Everyone who has a job.
import { get } from "./api.js";
import { counted } from "./format.js";
import { ALL_STATES, longestWait, userTable } from "./tallies.js";
import { card, empty, heading } from "./widgets.js";

export async function usersPage() {
    const { users, slots } = await get("overview");
    return [
        heading("Users", `${counted(users.length, "user")} with jobs in the cluster`),
        card(
            null,
            users.length
                ? userTable(users, slots, ALL_STATES, longestWait)
                : empty("Nobody has a job"),
        ),
    ];
}
