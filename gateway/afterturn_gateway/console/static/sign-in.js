import { token } from "./api.js";
import { logo } from "./sidebar.js";
import { submitButton } from "./ui/controls.js";
import { h } from "./ui/dom.js";
import { errorNote } from "./ui/feedback.js";
import { field, fieldError, form } from "./ui/form.js";

/** `refusal` is what the server said of the last token, if it refused one. */
export function signInForm(refusal, proceed) {
  const input = h("input", { name: "token", type: "password", required: true, autofocus: true, autocomplete: "off" });

  function signIn() {
    const given = input.value.trim();
    if (!/^[!-~]+$/.test(given)) throw fieldError("token", "A token has no spaces or accents. Copy it again.");
    token.set(given);
    return proceed();
  }

  return h(
    "div",
    { class: "card sign-in" },
    logo(),
    h("h1", {}, "Sign in to Afterturn"),
    h("p", { class: "muted" }, "See what your agents remember, and why."),
    form(
      signIn,
      field("Token", input, [h("code", {}, "afterturn up"), " prints one. It is kept for this tab only."]),
      refusal && errorNote(refusal),
      submitButton("Sign in"),
    ),
  );
}
