// The form that asks for the server's token.
import { hasToken } from "./api.js";
import { box, element } from "./dom.js";

export function signInForm() {
    return element(
        "form.card.sign-in",
        { id: "sign-in" },
        box("h1", "Sign in"),
        box("p.quiet", "Your administrator has the token. It is kept until you close the tab."),
        element("input", {
            type: "password",
            name: "token",
            required: "required",
            autocomplete: "current-password",
            placeholder: "Token",
            "aria-label": "Token",
        }),
        box("button", "Sign in"),
        hasToken() && box("div.finding.error", box("p", "That is not the token.")),
    );
}
